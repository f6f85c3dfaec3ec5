//! The small language that Python, JavaScript and jq are lowered to, and its meaning on the abstract machine.

mod build;
mod calls;
mod eval;
mod library;
mod methods;
mod modules;
mod processes;

pub use build::Builder;
pub use calls::Closure;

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
    If(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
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
    Import(&'a str),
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
    /// Code that is left out, and so may do anything.
    pub const UNFOLLOWED: Self =
        Self::Call { callee: &Expr { kind: Self::Derived(&[]), span: 0..0 }, arguments: &[], keywords: &[] };

    pub fn at(self, span: Span) -> Expr<'a> {
        Expr { kind: self, span }
    }
}
