//! Truth and comparison of abstract values.

use super::value::{Kind, Value};
use crate::script::cause::Question;
use crate::script::{Place, Taint};

pub enum Truth {
    Known(bool),
    Depends { question: Question, is_negated: bool },
}

impl<'a> Value<'a> {
    /// Its truth as Python and JavaScript see it.
    pub fn truth(&self) -> Truth {
        let depends = |question| Truth::Depends { question, is_negated: false };
        match &self.kind {
            Kind::Absent | Kind::Null => Truth::Known(false),
            Kind::Bool(truth) => Truth::Known(*truth),
            Kind::Int(code) | Kind::Exit { code, .. } => Truth::Known(*code != 0),
            Kind::Str(text) => Truth::Known(!text.is_empty()),
            Kind::Text(pieces) if pieces.iter().any(|piece| matches!(piece.kind, Kind::Str(_))) => Truth::Known(true),
            Kind::List(items) if !items.is_empty() => Truth::Known(true),
            Kind::Object(object)
                if object.members.iter().any(|member| !matches!(member.value.kind, Kind::Choice(_))) =>
            {
                Truth::Known(true)
            }
            Kind::Arguments(items) => Truth::Known(!items.is_empty()),
            Kind::Json(_) | Kind::Function(_) | Kind::Module(_) => Truth::Known(true),
            Kind::Input(_) | Kind::Library(_) => depends(Question::Exists),
            Kind::Answer { question, is_negated } => Truth::Depends { question: *question, is_negated: *is_negated },
            Kind::Status => Truth::Depends { question: Question::Succeeds, is_negated: true },
            _ if self.taint.has(Taint::VERBATIM) => depends(Question::Exists),
            _ => depends(Question::Found),
        }
    }

    fn with_truth(&self, truth: Truth, is_inverted: bool) -> Self {
        let kind = match truth {
            Truth::Known(truth) => Kind::Bool(truth != is_inverted),
            Truth::Depends { question, is_negated } => Kind::Answer { question, is_negated: is_negated != is_inverted },
        };
        Self::new(kind, self.taint, self.place)
    }

    pub fn truthy(&self) -> Self {
        self.map(|value| value.with_truth(value.truth(), false))
    }

    pub fn not(&self) -> Self {
        self.map(|value| value.with_truth(value.truth(), true))
    }

    /// Whether this exit status means success.
    pub fn succeeded(&self) -> Self {
        self.map(|status| match (&status.kind, status.as_int()) {
            (Kind::Answer { .. } | Kind::Bool(_), _) => *status,
            (_, Some(code)) => Self::new(Kind::Bool(code == 0), status.taint, status.place),
            _ => Self::answer(Question::Succeeds, status.taint, status.place),
        })
    }

    pub fn equals(&self, other: &Self, place: Place) -> Self {
        let is_simple = |value: &Self| matches!(value.kind, Kind::Str(_) | Kind::Int(_) | Kind::Null | Kind::Absent);
        if is_simple(self) && !is_simple(other) {
            return other.equals(self, place);
        }
        self.map(|value| value.equals_one(other, place))
    }

    fn equals_one(&self, other: &Self, place: Place) -> Self {
        let taint = self.taint | other.taint;
        let known = |truth| Self::new(Kind::Bool(truth), taint, place);
        let is_nothing = |value: &Self| matches!(value.kind, Kind::Null) || value.is_empty();
        if let (Some(left), Some(right)) = (self.as_str(), other.as_str()) {
            return known(left == right);
        }
        match (&self.kind, &other.kind) {
            (Kind::Bool(left), Kind::Bool(right)) => known(left == right),
            // `typeof value === "string"`
            (Kind::Answer { question: Question::Exists, .. }, Kind::Str(name)) if name.len() > 1 => {
                self.with_truth(self.truth(), *name == "undefined")
            }
            (Kind::Bool(_) | Kind::Int(_), Kind::Null | Kind::Absent) => known(false),
            (Kind::Status | Kind::Answer { .. } | Kind::Bool(_), _) if let Some(code) = other.as_int() => {
                // Any other status than 0 is one failure among several, so its absence proves nothing.
                if code == 0 { self.succeeded() } else { self.succeeded().not() }
            }
            (Kind::Answer { .. }, Kind::Bool(truth)) => self.with_truth(self.truth(), !truth),
            _ if is_nothing(other) || other.is("null") => self.not(),
            (Kind::Null | Kind::Absent, Kind::Str(_) | Kind::Int(_) | Kind::Bool(_)) => known(false),
            (Kind::Unknown, _) if other.as_int() == Some(0) => self.not(),
            _ => Self::answer(Question::Matches, taint, place),
        }
    }

    /// Whether this number is greater than `other`.
    pub fn exceeds(&self, other: &Self, place: Place) -> Self {
        self.map(|value| match (value.as_int(), other.as_int()) {
            (Some(left), Some(right)) => Self::new(Kind::Bool(left > right), value.taint | other.taint, place),
            (None, Some(0)) if matches!(value.kind, Kind::Answer { .. }) => value.not(),
            (None, Some(0)) => value.truthy(),
            (Some(1), None) => other.not(),
            (Some(0), None) if matches!(other.kind, Kind::Answer { .. }) => other.not(),
            _ => Self::answer(Question::Matches, value.taint | other.taint, place),
        })
    }
}
