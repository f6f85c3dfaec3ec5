//! How a hook takes the event and the transcript apart.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::taint::Taint;
use crate::script::source::Place;

/// A read of one of the event's fields.
#[derive(Debug)]
pub struct Field {
    pub path: SmallVec<[CompactString; 2]>,
    pub place: Place,
    /// Indexes in `Facts::fields` of the reads that stand in for this one, as in `.a // .b`.
    pub fallbacks: SmallVec<[usize; 2]>,
    /// Whether a word such as "unknown" stands in for it when it is missing.
    pub has_default: bool,
}

impl Field {
    /// The origins of its value.
    pub fn taint(&self) -> Taint {
        Taint::of_field(&self.path.iter().map(|key| &**key).collect::<Vec<_>>())
    }
}

/// A read of stdin that cannot get the event.
#[derive(Debug)]
pub struct EmptyRead {
    pub place: Place,
    /// The earlier read, or the here-document that took the event's place.
    pub culprit: Place,
    pub is_replaced: bool,
}

/// A field of the event is held against constants, any of which will do.
#[derive(Debug)]
pub struct Comparison {
    /// The index in `Facts::fields`.
    pub field: usize,
    /// That of the field's value here, which says whether it is still as it came.
    pub taint: Taint,
    /// A test for a prefix or a suffix is written with a `*`, as in the shell.
    pub candidates: Vec<Constant>,
}

#[derive(Debug)]
pub struct Constant {
    pub text: CompactString,
    pub place: Place,
}

#[derive(Debug)]
pub struct TranscriptUse {
    pub kind: TranscriptUseKind,
    pub place: Place,
}

#[derive(Debug, PartialEq, Eq)]
pub enum TranscriptUseKind {
    /// The file is opened or read.
    Read,
    /// All of the file is parsed as one JSON value.
    ParseFile,
    /// It is taken line by line.
    ParseLine,
    /// This member of a line is read.
    Field(CompactString),
    /// The same, further down.
    InnerField(CompactString),
    /// A line's `type` is compared with this.
    Type(CompactString),
}
