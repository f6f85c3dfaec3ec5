//! How a hook reads the transcript.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Taint, TranscriptUse, TranscriptUseKind as Kind};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// What an unknown program has made of the transcript may have any shape.
fn is_transcript(value: &Abstract) -> bool {
    value.taint.contains(Taint::TRANSCRIPT | Taint::FILE) && !value.taint.has(Taint::OPAQUE | Taint::PROGRAM)
}

impl<'a> Machine<'a, '_> {
    fn record_transcript_use(&mut self, kind: Kind, place: Place) {
        self.facts.transcript_uses.push(TranscriptUse { kind, place });
    }

    /// Whether `value` is what a use of this kind has given. A value keeps the place where it was made.
    fn is_result_of(&self, kind: &Kind, value: &Abstract<'a>) -> bool {
        self.facts.transcript_uses.iter().rev().take(64).any(|it| it.place == value.place && it.kind == *kind)
    }

    pub(super) fn note_transcript_read(&mut self, call: &Call<'a>, result: &Abstract<'a>) {
        let is_path = |value: &Abstract| matches!(value.shape, Shape::Input(_)) && value.taint.has(Taint::TRANSCRIPT);
        if is_transcript(result) && (is_path(&call.receiver) || is_path(&call.argument(0))) {
            self.record_transcript_use(Kind::Read, call.place);
        }
    }

    pub(super) fn note_transcript_parse(&mut self, text: &Abstract<'a>, place: Place) {
        if is_transcript(text) {
            let kind = if self.is_result_of(&Kind::Read, text) { Kind::ParseFile } else { Kind::ParseLine };
            self.record_transcript_use(kind, place);
        }
    }

    pub fn note_transcript_loop(&mut self, collection: &Abstract<'a>) {
        if is_transcript(collection) && self.is_result_of(&Kind::Read, collection) {
            self.record_transcript_use(Kind::ParseLine, collection.place);
        }
    }

    /// The member `name` of a value of which only the origin is known.
    pub fn unknown_member(&mut self, object: &Abstract<'a>, name: &str, place: Place) -> Abstract<'a> {
        if !is_transcript(object) {
            return object.derived(place);
        }
        let kind = if object.taint.has(Taint::NESTED) { Kind::InnerField } else { Kind::Field };
        self.record_transcript_use(kind(name.into()), place);
        object.derived(place).tainted(Taint::NESTED)
    }

    pub(super) fn note_transcript_comparison(&mut self, subject: &Abstract<'a>, candidates: &[Abstract<'a>]) {
        if is_transcript(subject) && self.is_result_of(&Kind::Field("type".into()), subject) {
            for candidate in candidates {
                if let Some(text) = candidate.as_str() {
                    self.record_transcript_use(Kind::Type(text.into()), candidate.place);
                }
            }
        }
    }
}
