//! Abstract values: as much as can be known about a value without running anything.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::object::Object;
use super::state::ScopeId;
use crate::arena::Arena;
use crate::script::cause::Question;
use crate::script::ir::Closure;
use crate::script::marks::{Bits, Mark};
use crate::script::{Cause, Place, Taint};

/// Values that are deeper or wider become unknown, which bounds every walk over one.
const MAX_DEPTH: u8 = 10;
const MAX_PIECES: usize = 96;
const MAX_TEXT_BYTES: usize = 64 << 10;
pub const MAX_ITEMS: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Value<'a> {
    pub kind: Kind<'a>,
    pub taint: Taint,
    depth: u8,
    /// Where it was written or computed.
    pub place: Place,
}

#[derive(Clone, Copy, Default)]
pub enum Kind<'a> {
    #[default]
    Unknown,
    /// JavaScript's `undefined`, jq's `empty`, an unset variable or a member that one side of a fork lacks.
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Str(&'a str),
    /// Strings and other values, joined.
    Text(&'a [Value<'a>]),
    /// The event, as text or parsed, or the field read by this entry of `Facts::fields`.
    Input(Option<usize>),
    /// The first items of a list that may have more.
    List(&'a [Value<'a>]),
    /// All of a program's arguments, or the last of them.
    Arguments(&'a [Value<'a>]),
    Object(&'a Object<'a>),
    /// A value serialised as JSON.
    Json(&'a Value<'a>),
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
    Function(&'a Closure<'a>),
    Module(ScopeId),
    /// Something of the language or its libraries, by its dotted name.
    Library(&'a str),
    Choice(&'a [Alternative<'a>]),
}

/// What a value is on one side of a fork.
#[derive(Clone, Copy)]
pub struct Alternative<'a> {
    pub value: Value<'a>,
    pub side: &'a Side<'a>,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub mark: Mark,
    pub cause: Cause,
    /// What cannot have been passed on this side.
    pub excluded: &'a Bits,
    /// Where it lives, so that a choice can make others.
    pub arena: &'a Arena,
}

impl<'a> Value<'a> {
    // Inlined, so that nothing is left of the match where the kind is known.
    #[inline(always)]
    pub fn new(kind: Kind<'a>, taint: Taint, place: Place) -> Self {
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

    #[inline(always)]
    pub fn of(kind: Kind<'a>, place: Place) -> Self {
        Self::new(kind, Taint::NONE, place)
    }

    pub fn unknown(taint: Taint, place: Place) -> Self {
        Self::new(Kind::Unknown, taint, place)
    }

    /// A status that is written nowhere.
    pub fn status(code: i64) -> Self {
        Self::of(Kind::Int(code), Place::default())
    }

    pub fn string(text: &'a str, taint: Taint, place: Place) -> Self {
        Self::new(Kind::Str(text), taint, place)
    }

    pub fn joined(arena: &'a Arena, parts: &[Self], separator: &'a str, place: Place) -> Self {
        let separator = Self::string(separator, Taint::NONE, place);
        match parts {
            [only] => Self::concat(arena, [*only], place),
            _ => Self::concat(arena, parts.iter().flat_map(|part| [separator, *part]).skip(1), place),
        }
    }

    pub fn answer(question: Question, taint: Taint, place: Place) -> Self {
        Self::new(Kind::Answer { question, is_negated: false }, taint, place)
    }

    /// A condition about which nothing is known.
    pub fn either() -> Self {
        Self::answer(Question::Exists, Taint::NONE, Place::default())
    }

    pub fn list(items: &'a [Self], place: Place) -> Self {
        let (kept, rest) = items.split_at(items.len().min(MAX_ITEMS));
        Self::new(Kind::List(kept), taint_of(rest), place)
    }

    /// Joins values into one text, each piece keeping its place.
    pub fn concat(arena: &'a Arena, values: impl IntoIterator<Item = Self>, place: Place) -> Self {
        let (mut pieces, mut taint) = (SmallVec::<[Self; 8]>::new(), Taint::NONE);
        values.into_iter().for_each(|value| {
            taint |= value.taint;
            match value.kind {
                _ if pieces.len() > MAX_PIECES => {}
                Kind::Text(inner) => pieces.extend_from_slice(inner),
                _ if value.is_empty() => {}
                _ => pieces.push(value),
            }
        });
        match pieces.len() {
            0 => Self::string("", taint, place),
            1 => pieces[0].tainted(taint),
            count if count > MAX_PIECES || pieces.iter().map(Self::literal_length).sum::<usize>() > MAX_TEXT_BYTES => {
                Self::unknown(taint, place)
            }
            _ => Self::new(Kind::Text(arena.alloc_copy(&pieces)), taint, place),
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

    /// Whether it is known to be white space or nothing.
    pub fn is_blank(&self) -> bool {
        self.is_empty() || self.as_str().is_some_and(|text| text.trim().is_empty())
    }

    fn literal_length(&self) -> usize {
        if let Kind::Str(text) = self.kind { text.len() } else { 0 }
    }

    /// The steps that it takes to go through the words that it makes on a command line.
    pub fn weight(&self) -> usize {
        let words = if let Kind::List(items) = self.kind { items } else { std::slice::from_ref(self) };
        let bytes = |piece: &Self| size_of::<Self>() + piece.literal_length();
        words.iter().flat_map(Self::pieces).map(bytes).sum::<usize>() / 256
    }

    pub fn pieces(&self) -> &[Self] {
        if let Kind::Text(pieces) = &self.kind { pieces } else { std::slice::from_ref(self) }
    }

    /// Its text, if that is constant.
    #[inline]
    pub fn as_str(&self) -> Option<Cow<'a, str>> {
        match self.kind {
            Kind::Str(text) => Some(Cow::Borrowed(text)),
            Kind::Int(_) | Kind::Exit { .. } | Kind::Text(_) => self.spelt_out().map(Cow::Owned),
            _ => None,
        }
    }

    fn spelt_out(&self) -> Option<String> {
        let is_constant = |piece: &Self| matches!(piece.kind, Kind::Str(_) | Kind::Int(_) | Kind::Exit { .. });
        match self.kind {
            Kind::Text(pieces) if pieces.iter().all(is_constant) => {
                let mut text = String::with_capacity(128);
                text.extend(pieces.iter().filter_map(Self::as_str));
                Some(text)
            }
            _ => self.as_int().map(|number| number.to_string()),
        }
    }

    /// Whether it is this constant text.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        match self.kind {
            Kind::Text(pieces) => {
                let after = |rest, piece: &Self| str::strip_prefix(rest, &*piece.as_str()?);
                pieces.iter().try_fold(text, after) == Some("")
            }
            _ => self.as_str().is_some_and(|own| own == text),
        }
    }

