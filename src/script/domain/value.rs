//! Abstract values: as much as can be known about a value without running anything.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::frame::{Closure, ScopeId};
use crate::arena::Arena;
use crate::script::facts::{Cause, Point, PointBlocks, Question, Taint};
use crate::script::source::Place;

/// Values that are deeper or wider become unknown, which bounds every walk over one.
const MAX_DEPTH: u8 = 10;
const MAX_PIECES: usize = 96;
const MAX_TEXT_BYTES: usize = 64 << 10;
pub const MAX_ITEMS: usize = 64;

/// An abstract value.
#[derive(Clone, Copy, Default)]
pub struct Abstract<'a> {
    pub shape: Shape<'a>,
    pub taint: Taint,
    depth: u8,
    /// Where it was written or computed.
    pub place: Place,
}

#[derive(Clone, Copy, Default)]
pub enum Shape<'a> {
    #[default]
    Unknown,
    /// JavaScript's `undefined`, jq's `empty`, an unset variable or a member that one side of a fork lacks.
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Str(&'a str),
    /// Strings and other values, joined.
    Text(&'a [Abstract<'a>]),
    /// The event, as text or parsed, or the field read by this entry of `Facts::fields`.
    Input(Option<usize>),
    /// The first items of a list that may have more.
    List(&'a [Abstract<'a>]),
    /// All of a program's arguments, or the last of them.
    Arguments(&'a [Abstract<'a>]),
    Object(&'a Object<'a>),
    /// A value serialised as JSON.
    Json(&'a Abstract<'a>),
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

#[derive(Clone, Copy, Default)]
pub struct Object<'a> {
    pub members: &'a [Member<'a>],
    /// Whether it may have other members.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: &'a str,
    pub place: Place,
    pub value: Abstract<'a>,
}

/// What a value is on one side of a fork.
#[derive(Clone, Copy)]
pub struct Alternative<'a> {
    pub value: Abstract<'a>,
    pub side: &'a Side<'a>,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub point: Point,
    pub cause: Cause,
    /// What cannot have been passed on this side.
    pub excluded: &'a PointBlocks,
    /// Where it lives, so that a choice can make others.
    pub arena: &'a Arena,
}

impl<'a> Abstract<'a> {
    pub fn new(shape: Shape<'a>, taint: Taint, place: Place) -> Self {
        let (mut depth, mut taint) = (0, taint);
        let mut note = |child: &Abstract| (depth, taint) = (depth.max(child.depth + 1), taint | child.taint);
        match &shape {
            Shape::Text(items) | Shape::List(items) | Shape::Arguments(items) => items.iter().for_each(note),
            Shape::Object(object) => object.members.iter().for_each(|member| note(&member.value)),
            Shape::Choice(alternatives) => alternatives.iter().for_each(|alternative| note(&alternative.value)),
            Shape::Json(child) => note(child),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Self { shape: Shape::Unknown, taint, depth: 0, place };
        }
        Self { shape, taint, depth, place }
    }

    pub fn of(shape: Shape<'a>, place: Place) -> Self {
        Self::new(shape, Taint::NONE, place)
    }

    pub fn unknown(taint: Taint, place: Place) -> Self {
        Self::new(Shape::Unknown, taint, place)
    }

    /// A status that is written nowhere.
    pub fn status(code: i64) -> Self {
        Self::of(Shape::Int(code), Place::default())
    }

    pub fn string(text: &'a str, taint: Taint, place: Place) -> Self {
        Self::new(Shape::Str(text), taint, place)
    }

    pub fn joined(arena: &'a Arena, parts: &[Self], separator: &'a str, place: Place) -> Self {
        let separator = Self::string(separator, Taint::NONE, place);
        match parts {
            [only] => Self::concat(arena, [*only], place),
            _ => Self::concat(arena, parts.iter().flat_map(|part| [separator, *part]).skip(1), place),
        }
    }

    pub fn answer(question: Question, taint: Taint, place: Place) -> Self {
        Self::new(Shape::Answer { question, is_negated: false }, taint, place)
    }

    /// A condition about which nothing is known.
    pub fn either() -> Self {
        Self::answer(Question::Exists, Taint::NONE, Place::default())
    }

    pub fn list(items: &'a [Self], place: Place) -> Self {
        let (kept, rest) = items.split_at(items.len().min(MAX_ITEMS));
        Self::new(Shape::List(kept), taint_of(rest), place)
    }

