//! Operations that all the languages have, each in its own spelling.

use super::effects::pattern_of;
use super::machine::Machine;
use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::{FileTest, Question, Taint};
use crate::script::source::{File, HOLE, Place};
use crate::text::with_slashes;

impl<'a> Machine<'a, '_> {
    /// `value`, or what `default` gives where that is empty or false.
    pub fn or_else(
        &mut self,
        value: &Abstract<'a>,
        mut default: impl FnMut(&mut Self) -> Abstract<'a>,
    ) -> Abstract<'a> {
        let mut second = None;
        let either = self.fork(value, |machine, is_set| {
            if !is_set {
                let default = default(machine);
                second = machine.state.is_live.then_some(default);
                return default;
            }
            machine.state.narrow(value).map(|value| match value.shape {
                Shape::Answer { .. } => Abstract::new(Shape::Bool(true), value.taint, value.place),
                _ => *value,
            })
        });
        // A field with a default is still that field.
        let is_default =
            |second: &Abstract| second.alternatives().all(|it| !matches!(it.0.shape, Shape::Answer { .. }));
        second.filter(is_default).and_then(|second| self.field_or(value, &second)).unwrap_or(either)
    }

    /// What `then` gives where `value` is true, and false elsewhere.
    pub fn and_then(&mut self, value: &Abstract<'a>, mut then: impl FnMut(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let mut second = Abstract::default();
        let both = self.fork(value, |machine, is_true| {
            if !is_true {
                return Abstract::of(Shape::Bool(false), value.place);
            }
            second = then(machine);
            second
        });
        // `event.tool_input && event.tool_input.command` is just that field.
        if matches!((&value.shape, &second.shape), (Shape::Input(_), Shape::Input(_))) { second } else { both }
    }

    /// Whether a pattern is found in a text. `operands` are the two, in any order.
    pub fn search(&mut self, operands: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        if let Some(is_found) = self.event_name_contains(operands) {
            return Abstract::new(Shape::Bool(is_found), Taint::INPUT, place);
        }
        self.consume(operands);
        self.note_raw_patterns(taint_of(operands), operands);
        Abstract::answer(Question::Matches, taint_of(operands).without(Taint::VERBATIM | Taint::OPAQUE), place)
    }

    pub fn file_exists(&mut self, path: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.consume(std::slice::from_ref(path));
        self.facts.probed.extend(path.likely_str().map(|likely| likely.0.into()));
        let effects_before = self.facts.effects.len();
        self.facts.file_tests.push(FileTest { path: pattern_of(path), taint: path.taint, place, effects_before });
        Abstract::answer(Question::Exists, Taint::FILE, place)
    }

    /// The path of the script whose code is running.
    pub fn script_path(&self, place: Place) -> Abstract<'a> {
        self.script().map(|file| self.path_of(file, place)).unwrap_or_default()
    }

    pub fn script(&self) -> Option<&File> {
        self.facts.sources.file(self.frame.file?).map(|file| &**file)
    }

    pub fn path_of(&self, file: &File, place: Place) -> Abstract<'a> {
        Abstract::string(self.arena.alloc_str(&with_slashes(&file.path)), Taint::ANCHORED, place)
    }

    /// Fills the `%s` and the like of a printf format.
    pub fn format(&mut self, format: &Abstract<'a>, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let embedded = self.embed(format);
        let mut arguments = arguments.iter();
        let (mut pieces, mut done, text) = (self.arena.vec(8), 0, embedded.text);
        let mut holes = embedded.holes.iter().peekable();
        let literal = |start: usize, end: usize| {
            Abstract::string(&text[start..end], Taint::NONE, Place::new(embedded.source, &(start..end)))
        };
        for (at, byte) in text.bytes().enumerate() {
            if !matches!(byte, b'\\' | b'%') && holes.peek().is_none_or(|hole| hole.0 > at) {
                continue;
            }
            let rest = text.get(at + 1..).unwrap_or_default();
            let (length, value) = match byte {
                _ if at < done => continue,
                _ if let Some(hole) = holes.next_if(|hole| hole.0 <= at) => (HOLE.len(), hole.1),
                b'\\' if rest.starts_with(['n', 't']) => (2, Abstract::string(" ", Taint::NONE, place)),
                b'\\' if rest.starts_with(['"', '\\']) => (2, literal(at + 1, at + 2)),
                b'%' if rest.starts_with('%') => (2, literal(at, at + 1)),
                b'%' => {
                    let flags =
                        rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.# ".contains(c)).len();
                    let Some(letter) = rest[flags..].chars().next().filter(char::is_ascii_alphabetic) else { continue };
                    let argument = arguments.next().cloned().unwrap_or_default();
                    (flags + 2, if matches!(letter, 's' | 'b') { argument } else { argument.derived(place) })
                }
                _ => continue,
            };
            pieces.extend([literal(done, at), value]);
            done = (at + length).min(text.len());
        }
        pieces.push(literal(text.ceil_char_boundary(done), text.len()));
        // A line break after a lone value would hide what the value is.
        pieces.retain(|piece| !piece.is_empty());
        pieces.truncate(pieces.len() - usize::from(pieces.last().is_some_and(Abstract::is_blank)));
        Abstract::concat(self.arena, pieces.into_iter().chain(arguments.cloned()), place)
    }
}