    /// Its text, supposing that a variable with a default is unset, and whether that had to be supposed.
    pub fn likely_str(&self) -> Option<(Cow<'a, str>, bool)> {
        let is_choice = |piece: &Self| matches!(piece.kind, Kind::Choice(_));
        if !self.pieces().iter().any(is_choice) {
            return Some((self.as_str()?, self.taint.has(Taint::GUESSED)));
        }
        let likely = |piece: &Self| match piece.kind {
            Kind::Choice(all) => all.iter().rev().find_map(|it| it.value.as_str().filter(|text| !text.is_empty())),
            _ => piece.as_str(),
        };
        Some((self.pieces().iter().map(likely).collect::<Option<String>>()?.into(), true))
    }

    pub fn as_int(&self) -> Option<i64> {
        match &self.kind {
            Kind::Int(code) | Kind::Exit { code, .. } => Some(*code),
            Kind::Str(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// Applies `change` to each alternative.
    #[inline]
    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self.kind {
            Kind::Choice(alternatives) => Self::map_choice(alternatives, &mut change, self.place),
            _ => change(self),
        }
    }

    fn map_choice(alternatives: &[Alternative<'a>], change: &mut dyn FnMut(&Self) -> Self, place: Place) -> Self {
        let mut changed = alternatives[0].side.arena.vec(alternatives.len());
        for alternative in alternatives {
            let value = change(&alternative.value);
            match value.kind {
                Kind::Choice(inner) => changed.extend_from_slice_copy(inner),
                _ => changed.push(Alternative { value, side: alternative.side }),
            }
        }
        Self::choice(changed.into_bump_slice(), place)
    }

    pub fn choice(alternatives: &'a [Alternative<'a>], place: Place) -> Self {
        match alternatives {
            [] => Self::unknown(Taint::NONE, place),
            [only] => only.value,
            _ if alternatives.len() <= MAX_ITEMS => Self::of(Kind::Choice(alternatives), place),
            _ => Self::any_of(alternatives.iter().map(|it| it.value.taint | it.side.cause.taint), place),
        }
    }

    /// Stands for more alternatives than a choice may have.
    pub fn any_of(taints: impl Iterator<Item = Taint>, place: Place) -> Self {
        Self::unknown(taints.fold(Taint::OPAQUE, |all, taint| all | taint).without(Taint::VERBATIM), place)
    }

    /// Each thing that it can be.
    pub fn alternatives(&self) -> impl Iterator<Item = (&Self, Option<&'a Side<'a>>)> {
        let choice = if let Kind::Choice(alternatives) = self.kind { alternatives } else { &[] };
        (0..choice.len().max(1))
            .map(move |index| choice.get(index).map_or((self, None), |it| (&it.value, Some(it.side))))
    }

    /// Whether two sides of a fork have left the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_place = self.place == other.place;
        self.taint == other.taint
            && match (self.kind, other.kind) {
                (Kind::Unknown, Kind::Unknown) | (Kind::Status, Kind::Status) => is_same_place,
                (Kind::Absent, Kind::Absent) | (Kind::Null, Kind::Null) => true,
                (Kind::Bool(a), Kind::Bool(b)) => a == b && is_same_place,
                (Kind::Int(a), Kind::Int(b)) => a == b && is_same_place,
                (Kind::Str(a), Kind::Str(b)) | (Kind::Library(a), Kind::Library(b)) => is_same_place && a == b,
                (Kind::Text(a), Kind::Text(b))
                | (Kind::List(a), Kind::List(b))
                | (Kind::Arguments(a), Kind::Arguments(b)) => {
                    if a.is_empty() {
                        b.is_empty() && is_same_place
                    } else {
                        std::ptr::eq(a, b)
                    }
                }
                (Kind::Input(a), Kind::Input(b)) => a == b,
                (Kind::Object(a), Kind::Object(b)) => std::ptr::eq(a, b),
                (Kind::Json(a), Kind::Json(b)) => std::ptr::eq(a, b),
                (Kind::Answer { is_negated: a, .. }, Kind::Answer { is_negated: b, .. }) => a == b && is_same_place,
                (Kind::Exit { index: a, .. }, Kind::Exit { index: b, .. }) => a == b,
                (Kind::Function(a), Kind::Function(b)) => std::ptr::eq(a, b),
                (Kind::Module(a), Kind::Module(b)) => a == b,
                (Kind::Choice(a), Kind::Choice(b)) => std::ptr::eq(a, b),
                _ => false,
            }
    }
}

pub fn taint_of(values: &[Value]) -> Taint {
    values.iter().fold(Taint::NONE, |taint, value| taint | value.taint)
}