    /// Joins values into one text, each piece keeping its place.
    pub fn concat(arena: &'a Arena, values: impl IntoIterator<Item = Self>, place: Place) -> Self {
        let (mut pieces, mut taint) = (SmallVec::<[Self; 8]>::new(), Taint::NONE);
        for value in values {
            taint |= value.taint;
            match value.shape {
                _ if pieces.len() > MAX_PIECES => {}
                Shape::Text(inner) => pieces.extend_from_slice(inner),
                _ if value.is_empty() => {}
                _ => pieces.push(value),
            }
        }
        match pieces.len() {
            0 => Self::string("", taint, place),
            1 => pieces[0].tainted(taint),
            count if count > MAX_PIECES || pieces.iter().map(Self::literal_length).sum::<usize>() > MAX_TEXT_BYTES => {
                Self::unknown(taint, place)
            }
            _ => Self::new(Shape::Text(arena.alloc_copy(&pieces)), taint, place),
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
        matches!(&self.shape, Shape::Absent) || matches!(&self.shape, Shape::Str(text) if text.is_empty())
    }

    /// Whether it is known to be white space or nothing.
    pub fn is_blank(&self) -> bool {
        self.is_empty() || self.as_str().is_some_and(|text| text.trim().is_empty())
    }

    fn literal_length(&self) -> usize {
        if let Shape::Str(text) = self.shape { text.len() } else { 0 }
    }

    /// The steps that it takes to go through the words that it makes on a command line.
    pub fn weight(&self) -> usize {
        let words = if let Shape::List(items) = self.shape { items } else { std::slice::from_ref(self) };
        let bytes = |piece: &Self| size_of::<Self>() + piece.literal_length();
        words.iter().flat_map(Self::pieces).map(bytes).sum::<usize>() / 256
    }

    pub fn pieces(&self) -> &[Self] {
        if let Shape::Text(pieces) = &self.shape { pieces } else { std::slice::from_ref(self) }
    }

    /// Its text, if that is constant.
    pub fn as_str(&self) -> Option<Cow<'a, str>> {
        match self.shape {
            Shape::Str(text) => Some(Cow::Borrowed(text)),
            Shape::Int(_) | Shape::Exit { .. } | Shape::Text(_) => self.spelt_out().map(Cow::Owned),
            _ => None,
        }
    }

    fn spelt_out(&self) -> Option<String> {
        let is_constant = |piece: &Self| matches!(piece.shape, Shape::Str(_) | Shape::Int(_) | Shape::Exit { .. });
        match self.shape {
            Shape::Text(pieces) if pieces.iter().all(is_constant) => {
                let mut text = String::with_capacity(128);
                text.extend(pieces.iter().filter_map(Self::as_str));
                Some(text)
            }
            _ => self.as_int().map(|number| number.to_string()),
        }
    }

    /// Whether it is this constant text.
    pub fn is(&self, text: &str) -> bool {
        match self.shape {
            Shape::Text(pieces) => {
                let after = |rest, piece: &Self| str::strip_prefix(rest, &*piece.as_str()?);
                pieces.iter().try_fold(text, after) == Some("")
            }
            _ => self.as_str().is_some_and(|own| own == text),
        }
    }

    /// Its text, supposing that a variable with a default is unset, and whether that had to be supposed.
    pub fn likely_str(&self) -> Option<(Cow<'a, str>, bool)> {
        let is_choice = |piece: &Self| matches!(piece.shape, Shape::Choice(_));
        if !self.pieces().iter().any(is_choice) {
            return Some((self.as_str()?, self.taint.has(Taint::GUESSED)));
        }
        let likely = |piece: &Self| match piece.shape {
            Shape::Choice(all) => all.iter().rev().find_map(|it| it.value.as_str().filter(|text| !text.is_empty())),
            _ => piece.as_str(),
        };
        Some((self.pieces().iter().map(likely).collect::<Option<String>>()?.into(), true))
    }

