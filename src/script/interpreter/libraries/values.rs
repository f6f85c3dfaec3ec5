//! Conversions between text, JSON and statuses.

use super::EXIT_CODE;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Question, Stream, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

impl<'a> Machine<'a, '_> {
    /// Whether a program is installed, or a value has a type or a member.
    pub fn probe(&mut self, subject: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.facts.probed.extend(subject.as_str().map(Into::into));
        Abstract::answer(Question::Exists, subject.taint, place)
    }

    pub fn parse(&mut self, text: &Abstract<'a>, place: Place) -> Abstract<'a> {
        if text.taint.has(Taint::WHOLE) && !text.taint.has(Taint::FILE | Taint::OPAQUE | Taint::CHECK) {
            return Abstract::new(Shape::Input(None), Taint::of_field(&[]), place);
        }
        text.map(|text| match &text.shape {
            Shape::Json(inner) => **inner,
            Shape::Input(_) => *text,
            _ => text.derived(place),
        })
    }

    pub fn serialise(&mut self, value: &Abstract<'a>, place: Place) -> Abstract<'a> {
        value.map(|value| match value.shape {
            Shape::Object(_) => Abstract::of(Shape::Json(self.arena.alloc(*value)), place),
            Shape::Input(None) => *value,
            _ => {
                self.consume(std::slice::from_ref(value));
                // It may be any decision.
                value.derived(place).tainted(Taint::OPAQUE)
            }
        })
    }

    /// Python prints anything but a number and exits with 1.
    pub fn exit_with(&mut self, argument: &Abstract<'a>, place: Place) -> Abstract<'a> {
        if argument.alternatives().any(|(value, _)| matches!(value.shape, Shape::Answer { .. })) {
            return self.fork(argument, |machine, is_true| machine.exit(&Abstract::status(is_true.into()), place));
        }
        let is_message =
            |value: &Abstract| matches!(value.shape, Shape::Str(_) | Shape::Text(_)) && value.as_int().is_none();
        let message = argument.map(|value| if is_message(value) { *value } else { Abstract::of(Shape::Absent, place) });
        self.write(Stream::Stderr, &message, place);
        let unset = self.variable(EXIT_CODE, self.process.environment).unwrap_or(Abstract::status(0));
        let status = argument.map(|value| match value.shape {
            Shape::Absent | Shape::Null => unset,
            Shape::Bool(truth) => Abstract::status(truth.into()),
            _ if is_message(value) => Abstract::status(1),
            _ => *value,
        });
        self.exit(&status, place)
    }
}
