//! The small language that Python, JavaScript and jq are lowered to.

mod build;
mod lower;

pub use lower::{Program, Unparsed, lower_jq, lower_program};

use crate::script::facts::GapReason;
use crate::text::Span;

/// Statements are expressions too.
#[derive(Debug, Default)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub enum ExprKind<'a> {
    #[default]
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Str(&'a str),
    Template(&'a [Expr<'a>]),
    List(&'a [Expr<'a>]),
    /// An entry without a key is spread into the object.
    Object(&'a [(Option<Expr<'a>>, Expr<'a>)]),
    Function(&'a Function<'a>),
    /// A value that is computed from these in some way that does not matter.
    Derived(&'a [Expr<'a>]),
    Name(&'a str),
    /// `object.name`, with the span of the name.
    Attribute(&'a Expr<'a>, &'a str, Span),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
        keywords: &'a [(&'a str, Expr<'a>)],
    },
    Not(&'a Expr<'a>),
    Binary(&'a Expr<'a>, Operator, &'a Expr<'a>),
    /// `if` with all of its `else if`s, side by side so that a long chain is not a deep one.
    If {
        branches: &'a [Branch<'a>],
        otherwise: &'a Expr<'a>,
    },
    /// Its value is that of the last.
    Block(&'a [Expr<'a>]),
    /// The target is a name, a member, or a list or object of targets.
    Assign {
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        declares: bool,
    },
    /// A loop over the items of `over`, or while it is true if there is no `item`.
    Loop {
        item: Option<&'a Expr<'a>>,
        over: &'a Expr<'a>,
        body: &'a Expr<'a>,
    },
    /// What a `break` leaves, other than a loop.
    Switch(&'a Expr<'a>),
    Break,
    Return(&'a Expr<'a>),
    Throw {
        class: &'a str,
        message: &'a Expr<'a>,
    },
    Try {
        body: &'a Expr<'a>,
        handlers: &'a [Handler<'a>],
    },
    /// `cleanup` runs however `body` ends.
    Finally {
        body: &'a Expr<'a>,
        cleanup: &'a Expr<'a>,
    },
    /// Code that only counts for its effects, such as a decorator. If it gives a function, that is called too.
    Aside(&'a Expr<'a>),
    Import(&'a str),
    ImportFrom {
        module: &'a str,
        name: &'a str,
    },
    /// Code that is left out, and so may do anything.
    Unfollowed(GapReason),
}

#[derive(Debug)]
pub struct Branch<'a> {
    pub test: Expr<'a>,
    pub body: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Add,
    /// Python's `%`.
    Format,
    Equal,
    Greater,
    In,
}

#[derive(Debug, Default)]
pub struct Function<'a> {
    /// `self` or `this`.
    pub receiver: Option<&'a str>,
    /// Each target with its default.
    pub parameters: &'a [(Expr<'a>, Option<Expr<'a>>)],
    pub body: Expr<'a>,
    /// Whether only the first call runs the body.
    pub is_cached: bool,
}

#[derive(Debug)]
pub struct Handler<'a> {
    /// The exceptions that it takes: all, if empty.
    pub classes: &'a [&'a str],
    pub variable: Option<&'a str>,
    pub body: Expr<'a>,
    /// Whether it stops an exit as well, as Python's bare `except:` does.
    pub catches_exit: bool,
}

impl<'a> ExprKind<'a> {
    pub fn at(self, span: Span) -> Expr<'a> {
        Expr { kind: self, span }
    }
}
