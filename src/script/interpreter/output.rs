//! From the abstract value that is written to the [`Content`] of the write.

use smallvec::SmallVec;

use super::json::parse_json;
use super::machine::Machine;
use crate::script::domain::{Abstract, Member, Shape};
use crate::script::facts::{Cause, Content, Json, JsonKind, JsonMember};

impl<'a> Machine<'a, '_> {
    /// Hook output has nothing of interest below `hookSpecificOutput.decision.updatedInput`'s members.
    fn json_of(&mut self, value: &Abstract<'a>, cause: Cause, depth: usize) -> Json {
        self.spend(1);
        let kind = match &value.shape {
            Shape::Json(inner) => return self.json_of(inner, cause, depth),
            Shape::Null => JsonKind::Null,
            Shape::Bool(truth) => JsonKind::Bool(*truth),
            Shape::Int(_) => JsonKind::Number,
            Shape::Str(_) | Shape::Text(_) => JsonKind::String(value.as_str().map(Into::into)),
            Shape::List(_) => JsonKind::Array,
            Shape::Object(_) if depth == 4 || self.is_exhausted() => {
                JsonKind::Object { members: Vec::new(), is_open: true }
            }
            Shape::Object(object) => {
                let members = object.members.iter().filter_map(|it| self.json_member_of(it, cause, depth));
                JsonKind::Object { members: members.collect(), is_open: object.is_open }
            }
            _ => JsonKind::Unknown,
        };
        Json { kind, place: value.place, cause }
    }

    fn json_member_of(&mut self, member: &Member<'a>, cause: Cause, depth: usize) -> Option<JsonMember> {
        let mut values = Vec::new();
        for (value, side) in self.state.narrow(&member.value).alternatives() {
            let cause = if side.is_some() { self.cause_on(side) } else { cause };
            if !matches!(value.shape, Shape::Absent) {
                values.push(self.json_of(value, cause, depth + 1));
            }
        }
        (!values.is_empty()).then(|| JsonMember { key: member.key.into(), place: member.place, values })
    }

    /// `None` for white space alone.
    pub fn content_of(&mut self, value: &Abstract<'a>, cause: Cause) -> Option<Content> {
        let mut pieces = value.pieces().iter().filter(|piece| !piece.is_blank());
        let (first, is_alone) = (pieces.next()?, pieces.next().is_none());
        let start = first.as_str().unwrap_or_default();
        Some(match &first.shape {
            Shape::Json(inner) if is_alone && matches!(inner.shape, Shape::Object(_)) => {
                Content::Json(self.json_of(inner, cause, 0))
            }
            Shape::Input(Some(_)) if is_alone => Content::Text(String::new()),
            // Python and JavaScript print an object in their own notation.
            Shape::Object(object) if is_alone && !object.members.is_empty() => Content::BrokenJson,
            _ if start.trim_start().starts_with('{') => match parse_json(value, self) {
                Some(parsed) => Content::Json(self.json_of(&parsed, cause, 0)),
                None if value.as_str().is_some_and(|text| is_braced(&text)) => Content::BrokenJson,
                None => Content::JsonPiece,
            },
            _ if start.trim_start().starts_with(['"', '}', ']', ',']) => Content::JsonPiece,
            _ => {
                let constant: SmallVec<[_; 8]> = value.pieces().iter().filter_map(Abstract::as_str).collect();
                let has_words = constant.iter().any(|text| !text.trim().is_empty());
                if constant.iter().any(|text| is_addressed_to_claude(text)) {
                    Content::BrokenJson
                } else if has_words {
                    Content::Text(constant.join(" "))
                } else {
                    Content::Unknown
                }
            }
        })
    }
}

fn is_addressed_to_claude(text: &str) -> bool {
    text.contains('"') && (text.contains(r#"{"decision""#) || text.contains(r#""hookSpecificOutput""#))
}

fn is_braced(text: &str) -> bool {
    text.matches('{').count() == text.matches('}').count() && text.contains(':')
}
