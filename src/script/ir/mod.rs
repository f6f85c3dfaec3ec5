//! The small language that Python, JavaScript and jq are lowered to, and its meaning on the abstract machine.

mod calls;
mod eval;
mod library;
mod methods;
mod modules;
mod processes;

use std::sync::Arc;

pub use calls::Closure;

use crate::text::Span;

pub type Name = Arc<str>;

/// Statements are expressions too.
#[derive(Debug, Default)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Default)]
pub enum ExprKind {
    #[default]
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Str(Name),
    Template(Vec<Expr>),
    List(Vec<Expr>),
    /// An entry without a key is spread into the object.
    Object(Vec<(Option<Expr>, Expr)>),
    Function(Arc<Function>),
    /// A value that is computed from these in some way that does not matter.
    Derived(Vec<Expr>),
    Name(Name),
    /// `object.name`, with the span of the name.
    Attribute(Box<Expr>, Name, Span),
    Index(Box<Expr>, Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
        keywords: Vec<(Name, Expr)>,
    },
    Not(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Its value is that of the last.
    Block(Vec<Expr>),
    /// The target is a name, a member, or a list or object of targets.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        declares: bool,
    },
    /// A loop over the items of `over`, or while it is true if there is no `item`.
    Loop {
        item: Option<Box<Expr>>,
        over: Box<Expr>,
        body: Box<Expr>,
    },
    /// What a `break` leaves, other than a loop.
    Switch(Box<Expr>),
    Break,
    Return(Box<Expr>),
    Throw {
        class: Name,
        message: Box<Expr>,
    },
    Try {
        body: Box<Expr>,
        handlers: Vec<Handler>,
    },
    Import(Name),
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
pub struct Function {
    /// `self` or `this`.
    pub receiver: Option<Name>,
    /// Each target with its default.
    pub parameters: Vec<(Expr, Option<Expr>)>,
    pub body: Expr,
    /// Whether only the first call runs the body.
    pub is_cached: bool,
}

#[derive(Debug)]
pub struct Handler {
    /// The exceptions that it takes: all, if empty.
    pub classes: Vec<Name>,
    pub variable: Option<Name>,
    pub body: Expr,
    /// Whether it stops an exit as well, as Python's bare `except:` does.
    pub catches_exit: bool,
}

impl ExprKind {
    pub fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }

    pub fn call(callee: Expr, arguments: Vec<Expr>) -> Self {
        Self::Call { callee: callee.into(), arguments, keywords: Vec::new() }
    }

    pub fn method(receiver: Expr, name: &str, arguments: Vec<Expr>) -> Self {
        Self::call(receiver.attribute(name), arguments)
    }

    pub fn binary(left: Expr, operator: Operator, right: Expr) -> Self {
        Self::Binary(left.into(), operator, right.into())
    }

    /// A comparison by its `operator`, as Python or JavaScript write it.
    pub fn comparison(left: Expr, operator: &str, right: Expr) -> Self {
        let span = left.span.start..right.span.end;
        let positive = match operator {
            "==" | "===" | "!=" | "!==" => Self::binary(left, Operator::Equal, right),
            ">" | "<=" => Self::binary(left, Operator::Greater, right),
            "<" | ">=" => Self::binary(right, Operator::Greater, left),
            "in" | "not in" => Self::binary(left, Operator::In, right),
            _ => Self::Derived(vec![left, right]),
        };
        let is_negated = matches!(operator, "!=" | "!==" | "<=" | ">=" | "not in");
        if is_negated { Self::Not(positive.at(span).into()) } else { positive }
    }

    /// Code that is left out, and so may do anything.
    pub fn unfollowed() -> Self {
        Self::call(Self::Derived(Vec::new()).at(0..0), Vec::new())
    }

    pub fn declare(target: Expr, value: Expr) -> Self {
        Self::Assign { target: target.into(), value: value.into(), declares: true }
    }

    pub fn condition(test: Expr, then: Expr, otherwise: Expr) -> Self {
        Self::If(test.into(), then.into(), otherwise.into())
    }

    /// A function of one parameter that returns `result`.
    pub fn lambda(parameter: Expr, result: Expr) -> Self {
        Self::Function(Arc::new(Function {
            parameters: vec![(parameter, None)],
            body: result.returned(),
            ..Function::default()
        }))
    }
}

impl Expr {
    pub fn name(name: &str, span: Span) -> Self {
        ExprKind::Name(name.into()).at(span)
    }

    pub fn string(text: &str, span: Span) -> Self {
        ExprKind::Str(text.into()).at(span)
    }

    pub fn attribute(self, name: &str) -> Self {
        let span = self.span.clone();
        ExprKind::Attribute(self.into(), name.into(), span.clone()).at(span)
    }

    pub fn returned(self) -> Self {
        let span = self.span.clone();
        ExprKind::Return(self.into()).at(span)
    }
}
