//! `[`, `[[` and `case` patterns.

use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::{Question, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;
use crate::shell::{Connector, Test, Word};

impl<'a> Machine<'a, '_> {
    pub fn double_bracket_test(&mut self, test: &Test<'a>, place: Place) -> Abstract<'a> {
        self.step(place, |machine| match test {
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
    pub fn single_bracket_test(&mut self, words: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let text = |word: &Abstract<'a>| word.as_str().unwrap_or_default();
        match words {
            [] => Abstract::of(Shape::Bool(false), place),
            [only] => is_filled(only),
            [first, rest @ ..] if first.is("!") && rest.len() <= 3 => self.single_bracket_test(rest, place).not(),
            [operator, operand] => self.unary_test(&text(operator), operand, place),
            [left, operator, right] => self.binary_test(left, &text(operator), right, place),
            _ => Abstract::answer(Question::Matches, taint_of(words).without(Taint::SUBJECT), place),
        }
    }

    fn unary_test(&mut self, operator: &str, operand: &Abstract<'a>, place: Place) -> Abstract<'a> {
        match operator {
            "-n" => is_filled(operand),
            "-z" => is_filled(operand).not(),
            "-v" if let Some(name) = operand.as_str() => {
                let value =
                    self.variable(&name, self.frame.scope).unwrap_or_else(|| self.inherited_variable(&name, place));
                Abstract::answer(Question::Exists, value.taint, place)
            }
            // A hook has no terminal.
            "-t" => Abstract::of(Shape::Bool(false), place),
            _ => self.file_exists(operand, place),
        }
    }

    fn binary_test(&mut self, left: &Abstract<'a>, operator: &str, right: &Abstract<'a>, place: Place) -> Abstract<'a> {
        match operator {
            "=" | "==" => self.compare(left, right, place),
            "!=" => self.compare(left, right, place).not(),
            "-eq" => left.equals(right, place),
            "-ne" => left.equals(right, place).not(),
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

    pub fn matches_any(&mut self, subject: &Abstract<'a>, patterns: &[Word<'a>]) -> Abstract<'a> {
        let place = patterns.first().map(|pattern| self.place(&pattern.span)).unwrap_or_default();
        let matches_all = patterns.iter().any(|pattern| pattern.plain() == Some("*"));
        let patterns = &*self.arena.alloc_slice(patterns.iter().map(|pattern| self.expand(pattern)));
        let is_exact = |pattern: &Abstract| pattern.as_str().is_some_and(|text| !text.contains(['*', '?', '[', '(']));
        if matches_all {
            return Abstract::of(Shape::Bool(true), place);
        }
        let subject = self.compared(subject, patterns);
        self.state.narrow(&subject).map(|subject| match patterns {
            all if let Some(is_match) = self.event_name_matches(subject, all) => {
                Abstract::new(Shape::Bool(is_match), subject.taint, place)
            }
            [only] if is_exact(only) => subject.equals(only, place),
            all if all.iter().all(is_exact) => subject.is_among(all, place),
            // Options are not what a hook means to find in a missing argument.
            all if subject.is_empty() && all.iter().all(|it| it.as_str().is_some_and(|text| text.starts_with('-'))) => {
                Abstract::of(Shape::Bool(false), place)
            }
            all => self.search(&[*subject, Abstract::unknown(taint_of(all), place)], place),
        })
    }
}

/// Whether a string is not empty. In the shell even 0 is a string.
fn is_filled<'a>(value: &Abstract<'a>) -> Abstract<'a> {
    value.map(|value| match value.shape {
        Shape::Int(_) | Shape::Exit { .. } | Shape::Status | Shape::Answer { .. } => {
            Abstract::of(Shape::Bool(true), value.place)
        }
        _ => value.truthy(),
    })
}