    pub fn as_int(&self) -> Option<i64> {
        match &self.shape {
            Shape::Int(code) | Shape::Exit { code, .. } => Some(*code),
            Shape::Str(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The folder that holds this path.
    pub fn folder(&self, arena: &'a Arena, place: Place) -> Self {
        let folder_in = |path: &'a str| path.rsplit_once('/').map(|it| it.0);
        self.map(|path| {
            if let Some(text) = path.as_str() {
                let folder = folder_in(arena.alloc_cow(text).trim_end_matches('/'));
                return Self::string(folder.unwrap_or("."), path.taint, place);
            }
            // What is not known after the last slash is taken for one name.
            for (index, piece) in path.pieces().iter().enumerate().rev() {
                if let Shape::Str(text) = piece.shape
                    && let Some(end) = folder_in(text)
                {
                    let start = path.pieces()[..index].iter().copied();
                    return Self::concat(arena, start.chain([Self::string(end, path.taint, place)]), place);
                }
            }
            Self::unknown(path.taint, place)
        })
    }

    /// Applies `change` to each alternative.
    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self.shape {
            Shape::Choice(alternatives) => Self::map_choice(alternatives, &mut change, self.place),
            _ => change(self),
        }
    }

    fn map_choice(alternatives: &[Alternative<'a>], change: &mut dyn FnMut(&Self) -> Self, place: Place) -> Self {
        let mut changed = alternatives[0].side.arena.vec(alternatives.len());
        for alternative in alternatives {
            let value = change(&alternative.value);
            match value.shape {
                Shape::Choice(inner) => changed.extend_from_slice_copy(inner),
                _ => changed.push(Alternative { value, side: alternative.side }),
            }
        }
        // Choices inside choices would multiply.
        if changed.len() > alternatives.len().max(MAX_ITEMS) {
            return Self::any_of(&changed, place);
        }
        Self::choice(changed.into_bump_slice(), place)
    }

    pub fn choice(alternatives: &'a [Alternative<'a>], place: Place) -> Self {
        match alternatives {
            [] => Self::unknown(Taint::NONE, place),
            [only] => only.value,
            _ => Self::of(Shape::Choice(alternatives), place),
        }
    }

    /// One unknown value that stands for all of `alternatives`.
    pub fn any_of(alternatives: &[Alternative], place: Place) -> Self {
        let mut taint = Taint::OPAQUE;
        for Alternative { value, side } in alternatives {
            taint |= value.taint | side.cause.taint;
            let is_failure = value.as_int().is_some_and(|code| code != 0);
            if is_failure || matches!(value.shape, Shape::Object(_) | Shape::Json(_)) {
                taint |= Taint::WIDENED;
            }
        }
        Self::unknown(taint.without(Taint::VERBATIM), place)
    }

    /// Each thing that it can be.
    pub fn alternatives(&self) -> impl Iterator<Item = (&Self, Option<&'a Side<'a>>)> {
        let choice = if let Shape::Choice(alternatives) = self.shape { alternatives } else { &[] };
        (0..choice.len().max(1))
            .map(move |index| choice.get(index).map_or((self, None), |it| (&it.value, Some(it.side))))
    }

    /// Whether two sides of a fork have left the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_place = self.place == other.place;
        self.taint == other.taint
            && match (self.shape, other.shape) {
                (Shape::Unknown, Shape::Unknown) | (Shape::Status, Shape::Status) => is_same_place,
                (Shape::Absent, Shape::Absent) | (Shape::Null, Shape::Null) => true,
                (Shape::Bool(a), Shape::Bool(b)) => a == b && is_same_place,
                (Shape::Int(a), Shape::Int(b)) => a == b && is_same_place,
                (Shape::Str(a), Shape::Str(b)) | (Shape::Library(a), Shape::Library(b)) => is_same_place && a == b,
                (Shape::Text(a), Shape::Text(b))
                | (Shape::List(a), Shape::List(b))
                | (Shape::Arguments(a), Shape::Arguments(b)) => {
                    if a.is_empty() {
                        b.is_empty() && is_same_place
                    } else {
                        std::ptr::eq(a, b)
                    }
                }
                (Shape::Input(a), Shape::Input(b)) => a == b,
                (Shape::Object(a), Shape::Object(b)) => std::ptr::eq(a, b),
                (Shape::Json(a), Shape::Json(b)) => std::ptr::eq(a, b),
                (Shape::Answer { is_negated: a, .. }, Shape::Answer { is_negated: b, .. }) => a == b && is_same_place,
                (Shape::Exit { index: a, .. }, Shape::Exit { index: b, .. }) => a == b,
                (Shape::Function(a), Shape::Function(b)) => std::ptr::eq(a, b),
                (Shape::Module(a), Shape::Module(b)) => a == b,
                (Shape::Choice(a), Shape::Choice(b)) => std::ptr::eq(a, b),
                _ => false,
            }
    }
}

pub fn taint_of(values: &[Abstract]) -> Taint {
    values.iter().fold(Taint::NONE, |taint, value| taint | value.taint)
}
