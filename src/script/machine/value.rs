//! Abstract values: as much as can be known about a value without running anything.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::state::ScopeId;
use crate::script::cause::Question;
use crate::script::ir::Closure;
use crate::script::marks::{Mark, Marks};
use crate::script::{Cause, Place, Taint};

/// Values that are deeper or wider become unknown, which bounds every walk over one.
const MAX_DEPTH: u8 = 10;
const MAX_PIECES: usize = 96;
const MAX_TEXT_BYTES: usize = 64 << 10;
pub const MAX_ITEMS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Value {
    pub kind: Kind,
    pub taint: Taint,
    depth: u8,
    /// Where it was written or computed.
    pub place: Place,
}

#[derive(Clone, Debug, Default)]
pub enum Kind {
    #[default]
    Unknown,
    /// JavaScript's `undefined`, jq's `empty`, an unset variable or a member that one side of a fork lacks.
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Str(Arc<str>),
    /// Strings and other values, joined.
    Text(Rc<[Value]>),
    /// The event, as text or parsed, or the field read by this entry of `Facts::fields`.
    Input(Option<usize>),
    /// The first items of a list that may have more.
    List(Rc<[Value]>),
    /// All of a program's arguments, or the last of them.
    Arguments(Rc<[Value]>),
    Object(Rc<Object>),
    /// A value serialised as JSON.
    Json(Rc<Value>),
    /// The answer to a condition. As an exit status, yes is 0.
    Answer {
        question: Question,
        is_negated: bool,
    },
    /// The exit status of a program that was not followed.
    Status,
    /// The status set by this entry of `Facts::exits`.
    Exit {
        code: i64,
        index: usize,
    },
    Function(Rc<Closure>),
    Module(ScopeId),
    /// Something of the language or its libraries, by its dotted name.
    Library(Arc<str>),
    Choice(Rc<[Alternative]>),
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub members: Vec<Member>,
    /// Whether it may have other members.
    pub is_open: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: Arc<str>,
    pub place: Place,
    pub value: Value,
}

/// What a value is on one side of a fork.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub value: Value,
    pub side: Rc<Side>,
}

#[derive(Debug)]
pub struct Side {
    pub mark: Mark,
    pub cause: Cause,
    /// What cannot have been passed on this side.
    pub excluded: Marks,
}

impl Value {
    // Inlined, so that nothing is left of the match where the kind is known.
    #[inline(always)]
    pub fn new(kind: Kind, taint: Taint, place: Place) -> Self {
        let (mut depth, mut taint) = (0, taint);
        let mut note = |child: &Value| (depth, taint) = (depth.max(child.depth + 1), taint | child.taint);
        match &kind {
            Kind::Text(items) | Kind::List(items) | Kind::Arguments(items) => items.iter().for_each(note),
            Kind::Object(object) => object.members.iter().for_each(|member| note(&member.value)),
            Kind::Choice(alternatives) => alternatives.iter().for_each(|alternative| note(&alternative.value)),
            Kind::Json(child) => note(child),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Self { kind: Kind::Unknown, taint, depth: 0, place };
        }
        Self { kind, taint, depth, place }
    }

    pub fn of(kind: Kind, place: Place) -> Self {
        Self::new(kind, Taint::NONE, place)
    }

    pub fn unknown(taint: Taint, place: Place) -> Self {
        Self::new(Kind::Unknown, taint, place)
    }

    /// A status that is written nowhere.
    pub fn status(code: i64) -> Self {
        Self::of(Kind::Int(code), Place::default())
    }

    pub fn string(text: &str, taint: Taint, place: Place) -> Self {
        Self::new(Kind::Str(text.into()), taint, place)
    }

    pub fn joined(parts: &[Self], separator: &str, place: Place) -> Self {
        let separator = Self::string(separator, Taint::NONE, place);
        Self::concat(parts.iter().flat_map(|part| [separator.clone(), part.clone()]).skip(1), place)
    }

    pub fn answer(question: Question, taint: Taint, place: Place) -> Self {
        Self::new(Kind::Answer { question, is_negated: false }, taint, place)
    }

    /// A condition about which nothing is known.
    pub fn either() -> Self {
        Self::answer(Question::Exists, Taint::NONE, Place::default())
    }

    pub fn list(items: impl IntoIterator<Item = Self>, place: Place) -> Self {
        let mut items: Vec<Self> = items.into_iter().collect();
        let taint = taint_of(&items);
        items.truncate(MAX_ITEMS);
        Self::new(Kind::List(items.into()), taint, place)
    }

    pub fn object(object: Object, place: Place) -> Self {
        Self::of(Kind::Object(Rc::new(object)), place)
    }

    /// Joins values into one text, each piece keeping its place.
    pub fn concat(values: impl IntoIterator<Item = Self>, place: Place) -> Self {
        let (mut pieces, mut taint) = (Vec::new(), Taint::NONE);
        for value in values {
            taint |= value.taint;
            match &value.kind {
                Kind::Text(inner) => pieces.extend(inner.iter().cloned()),
                _ if value.is_empty() => {}
                _ => pieces.push(value),
            }
        }
        let bytes = || pieces.iter().map(|piece| if let Kind::Str(text) = &piece.kind { text.len() } else { 0 });
        match pieces.len() {
            0 => Self::string("", taint, place),
            1 => pieces.remove(0).tainted(taint),
            count if count > MAX_PIECES || bytes().sum::<usize>() > MAX_TEXT_BYTES => Self::unknown(taint, place),
            _ => Self::new(Kind::Text(pieces.into()), taint, place),
        }
    }

    pub fn tainted(mut self, taint: Taint) -> Self {
        self.taint |= taint;
        self
    }

