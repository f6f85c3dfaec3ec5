//! Variables, substitutions and arithmetic.

use super::ast::*;
use super::error::{Parsed, Stop};
use super::parse::Parser;
use super::words::Within;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_special_parameter(byte: u8) -> bool {
    matches!(byte, b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!')
}

/// Whether a `$` before `rest` is more than a dollar sign.
pub(super) fn follows_dollar(rest: &[u8], quoting: Quoting) -> bool {
    rest.first().is_some_and(|&byte| match byte {
        b'(' | b'{' => true,
        b'\'' | b'"' => quoting == Quoting::None,
        _ => is_name_byte(byte) || is_special_parameter(byte),
    })
}

impl<'a> Parser<'a> {
    /// A variable's name, or nothing.
    pub(super) fn name(&mut self) -> &'a str {
        if self.peek().is_some_and(|byte| byte.is_ascii_digit()) { "" } else { self.take_while(is_name_byte) }
    }

    /// A name, or else one character such as `1` or `?`.
    fn parameter(&mut self) -> &'a str {
        if self.peek().is_some_and(|byte| byte.is_ascii_digit() || is_special_parameter(byte)) {
            self.at += 1;
            return &self.source[self.at - 1..self.at];
        }
        self.name()
    }

    /// The cursor is at `$`, a backquote, `<(` or `>(`.
    pub(super) fn expansion(&mut self, quoting: Quoting) -> Parsed<PartKind<'a>> {
        let (start, opener) = (self.at, self.peek());
        self.at += 1;
        if opener == Some(b'`') {
            let inside = self.up_to("`", true)?;
            // Escapes inside would need a second reading, and the shell itself parses this text only when it runs.
            return match self.within(inside, Self::list) {
                Err(Stop::Unknown(_)) => Ok(PartKind::Substitution(&[])),
                list => list.map(PartKind::Substitution),
            };
        }
        if let Some(arithmetic) = if opener == Some(b'$') { self.arithmetic()? } else { None } {
            return Ok(PartKind::Arithmetic(arithmetic));
        }
        if self.eat("{") {
            return self.nested(|parser| parser.braced(start, quoting));
        }
        if !self.eat("(") {
            return Ok(PartKind::Variable { name: self.parameter(), modifier: Modifier::None });
        }
        let list = self.list()?;
        self.close(start..start + 2, ")")?;
        if opener == Some(b'$') {
            return Ok(PartKind::Substitution(list));
        }
        self.bashism("<(...)", InDash::Aborts, start..self.at);
        Ok(PartKind::Process(list))
    }

    fn braced(&mut self, start: usize, quoting: Quoting) -> Parsed<PartKind<'a>> {
        let is_computed =
            matches!(self.rest(), [b'#' | b'!', next, ..] if is_name_byte(*next) || matches!(next, b'@' | b'*'));
        self.at += usize::from(is_computed);
        let name =
            Some(self.take_while(is_name_byte)).filter(|name| !name.is_empty()).unwrap_or_else(|| self.parameter());
        let has_subscript = self.eat("[");
        let mut index = None;
        if has_subscript {
            let length = closing(self.rest(), b'[', b']').ok_or(Stop::Unknown(start..self.at))?;
            index = self.source[self.at..self.at + length].parse().ok();
            self.at += length + 1;
        }
        let operator = [":-", ":=", ":+", ":?", "-", "=", "+", "?"].into_iter().find(|operator| self.eat(operator));
        // In a pattern, single quotes quote even inside double ones.
        let operand = self.word_within(Within::Braces(if operator.is_some() { quoting } else { Quoting::None }))?;
        self.close(start..start + 2, "}")?;
        let runs_command = operand.runs_command();
        let operand = self.arena.alloc(operand);
        let (modifier, bashism) = match (operator, self.source[operand.span.clone()].as_bytes()) {
            _ if is_computed => (Modifier::Other, None),
            (Some(":-" | ":=" | "-" | "="), _) => (Modifier::Default(operand), None),
            (Some(":+" | "+"), _) => (Modifier::Alternative(operand), None),
            (Some(_), _) => (Modifier::None, None),
            (None, []) => (index.map_or(Modifier::None, Modifier::Item), has_subscript.then_some("${name[...]}")),
            (None, b"%/*") => (Modifier::Folder, None),
            (None, [b':', ..]) => (Modifier::Other, Some("${name:offset}")),
            (None, [b'/', ..]) => (Modifier::Other, Some("${name/old/new}")),
            (None, [b'^' | b',', ..]) => (Modifier::Other, Some("${name,,}")),
            (None, _) => (Modifier::Other, None),
        };
        if let Some(syntax) = bashism {
            self.bashism(syntax, InDash::Aborts, start..self.at);
        }
        let is_substituting = runs_command && matches!(modifier, Modifier::Other | Modifier::None);
        Ok(PartKind::Variable {
            name,
            modifier: if is_substituting { Modifier::Substituting(operand) } else { modifier },
        })
    }

    /// `((...))`, if that is what follows. In `((a) || b)` they are two subshells.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Arithmetic<'a>>> {
        let Some(rest) = self.rest().strip_prefix(b"((") else { return Ok(None) };
        let Some(length) = closing(rest, b'(', b')') else { return Ok(None) };
        if rest.get(length + 1) != Some(&b')') {
            return Ok(None);
        }
        let inside = self.at + 2..self.at + 2 + length;
        self.at = inside.end + 2;
        self.within(inside, Self::operands).map(Some)
    }

    fn operands(&mut self) -> Parsed<Arithmetic<'a>> {
        let (mut operands, mut assigned) = (self.arena.vec(0), self.arena.vec(0));
        while let Some(byte) = self.peek() {
            let start = self.at;
            let kind = if byte == b'`' || byte == b'$' && follows_dollar(&self.rest()[1..], Quoting::Double) {
                self.expansion(Quoting::Double)?
            } else if byte.is_ascii_alphabetic() || byte == b'_' {
                let name = self.name();
                let after = self.rest().trim_ascii_start();
                let is_overwritten = matches!(after, [b'=', next, ..] if *next != b'=');
                let is_changed = matches!(
                    after,
                    [b'+', b'+', ..] | [b'-', b'-', ..] | [b'+' | b'-' | b'*' | b'/' | b'%' | b'|' | b'&', b'=', ..]
                );
                let is_stepped = self.source[..start].ends_with("++") || self.source[..start].ends_with("--");
                assigned.extend((is_overwritten || is_changed || is_stepped).then_some(name));
                if is_overwritten {
                    continue;
                }
                PartKind::Variable { name, modifier: Modifier::Other }
            } else {
                self.skip_character();
                self.take_while(|next| byte.is_ascii_digit() && is_name_byte(next));
                continue;
            };
            let span = start..self.at;
            let parts = self.arena.alloc([Part { kind, quoting: Quoting::Double, span: span.clone() }]);
            operands.push(Word { parts, span });
        }
        Ok(Arithmetic { operands: operands.into_bump_slice(), assigned: assigned.into_bump_slice() })
    }
}

/// Where the bracket closes that was opened just before `text`.
fn closing(text: &[u8], opener: u8, closer: u8) -> Option<usize> {
    let mut depth = 1_usize;
    text.iter().position(|&byte| {
        depth = depth + usize::from(byte == opener) - usize::from(byte == closer);
        depth == 0
    })
}
