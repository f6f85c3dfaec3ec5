//! Making trees of the small language.

use super::{Branch, Expr, ExprKind, Function, Operator};
use crate::arena::Arena;
use crate::text::Span;

/// Puts what it is given, names and texts included, into an arena.
#[derive(Clone, Copy)]
pub struct Builder<'a>(pub &'a Arena);

impl<'a> Builder<'a> {
    pub fn name(self, name: &str, span: Span) -> Expr<'a> {
        ExprKind::Name(self.0.alloc_str(name)).at(span)
    }

    pub fn string(self, text: &str, span: Span) -> Expr<'a> {
        ExprKind::Str(self.0.alloc_str(text)).at(span)
    }

    pub fn attribute(self, object: Expr<'a>, name: &str) -> Expr<'a> {
        let span = object.span.clone();
        ExprKind::Attribute(self.0.alloc(object), self.0.alloc_str(name), span.clone()).at(span)
    }

    pub fn index(self, object: Expr<'a>, key: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Index(self.0.alloc(object), self.0.alloc(key))
    }

    pub fn returned(self, value: Expr<'a>) -> Expr<'a> {
        let span = value.span.clone();
        ExprKind::Return(self.0.alloc(value)).at(span)
    }

    pub fn block<const N: usize>(self, steps: [Expr<'a>; N]) -> ExprKind<'a> {
        ExprKind::Block(self.0.alloc(steps))
    }

    pub fn derived<const N: usize>(self, operands: [Expr<'a>; N]) -> ExprKind<'a> {
        ExprKind::Derived(self.0.alloc(operands))
    }

    pub fn call(self, callee: Expr<'a>, arguments: &'a [Expr<'a>]) -> ExprKind<'a> {
        ExprKind::Call { callee: self.0.alloc(callee), arguments, keywords: &[] }
    }

    pub fn method(self, receiver: Expr<'a>, name: &str, arguments: &'a [Expr<'a>]) -> ExprKind<'a> {
        self.call(self.attribute(receiver, name), arguments)
    }

    pub fn negation(self, operand: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Not(self.0.alloc(operand))
    }

    pub fn binary(self, left: Expr<'a>, operator: Operator, right: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Binary(self.0.alloc(left), operator, self.0.alloc(right))
    }

    /// A comparison by its `operator`, as Python or JavaScript write it.
    pub fn comparison(self, left: Expr<'a>, operator: &str, right: Expr<'a>) -> ExprKind<'a> {
        let span = left.span.start..right.span.end;
        let positive = match operator {
            "==" | "===" | "!=" | "!==" => self.binary(left, Operator::Equal, right),
            ">" | "<=" => self.binary(left, Operator::Greater, right),
            "<" | ">=" => self.binary(right, Operator::Greater, left),
            "in" | "not in" => self.binary(left, Operator::In, right),
            _ => self.derived([left, right]),
        };
        let is_negated = matches!(operator, "!=" | "!==" | "<=" | ">=" | "not in");
        if is_negated { self.negation(positive.at(span)) } else { positive }
    }

    pub fn assign(self, target: Expr<'a>, value: Expr<'a>, declares: bool) -> ExprKind<'a> {
        ExprKind::Assign { target: self.0.alloc(target), value: self.0.alloc(value), declares }
    }

    pub fn declare(self, target: Expr<'a>, value: Expr<'a>) -> ExprKind<'a> {
        self.assign(target, value, true)
    }

    pub fn condition(self, test: Expr<'a>, then: Expr<'a>, otherwise: Expr<'a>) -> ExprKind<'a> {
        self.branches(vec![Branch { test, body: then }], otherwise)
    }

    pub fn branches(self, branches: Vec<Branch<'a>>, otherwise: Expr<'a>) -> ExprKind<'a> {
        ExprKind::If { branches: self.0.alloc_slice(branches), otherwise: self.0.alloc(otherwise) }
    }

    /// `a or b or c`, for an associative operator. The tree is balanced, so that a long chain is not a deep one.
    pub fn chain(self, mut operands: Vec<Expr<'a>>, operator: Operator) -> Expr<'a> {
        if operands.len() <= 1 {
            return operands.pop().unwrap_or_default();
        }
        let later = operands.split_off(operands.len().div_ceil(2));
        let (left, right) = (self.chain(operands, operator), self.chain(later, operator));
        let span = left.span.start..right.span.end;
        self.binary(left, operator, right).at(span)
    }

    pub fn repetition(self, item: Option<Expr<'a>>, over: Expr<'a>, body: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Loop { item: item.map(|item| self.0.alloc(item)), over: self.0.alloc(over), body: self.0.alloc(body) }
    }

    pub fn throw(self, class: &str, message: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Throw { class: self.0.alloc_str(class), message: self.0.alloc(message) }
    }

    /// A list whose items are spread into it if they say so, as in `[*start, "end"]`.
    pub fn spread_list(self, items: Vec<(Expr<'a>, bool)>) -> ExprKind<'a> {
        let mut parts = Vec::new();
        for (item, is_spread) in items {
            let span = item.span.clone();
            parts.push(if is_spread { item } else { ExprKind::List(self.0.alloc([item])).at(span) });
        }
        self.chain(parts, Operator::Add).kind
    }

    pub fn aside(self, code: Expr<'a>) -> Expr<'a> {
        let span = code.span.clone();
        ExprKind::Aside(self.0.alloc(code)).at(span)
    }

    pub fn finally(self, body: Expr<'a>, cleanup: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Finally { body: self.0.alloc(body), cleanup: self.0.alloc(cleanup) }
    }

    /// The key of a class's member that runs without being called by name, which the machine tells by the underscores.
    pub fn implicit_key(self, span: Span) -> Expr<'a> {
        self.string(&format!("__{}__", span.start), span)
    }

    pub fn function(self, function: Function<'a>) -> ExprKind<'a> {
        ExprKind::Function(self.0.alloc(function))
    }

    /// A function of one parameter that returns `result`.
    pub fn lambda(self, parameter: Expr<'a>, result: Expr<'a>) -> ExprKind<'a> {
        let parameters = self.0.alloc([(parameter, None)]);
        self.function(Function { parameters, body: self.returned(result), ..Function::default() })
    }
}
