//! jq filters, as far as they pick fields, test them and build objects. The current input is the variable `.`.

use crate::arena::Arena;
use crate::script::ir::build::Builder;
use crate::script::ir::{Expr, ExprKind, Operator};

/// Far above any filter in a hook. It bounds the depth of the tree.
const MAX_TERMS: usize = 200;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 8] = [
    &["|"],
    &[","],
    &["//"],
    ASSIGNMENTS,
    &["or"],
    &["and"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["+", "-", "*", "/", "%"],
];
const ASSIGNMENTS: &[&str] = &["|=", "+=", "-=", "//=", "="];
/// The level of an object's value, which ends at a comma.
const ABOVE_COMMA: usize = 2;

/// `None` for a filter that uses more of the language.
pub fn lower_jq<'a>(code: &'a str, arena: &'a Arena) -> Option<Expr<'a>> {
    let mut parser = Parser { code, arena, ir: Builder(arena), at: 0, terms: 0, depth: 0 };
    parser.binary(0).filter(|_| parser.rest().is_empty())
}

struct Parser<'a> {
    code: &'a str,
    arena: &'a Arena,
    ir: Builder<'a>,
    at: usize,
    terms: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// What follows white space and comments.
    fn rest(&mut self) -> &'a str {
        let mut rest = self.code[self.at..].trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        self.at = self.code.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let runs_on = |after: &str| match token {
            "/" => after.starts_with('/'),
            "|" | "+" | "-" | "//" | "=" => after.starts_with('='),
            _ => token.starts_with(is_name_character) && after.starts_with(is_name_character),
        };
        let rest = self.rest();
        let is_next = rest.as_bytes().first() == token.as_bytes().first()
            && rest.strip_prefix(token).is_some_and(|after| !runs_on(after));
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn name(&mut self) -> &'a str {
        let rest = &self.code[self.at..];
        let length = rest.find(|c| !is_name_character(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn input(&self) -> Expr<'a> {
        ExprKind::Name(".").at(self.at..self.at)
    }

    fn binary(&mut self, level: usize) -> Option<Expr<'a>> {
        let Some(operators) = OPERATORS.get(level) else { return self.postfix() };
        let mut left = self.binary(level + 1)?;
        if self.rest().is_empty() {
            return Some(left);
        }
        if level == 0 && self.eat("as") {
            let variable = self.postfix()?;
            self.expect("|")?;
            let span = left.span.start..self.at;
            return Some(self.ir.block([self.ir.declare(variable, left).at(span.clone()), self.binary(0)?]).at(span));
        }
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.binary(if level == 0 { 0 } else { level + 1 })?;
            let span = left.span.start..right.span.end;
            let kind = match operator {
                "|" => self.ir.call(self.ir.lambda(self.input(), right).at(span.clone()), self.arena.alloc([left])),
                "//" | "or" => self.ir.binary(left, Operator::Or, right),
                "and" => self.ir.binary(left, Operator::And, right),
                "+" => self.ir.binary(left, Operator::Add, right),
                "==" => self.ir.binary(left, Operator::Equal, right),
                "!=" => self.ir.negation(self.ir.binary(left, Operator::Equal, right).at(span.clone())),
                ">" => self.ir.binary(left, Operator::Greater, right),
                _ if ASSIGNMENTS.contains(&operator) => self.assignment(left, operator, right),
                _ => self.ir.derived([left, right]),
            };
            left = kind.at(span);
        }
        Some(left)
    }

    /// An open object that is made of the input and the new value. Which member changes is not followed.
    fn assignment(&self, target: Expr<'a>, operator: &str, value: Expr<'a>) -> ExprKind<'a> {
        let span = target.span.start..value.span.end;
        let value = match operator {
            "|=" => self.ir.call(self.ir.lambda(self.input(), value).at(span.clone()), self.arena.alloc([target])),
            _ => value.kind,
        };
        let others = || self.ir.method(self.input(), "apply", &[]).at(span.clone());
        let changed = self.ir.derived([others(), value.at(span.clone())]).at(span.clone());
        ExprKind::Object(self.arena.alloc([(None, others()), (Some(self.ir.string("=", span.clone())), changed)]))
    }

    fn count_term(&mut self) -> Option<()> {
        self.terms += 1;
        (self.terms < MAX_TERMS && self.depth < 16).then_some(())
    }

    fn postfix(&mut self) -> Option<Expr<'a>> {
        self.count_term()?;
        self.rest();
        let start = self.at;
        self.depth += 1;
        let mut term = self.term()?.at(start..self.at);
        loop {
            let rest = &self.code[self.at..];
            let kind = if rest.starts_with('?') {
                self.at += 1;
                continue;
            } else if rest.starts_with("[]") {
                self.at += 2;
                self.ir.derived([term])
            } else if rest.starts_with('[') {
                self.at += 1;
                let key = self.binary(0)?;
                self.expect("]")?;
                self.ir.index(term, key)
            } else if rest.starts_with('.') {
                self.field(term)?
            } else {
                self.depth -= 1;
                return Some(term);
            };
            self.count_term()?;
            term = kind.at(start..self.at);
        }
    }

    /// At a `.`, which a name may follow.
    fn field(&mut self, object: Expr<'a>) -> Option<ExprKind<'a>> {
        self.at += 1;
        let start = self.at;
        let key = match self.name() {
            "" if self.code[start..].starts_with('"') => self.string()?,
            "" => return Some(object.kind),
            name => ExprKind::Str(name),
        };
        Some(self.ir.index(object, key.at(start..self.at)))
    }

    fn term(&mut self) -> Option<ExprKind<'a>> {
        let first = self.rest().chars().next()?;
        match first {
            '.' => return self.field(self.input()),
            '"' => return self.string(),
            '(' | '[' | '{' | '$' | '@' => self.at += 1,
            _ => return self.word(),
        }
        Some(match first {
            '(' => self.binary(0).filter(|_| self.eat(")"))?.kind,
            '[' if self.eat("]") => ExprKind::List(&[]),
            '[' => self.ir.derived([self.binary(0).filter(|_| self.eat("]"))?]),
            '{' => self.object()?,
            '$' => ExprKind::Name(self.arena.concat(["$", self.name()])),
            _ => {
                self.name();
                self.ir.derived([if self.rest().starts_with('"') { self.postfix()? } else { self.input() }])
            }
        })
    }

    fn word(&mut self) -> Option<ExprKind<'a>> {
        let name = Some(self.name()).filter(|name| !name.is_empty())?;
        if name == "if" {
            return self.conditional();
        }
        let mut arguments = self.arena.vec(0);
        if self.eat("(") {
            while arguments.is_empty() || self.eat(";") {
                arguments.push(self.binary(0)?);
            }
            self.expect(")")?;
        }
        Some(match name {
            "empty" => ExprKind::Absent,
            "null" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(name == "true"),
            "not" => self.ir.negation(self.input()),
            "select" => self.ir.condition(arguments.pop()?, self.input(), Expr::default()),
            "ascii_downcase" => self.ir.method(self.input(), "lower", &[]),
            "map" => {
                let (step, span) = (self.ir.lambda(self.input(), arguments.pop()?), self.at..self.at);
                let items = self.ir.method(self.input(), "apply", &[]).at(span.clone());
                self.ir.derived([self.ir.call(step.at(span.clone()), self.arena.alloc([items])).at(span)])
            }
            "tostring" | "strings" | "objects" | "values" => self.input().kind,
            "test" | "contains" | "startswith" | "endswith" | "match" => {
                self.ir.method(self.input(), name, arguments.into_bump_slice())
            }
            "env" | "now" => ExprKind::Derived(&[]),
            "halt_error" | "error" | "halt" | "input" | "inputs" => return None,
            // The arguments of any other function are filters of something else than `.`.
            _ => name.parse().map_or_else(|_| self.ir.method(self.input(), "apply", &[]), ExprKind::Int),
        })
    }

    fn conditional(&mut self) -> Option<ExprKind<'a>> {
        let test = self.binary(0).filter(|_| self.eat("then"))?;
        let (then, start) = (self.binary(0)?, self.at);
        if self.eat("elif") {
            return Some(self.ir.condition(test, then, self.conditional()?.at(start..self.at)));
        }
        let otherwise = if self.eat("else") { self.binary(0)? } else { self.input() };
        self.eat("end").then(|| self.ir.condition(test, then, otherwise))
    }

    fn object(&mut self) -> Option<ExprKind<'a>> {
        let mut entries = self.arena.vec(4);
        while !self.eat("}") {
            let (is_variable, start) = (self.eat("$"), self.at);
            let is_plain = self.rest().starts_with(is_name_character);
            let name = if is_plain { self.name() } else { "" };
            let key = if is_plain { self.ir.string(name, start..self.at) } else { self.postfix()? };
            let value = match self.eat(":") {
                true => self.binary(ABOVE_COMMA)?,
                false if is_variable => self.ir.name(&format!("${name}"), key.span.clone()),
                false => self.ir.index(self.input(), self.ir.string(name, key.span.clone())).at(key.span.clone()),
            };
            entries.push((Some(key), value));
            self.eat(",");
        }
        Some(ExprKind::Object(entries.into_bump_slice()))
    }

    fn string(&mut self) -> Option<ExprKind<'a>> {
        self.at += 1;
        let (mut parts, mut start) = (self.arena.vec(0), self.at);
        loop {
            let end = self.at + self.code[self.at..].find(['"', '\\'])?;
            let (is_last, escaped) = (self.code[end..].starts_with('"'), self.code[end + 1..].chars().next());
            self.at = end + 1 + if is_last { 0 } else { escaped?.len_utf8() };
            if !is_last && escaped != Some('(') {
                continue;
            }
            let literal = self.ir.string(&self.code[start..end], start..end);
            if is_last && parts.is_empty() {
                return Some(literal.kind);
            }
            parts.push(literal);
            if is_last {
                return Some(ExprKind::Template(parts.into_bump_slice()));
            }
            parts.push(self.binary(0).filter(|_| self.eat(")"))?);
            start = self.at;
        }
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
