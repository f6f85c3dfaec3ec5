//! The success stream, which carries values until the host prints them.

use super::{STATUS, nothing};
use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{MisuseKind, Stream, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// What the innermost assignment or pipe has received. It is [`HOST`] outside of them.
const COLLECTED: &str = "<collected>";
const HOST: &str = "<host>";

impl<'a> Machine<'a, '_> {
    pub(super) fn connect_host(&mut self) {
        self.set_register(COLLECTED, Abstract::of(Shape::Library(HOST), Place::default()));
    }

    pub(super) fn is_output_printed(&self) -> bool {
        matches!(self.register(COLLECTED).shape, Shape::Library(HOST))
    }

    /// Plays `work`, and gives what it outputs.
    pub(super) fn collect_output(&mut self, work: impl FnOnce(&mut Self)) -> Abstract<'a> {
        let outer = self.register(COLLECTED);
        let jumps = self.jumps.len();
        self.set_register(COLLECTED, nothing());
        work(self);
        let collected = self.register(COLLECTED);
        self.set_register(COLLECTED, outer);
        for index in jumps..self.jumps.len() {
            std::mem::swap(&mut self.state, &mut self.jumps[index].state);
            self.set_register(COLLECTED, outer);
            std::mem::swap(&mut self.state, &mut self.jumps[index].state);
        }
        collected
    }

    /// An expression that stands as a statement.
    pub(super) fn output_expression(&mut self, value: &Abstract<'a>, place: Place) {
        let is_path = self.facts.excerpt(place).trim_end_matches(['"', '\'']).ends_with(".ps1");
        if is_path && self.frame.file.is_none() && self.is_output_printed() {
            self.note_misuse(MisuseKind::ScriptNotCalled, place);
        }
        self.set_register(STATUS, Abstract::status(0));
        self.output(value, place);
    }

    pub(super) fn output(&mut self, value: &Abstract<'a>, place: Place) {
        if self.is_output_printed() {
            return self.print(Stream::Stdout, value, place);
        }
        if matches!(value.shape, Shape::Absent) {
            return;
        }
        let is_text = |value: &Abstract| matches!(value.shape, Shape::Str(_) | Shape::Text(_) | Shape::Json(_));
        let value = self.state.narrow(value);
        let all = self.register(COLLECTED).map(|earlier| match earlier.shape {
            Shape::Absent | Shape::Null => value,
            _ if is_text(earlier) && is_text(&value) => Abstract::joined(self.arena, &[*earlier, value], "\n", place),
            _ => Abstract::unknown(earlier.taint | value.taint, place),
        });
        self.set_register(COLLECTED, all);
    }

    /// Writes `value` as the host formats it.
    pub(super) fn print(&mut self, stream: Stream, value: &Abstract<'a>, place: Place) {
        let text = value.map(|value| match value.shape {
            Shape::Null => nothing(),
            Shape::Bool(_) | Shape::Answer { .. } => Abstract::string("True", Taint::NONE, place),
            Shape::Object(object) if object.members.is_empty() && object.is_open => {
                Abstract::string("----", Taint::NONE, place)
            }
            Shape::List(items) if !items.is_empty() => Abstract::joined(self.arena, items, "\n", place),
            _ => *value,
        });
        self.write(stream, &text, place);
    }

    /// A result such as that of `New-Item`, of which it is only known that the host prints it as a table.
    pub(super) fn some_object(&self, taint: Taint, place: Place) -> Abstract<'a> {
        let mut object = ObjectBuilder::new(self.arena);
        object.is_open = true;
        object.finish(place).tainted(taint.without(Taint::VERBATIM))
    }
}
