//! Truth and comparison of abstract values.

use super::value::{Abstract, Member, Shape, taint_of};
use crate::script::facts::{Question, Taint};
use crate::script::source::Place;

pub enum Truth {
    Known(bool),
    Depends { question: Question, is_negated: bool },
}

impl<'a> Abstract<'a> {
    /// Its truth as Python and JavaScript see it.
    pub fn truth(&self) -> Truth {
        let depends = |question| Truth::Depends { question, is_negated: false };
        match &self.shape {
            Shape::Absent | Shape::Null => Truth::Known(false),
            Shape::Bool(truth) => Truth::Known(*truth),
            Shape::Int(code) | Shape::Exit { code, .. } => Truth::Known(*code != 0),
            Shape::Str(text) => Truth::Known(!text.is_empty()),
            Shape::Text(pieces) if pieces.iter().any(|piece| matches!(piece.shape, Shape::Str(_))) => {
                Truth::Known(true)
            }
            Shape::List(items) if !items.is_empty() => Truth::Known(true),
            Shape::Object(object) if object.members.iter().any(Member::is_on_every_path) => Truth::Known(true),
            Shape::Arguments(items) => Truth::Known(!items.is_empty()),
            Shape::Json(_) | Shape::Function(_) | Shape::Module(_) => Truth::Known(true),
            Shape::Input(_) | Shape::Library(_) => depends(Question::Exists),
            Shape::Answer { question, is_negated } => Truth::Depends { question: *question, is_negated: *is_negated },
            Shape::Status => Truth::Depends { question: Question::Succeeds, is_negated: true },
            _ if self.taint.has(Taint::VERBATIM) => depends(Question::Exists),
            _ => depends(Question::Found),
        }
    }

    fn with_truth(&self, truth: Truth, is_inverted: bool) -> Self {
        let shape = match truth {
            Truth::Known(truth) => Shape::Bool(truth != is_inverted),
            Truth::Depends { question, is_negated } => {
                Shape::Answer { question, is_negated: is_negated != is_inverted }
            }
        };
        Self::new(shape, self.taint, self.place)
    }

    pub fn truthy(&self) -> Self {
        self.map(|value| value.with_truth(value.truth(), false))
    }

    pub fn not(&self) -> Self {
        self.map(|value| value.with_truth(value.truth(), true))
    }

    /// Whether this exit status means success.
    pub fn succeeded(&self) -> Self {
        self.map(|status| match (&status.shape, status.as_int()) {
            (Shape::Answer { .. } | Shape::Bool(_), _) => *status,
            (_, Some(code)) => Self::new(Shape::Bool(code == 0), status.taint, status.place),
            _ => Self::answer(Question::Succeeds, status.taint, status.place),
        })
    }

    pub fn equals(&self, other: &Self, place: Place) -> Self {
        let is_simple =
            |value: &Self| matches!(value.shape, Shape::Str(_) | Shape::Int(_) | Shape::Null | Shape::Absent);
        if is_simple(self) && !is_simple(other) {
            return other.equals(self, place);
        }
        self.map(|value| value.equals_one(other, place))
    }

    fn equals_one(&self, other: &Self, place: Place) -> Self {
        let taint = self.taint | other.taint;
        let known = |truth| Self::new(Shape::Bool(truth), taint, place);
        let is_nothing = |value: &Self| matches!(value.shape, Shape::Null) || value.is_empty();
        if let (Some(left), Some(right)) = (self.as_str(), other.as_str()) {
            return known(left == right);
        }
        match (&self.shape, &other.shape) {
            (Shape::Bool(left), Shape::Bool(right)) => known(left == right),
            // `typeof value === "string"`
            (Shape::Answer { question: Question::Exists, .. }, Shape::Str(name)) if name.len() > 1 => {
                self.with_truth(self.truth(), *name == "undefined")
            }
            (Shape::Bool(_) | Shape::Int(_), Shape::Null | Shape::Absent) => known(false),
            (Shape::Status | Shape::Answer { .. } | Shape::Bool(_), _) if let Some(code) = other.as_int() => {
                // Any other status than 0 is one failure among several, so its absence proves nothing.
                if code == 0 { self.succeeded() } else { self.succeeded().not() }
            }
            (Shape::Answer { .. }, Shape::Bool(truth)) => self.with_truth(self.truth(), !truth),
            _ if is_nothing(other) || other.is("null") => self.not(),
            (Shape::Null | Shape::Absent, Shape::Str(_) | Shape::Int(_) | Shape::Bool(_)) => known(false),
            (Shape::Unknown, _) if other.as_int() == Some(0) => self.not(),
            _ => Self::answer(Question::Matches, taint, place),
        }
    }

    /// Whether this number is greater than `other`.
    pub fn exceeds(&self, other: &Self, place: Place) -> Self {
        self.map(|value| match (value.as_int(), other.as_int()) {
            (Some(left), Some(right)) => Self::new(Shape::Bool(left > right), value.taint | other.taint, place),
            (None, Some(0)) if matches!(value.shape, Shape::Answer { .. }) => value.not(),
            (None, Some(0)) => value.truthy(),
            (Some(1), None) => other.not(),
            (Some(0), None) if matches!(other.shape, Shape::Answer { .. }) => other.not(),
            _ => Self::answer(Question::Matches, value.taint | other.taint, place),
        })
    }

    /// Whether it equals one of `candidates`.
    pub fn is_among(&self, candidates: &[Self], place: Place) -> Self {
        let answers = || candidates.iter().map(|candidate| self.equals(candidate, place));
        let is_found = answers().any(|answer| answer.is_certainly(true));
        if is_found || answers().all(|answer| answer.is_certainly(false)) {
            return Self::new(Shape::Bool(is_found), self.taint, place);
        }
        Self::answer(Question::Matches, self.taint | taint_of(candidates), place)
    }

    pub fn is_certainly(&self, truth: bool) -> bool {
        matches!(self.truth(), Truth::Known(known) if known == truth)
    }
}
