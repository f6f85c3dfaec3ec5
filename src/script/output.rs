//! What a write holds: text, or JSON with the place of each key and value.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::machine::{Draft, Embedded, HOLE, Kind, Machine, Member, Value};
use super::{Cause, Place, Taint};
use crate::arena::Arena;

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
        self.member(key).into_iter().flat_map(|member| &member.values).for_each(|value| value.collect(rest, found));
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

    /// Hook output has nothing of interest below `hookSpecificOutput.decision.behavior`.
    fn of<'a>(value: &Value<'a>, cause: Cause, depth: usize, machine: &mut Machine<'a, '_>) -> Self {
        machine.spend(1);
        let kind = match &value.kind {
            Kind::Json(inner) => return Self::of(inner, cause, depth, machine),
            Kind::Null => JsonKind::Null,
            Kind::Bool(truth) => JsonKind::Bool(*truth),
            Kind::Int(_) => JsonKind::Number,
            Kind::Str(_) | Kind::Text(_) => JsonKind::String(value.as_str().map(Into::into)),
            Kind::List(_) => JsonKind::Array,
            Kind::Object(_) if depth == 3 || machine.is_exhausted() => {
                JsonKind::Object { members: Vec::new(), is_open: true }
            }
            Kind::Object(object) => {
                let members = object.members.iter().filter_map(|it| JsonMember::of(it, cause, depth, machine));
                JsonKind::Object { members: members.collect(), is_open: object.is_open }
            }
            _ => JsonKind::Unknown,
        };
        Self { kind, place: value.place, cause }
    }
}

impl JsonMember {
    fn of<'a>(member: &Member<'a>, cause: Cause, depth: usize, machine: &mut Machine<'a, '_>) -> Option<Self> {
        let mut values = Vec::new();
        for (value, side) in machine.state.narrow(&member.value).alternatives() {
            let cause = if side.is_some() { machine.cause_on(side) } else { cause };
            if !matches!(value.kind, Kind::Absent) {
                values.push(Json::of(value, cause, depth + 1, machine));
            }
        }
        (!values.is_empty()).then(|| Self { key: member.key.into(), place: member.place, values })
    }
}

impl Content {
    /// `None` for white space alone.
    pub(super) fn of<'a>(value: &Value<'a>, cause: Cause, machine: &mut Machine<'a, '_>) -> Option<Self> {
        let mut pieces = value.pieces().iter().filter(|piece| !piece.is_blank());
        let (first, is_alone) = (pieces.next()?, pieces.next().is_none());
        let start = first.as_str().unwrap_or_default();
        Some(match &first.kind {
            Kind::Json(inner) if is_alone && matches!(inner.kind, Kind::Object(_)) => {
                Self::Json(Json::of(inner, cause, 0, machine))
            }
            Kind::Input(Some(_)) if is_alone => Self::Text(String::new()),
            // Python and JavaScript print an object in their own notation.
            Kind::Object(object) if is_alone && !object.members.is_empty() => Self::BrokenJson,
            _ if start.trim_start().starts_with('{') => match parse_json(value, machine) {
                Some(parsed) => Self::Json(Json::of(&parsed, cause, 0, machine)),
                None if value.as_str().is_some_and(|text| is_braced(&text)) => Self::BrokenJson,
                None => Self::JsonPiece,
            },
            _ if start.trim_start().starts_with(['"', '}', ']', ',']) => Self::JsonPiece,
            _ => {
                let constant: SmallVec<[_; 8]> = value.pieces().iter().filter_map(Value::as_str).collect();
                let has_words = constant.iter().any(|text| !text.trim().is_empty());
                if constant.iter().any(|text| is_addressed_to_claude(text)) {
                    Self::BrokenJson
                } else if has_words {
                    Self::Text(constant.join(" "))
                } else {
                    Self::Unknown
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

/// Reads a text as one JSON object, in which a part that is only known at run time may be a value or be in a string.
pub(super) fn parse_json<'a>(text: &Value<'a>, machine: &mut Machine<'a, '_>) -> Option<Value<'a>> {
    let embedded = machine.embed(text);
    let mut reader = Reader { embedded, arena: machine.arena, at: 0 };
    let value = reader.value(0)?;
    (reader.rest().is_empty() && matches!(value.kind, Kind::Object(_))).then_some(value)
}

struct Reader<'a> {
    embedded: Embedded<'a>,
    arena: &'a Arena,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.embedded.text[self.at..].trim_start();
        self.at = self.embedded.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn place_from(&self, start: usize) -> Place {
        Place::new(self.embedded.source, &(start..self.at))
    }

    fn hole_at(&self, offset: usize) -> Option<&'a Value<'a>> {
        self.embedded.holes.iter().find(|hole| hole.0 == offset).map(|hole| &hole.1)
    }

    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        let (rest, start) = (self.rest(), self.at);
        let kind = match rest.chars().next().filter(|_| depth < 16)? {
            '"' => return self.string(),
            '{' => return Some(self.object(depth)?.finish(self.place_from(start))),
            '[' => {
                self.sequence("]", |reader| reader.value(depth + 1).map(drop))?;
                Kind::List(&[])
            }
            _ => {
                let length =
                    rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c)).unwrap_or(rest.len());
                self.at += length;
                match &rest[..length] {
                    "null" => Kind::Null,
                    word @ ("true" | "false") => Kind::Bool(word == "true"),
                    word if word.contains(HOLE) => Kind::Unknown,
                    word => Kind::Int(word.parse::<f64>().ok()? as i64),
                }
            }
        };
        Some(Value::of(kind, self.place_from(start)))
    }

    fn sequence(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        if self.eat(close) {
            return Some(());
        }
        loop {
            item(self)?;
            if !self.eat(",") {
                return self.eat(close).then_some(());
            }
        }
    }

    fn object(&mut self, depth: usize) -> Option<Draft<'a>> {
        let mut object = Draft::new(self.arena);
        self.sequence("}", |reader| {
            let key = reader.rest().starts_with('"').then(|| reader.string())??;
            let value = reader.eat(":").then(|| reader.value(depth + 1))??;
            match key.as_str() {
                Some(name) => object.set(reader.arena.alloc_cow(name), key.place, value),
                None => object.is_open = true,
            }
            Some(())
        })?;
        Some(object)
    }

    fn string(&mut self) -> Option<Value<'a>> {
        let (rest, start) = (&self.rest()[1..], self.at);
        let mut is_escaped = false;
        let length = rest.find(|c| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        })?;
        self.at += length + 2;
        let (text, place) = (&rest[..length], self.place_from(start));
        let unknown = || Value::concat(self.arena, [Value::string(" ", Taint::NONE, place), Value::default()], place);
        Some(match self.hole_at(start + 1) {
            Some(hole) if text == HOLE => hole.map(|value| {
                value
                    .as_str()
                    .map_or_else(unknown, |text| Value::string(self.arena.alloc_cow(text), value.taint, value.place))
            }),
            _ if text.contains(HOLE) => unknown(),
            _ => Value::string(text, Taint::NONE, place),
        })
    }
}
