//! `[`, `[[` and `case` patterns.

use crate::script::cause::Question;
use crate::script::machine::{Kind, Machine, Value, taint_of};
use crate::script::{Place, Taint};
use crate::shell::{Connector, Test, Word};

impl<'a> Machine<'a, '_> {
    pub(super) fn double_bracket_test(&mut self, test: &Test<'a>, place: Place) -> Value<'a> {
        self.step(|machine| match test {
            Test::Word(word) => is_filled(&machine.expand(word)),
            Test::Not(inner) => machine.double_bracket_test(inner, place).not(),
            Test::Unary { operator, operand } => {
                let operand = machine.expand(operand);
                machine.unary_test(operator, &operand, place)
            }
            Test::Binary { left, operator, right } => {
                let left = machine.expand(left);
                match *operator {
                    "=" | "==" => machine.matches_any(&left, std::slice::from_ref(right)),
                    "!=" => machine.matches_any(&left, std::slice::from_ref(right)).not(),
                    _ => {
                        let right = machine.expand(right);
                        machine.binary_test(&left, operator, &right, place)
                    }
                }
            }
            Test::Joined(left, connector, right) => {
                let left = machine.double_bracket_test(left, place);
                let right = |machine: &mut Self| machine.double_bracket_test(right, place);
                if *connector == Connector::And {
                    machine.and_then(&left, right)
                } else {
                    machine.or_else(&left, right)
                }
            }
        })
    }

    /// `test` and `[`, given the words before any `]`.
    pub(super) fn single_bracket_test(&mut self, words: &[Value<'a>], place: Place) -> Value<'a> {
        let text = |word: &Value<'a>| word.as_str().unwrap_or_default();
        match words {
            [] => Value::of(Kind::Bool(false), place),
            [only] => is_filled(only),
            [first, rest @ ..] if first.is("!") && rest.len() <= 3 => self.single_bracket_test(rest, place).not(),
            [operator, operand] => self.unary_test(&text(operator), operand, place),
            [left, operator, right] => self.binary_test(left, &text(operator), right, place),
            _ => Value::answer(Question::Matches, taint_of(words).without(Taint::SUBJECT), place),
        }
    }

    fn unary_test(&mut self, operator: &str, operand: &Value<'a>, place: Place) -> Value<'a> {
        match operator {
            "-n" => is_filled(operand),
            "-z" => is_filled(operand).not(),
            // A hook has no terminal.
            "-t" => Value::of(Kind::Bool(false), place),
            _ => self.file_exists(operand, place),
        }
    }

    fn binary_test(&mut self, left: &Value<'a>, operator: &str, right: &Value<'a>, place: Place) -> Value<'a> {
        match operator {
            "=" | "==" | "-eq" => left.equals(right, place),
            "!=" | "-ne" => left.equals(right, place).not(),
            "-gt" => left.exceeds(right, place),
            "-le" => left.exceeds(right, place).not(),
            "-lt" => right.exceeds(left, place),
            "-ge" => right.exceeds(left, place).not(),
            _ => {
                self.assign_variable("BASH_REMATCH", left.derived(place));
                self.search(&[*left, *right], place)
            }
        }
    }

    pub(super) fn matches_any(&mut self, subject: &Value<'a>, patterns: &[Word<'a>]) -> Value<'a> {
        let place = patterns.first().map(|pattern| self.place(&pattern.span)).unwrap_or_default();
        let patterns = &*self.arena.alloc_slice(patterns.iter().map(|pattern| self.expand(pattern)));
        let is_exact = |pattern: &Value| pattern.as_str().is_some_and(|text| !text.contains(['*', '?', '[', '(']));
        if patterns.iter().any(|pattern| pattern.is("*")) {
            return Value::of(Kind::Bool(true), place);
        }
        self.state.narrow(subject).map(|subject| match patterns {
            [only] if is_exact(only) => subject.equals(only, place),
            all if all.iter().all(is_exact) => subject.is_among(all, place),
            // Options are not what a hook means to find in a missing argument.
            all if subject.is_empty() && all.iter().all(|it| it.as_str().is_some_and(|text| text.starts_with('-'))) => {
                Value::of(Kind::Bool(false), place)
            }
            all => self.search(&[*subject, Value::unknown(taint_of(all), place)], place),
        })
    }
}

/// Whether a string is not empty. In the shell even 0 is a string.
fn is_filled<'a>(value: &Value<'a>) -> Value<'a> {
    value.map(|value| match value.kind {
        Kind::Int(_) | Kind::Exit { .. } | Kind::Status | Kind::Answer { .. } => {
            Value::of(Kind::Bool(true), value.place)
        }
        _ => value.truthy(),
    })
}