    /// An unknown value computed from this one.
    pub fn derived(&self, place: Place) -> Self {
        Self::unknown(self.taint.without(Taint::VERBATIM), place)
    }

    /// Whether it is certainly no text at all.
    pub fn is_empty(&self) -> bool {
        matches!(&self.kind, Kind::Absent) || matches!(&self.kind, Kind::Str(text) if text.is_empty())
    }

    pub fn pieces(&self) -> &[Self] {
        if let Kind::Text(pieces) = &self.kind { pieces } else { std::slice::from_ref(self) }
    }

    /// Its text, if that is constant.
    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        match &self.kind {
            Kind::Str(text) => Some(Cow::Borrowed(text)),
            Kind::Int(code) | Kind::Exit { code, .. } => Some(code.to_string().into()),
            Kind::Text(pieces) => pieces.iter().map(Self::as_str).collect::<Option<String>>().map(Cow::Owned),
            _ => None,
        }
    }

    /// Its text, supposing that a variable with a default is unset, and whether that had to be supposed.
    pub fn likely_str(&self) -> Option<(String, bool)> {
        let mut likely = (String::new(), self.taint.has(Taint::GUESSED));
        for piece in self.pieces() {
            if let Kind::Choice(alternatives) = &piece.kind {
                likely.0 +=
                    &alternatives.iter().rev().find_map(|it| it.value.as_str().filter(|text| !text.is_empty()))?;
                likely.1 = true;
            } else {
                likely.0 += &piece.as_str()?;
            }
        }
        Some(likely)
    }

    pub fn as_int(&self) -> Option<i64> {
        match &self.kind {
            Kind::Int(code) | Kind::Exit { code, .. } => Some(*code),
            Kind::Str(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// Applies `change` to each alternative.
    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let Kind::Choice(alternatives) = &self.kind else { return change(self) };
        let mut changed = Vec::with_capacity(alternatives.len());
        for alternative in alternatives.iter() {
            let value = change(&alternative.value);
            match &value.kind {
                Kind::Choice(inner) => changed.extend(inner.iter().cloned()),
                _ => changed.push(Alternative { value, side: alternative.side.clone() }),
            }
        }
        Self::choice(changed, self.place)
    }

    pub fn choice(mut alternatives: Vec<Alternative>, place: Place) -> Self {
        if alternatives.len() > MAX_ITEMS {
            let taint = alternatives.iter().fold(Taint::OPAQUE, |all, it| all | it.value.taint | it.side.cause.taint);
            return Self::unknown(taint.without(Taint::VERBATIM), place);
        }
        match alternatives.len() {
            0 => Self::unknown(Taint::NONE, place),
            1 => alternatives.remove(0).value,
            _ => Self::of(Kind::Choice(alternatives.into()), place),
        }
    }

    /// Each thing that it can be.
    pub fn alternatives(&self) -> impl Iterator<Item = (&Self, Option<&Side>)> {
        let choice: &[Alternative] = if let Kind::Choice(alternatives) = &self.kind { alternatives } else { &[] };
        let only = choice.is_empty().then_some((self, None));
        choice.iter().map(|alternative| (&alternative.value, Some(&*alternative.side))).chain(only)
    }

    /// Whether two sides of a fork have left the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_place = self.place == other.place;
        self.taint == other.taint
            && match (&self.kind, &other.kind) {
                (Kind::Unknown, Kind::Unknown) | (Kind::Status, Kind::Status) => is_same_place,
                (Kind::Absent, Kind::Absent) | (Kind::Null, Kind::Null) => true,
                (Kind::Bool(a), Kind::Bool(b)) => a == b && is_same_place,
                (Kind::Int(a), Kind::Int(b)) => a == b && is_same_place,
                (Kind::Str(a), Kind::Str(b)) | (Kind::Library(a), Kind::Library(b)) => is_same_place && a == b,
                (Kind::Text(a), Kind::Text(b))
                | (Kind::List(a), Kind::List(b))
                | (Kind::Arguments(a), Kind::Arguments(b)) => Rc::ptr_eq(a, b),
                (Kind::Input(a), Kind::Input(b)) => a == b,
                (Kind::Object(a), Kind::Object(b)) => Rc::ptr_eq(a, b),
                (Kind::Json(a), Kind::Json(b)) => Rc::ptr_eq(a, b),
                (Kind::Answer { is_negated: a, .. }, Kind::Answer { is_negated: b, .. }) => a == b && is_same_place,
                (Kind::Exit { index: a, .. }, Kind::Exit { index: b, .. }) => a == b,
                (Kind::Function(a), Kind::Function(b)) => Rc::ptr_eq(a, b),
                (Kind::Module(a), Kind::Module(b)) => a == b,
                (Kind::Choice(a), Kind::Choice(b)) => Rc::ptr_eq(a, b),
                _ => false,
            }
    }
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members.iter().find(|member| &*member.key == key).map(|member| &member.value)
    }

    pub fn set(&mut self, member: Member) {
        let is_full = self.members.len() >= MAX_ITEMS;
        match self.members.iter_mut().find(|old| old.key == member.key) {
            Some(old) => *old = member,
            None if is_full => self.is_open = true,
            None => self.members.push(member),
        }
    }

    /// Adds the members of `other`, as a spread or `update` does.
    pub fn merge(&mut self, other: &Value) {
        match &other.kind {
            Kind::Object(other) => {
                other.members.iter().for_each(|member| self.set(member.clone()));
                self.is_open |= other.is_open;
            }
            _ => self.is_open = true,
        }
    }
}

pub fn taint_of(values: &[Value]) -> Taint {
    values.iter().fold(Taint::NONE, |taint, value| taint | value.taint)
}
