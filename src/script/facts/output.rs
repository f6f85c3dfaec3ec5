//! What a write holds: text, or JSON with the place of each key and value.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::cause::Cause;
use crate::script::source::Place;

#[derive(Debug)]
pub enum Content {
    /// The constant parts of a text that is not JSON.
    Text(String),
    Json(Json),
    /// It looks like a JSON object and is not one.
    BrokenJson,
    /// Part of a JSON text, or one that is only complete at run time.
    JsonPiece,
    /// The output of a program, or a variable.
    Unknown,
}

#[derive(Debug)]
pub struct Json {
    pub kind: JsonKind,
    pub place: Place,
    /// Why it has this value, of those that it can have.
    pub cause: Cause,
}

#[derive(Debug)]
pub enum JsonKind {
    Unknown,
    Null,
    Bool(bool),
    Number,
    /// With its value, if that is constant.
    String(Option<CompactString>),
    Array,
    /// An open object may have other members too.
    Object {
        members: Vec<JsonMember>,
        is_open: bool,
    },
}

#[derive(Debug)]
pub struct JsonMember {
    pub key: CompactString,
    pub place: Place,
    /// Each value that it can have.
    pub values: Vec<Json>,
}

impl Json {
    /// Whether an output has more than the fields that scripts print for form's sake.
    pub fn says_something(&self) -> bool {
        self.members().iter().any(|member| !matches!(&*member.key, "continue" | "suppressOutput"))
    }

    pub fn members(&self) -> &[JsonMember] {
        if let JsonKind::Object { members, .. } = &self.kind { members } else { &[] }
    }

    pub fn member(&self, key: &str) -> Option<&JsonMember> {
        self.members().iter().find(|member| &*member.key == key)
    }

    /// Each value that the member at `path` can have.
    pub fn find(&self, path: &[&str]) -> SmallVec<[&Self; 4]> {
        let mut found = SmallVec::new();
        self.collect(path, &mut found);
        found
    }

    fn collect<'a>(&'a self, path: &[&str], found: &mut SmallVec<[&'a Self; 4]>) {
        let Some((key, rest)) = path.split_first() else { return found.push(self) };
        for value in self.member(key).into_iter().flat_map(|member| &member.values) {
            value.collect(rest, found);
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let JsonKind::String(text) = &self.kind { text.as_deref() } else { None }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.kind, JsonKind::Bool(true))
    }

    /// Whether all of its members are known.
    pub fn is_closed_object(&self) -> bool {
        matches!(self.kind, JsonKind::Object { is_open: false, .. })
    }
}
