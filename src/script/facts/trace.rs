//! Writes, exits and endings, each with the points that may have been passed on the way to it.

use super::cause::Cause;
use super::output::Content;
use super::points::{Point, PointSet};
use super::taint::Taint;
use crate::script::source::{Language, Place};

#[derive(Debug)]
pub struct Ending {
    pub status: Status,
    /// The index in [`Facts::exits`] of the `exit` that set the status.
    pub(in crate::script) exit: Option<usize>,
    pub cause: Cause,
    pub(in crate::script) passed: PointSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Code(i64),
    /// That of a test or a linter, at this place.
    OfCheck(Place),
    /// 0 or 1, from matching the event against a pattern at this place.
    OfMatch(Place),
    /// 0 or 1, from another condition or an everyday program.
    Ordinary,
    Unknown,
}

#[derive(Debug)]
pub struct Exit {
    pub code: i64,
    /// The statement or call.
    pub place: Place,
    /// Where the number is written, if it is.
    pub code_place: Option<Place>,
    pub cause: Cause,
    /// Whether it ends a program that the hook runs only for what it prints.
    pub is_in_helper: bool,
    pub(in crate::script) point: Point,
    /// The side of an earlier fork on which the status has this value.
    pub(in crate::script) side: Option<Point>,
    pub(in crate::script) passed: PointSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Output that reaches Claude Code.
#[derive(Debug)]
pub struct Write {
    pub stream: Stream,
    pub content: Content,
    pub taint: Taint,
    /// That of the code at `place`.
    pub language: Language,
    pub place: Place,
    pub cause: Cause,
    pub(in crate::script) point: Point,
    /// The side of an earlier fork on which the value written has this content.
    pub(in crate::script) side: Option<Point>,
    pub(in crate::script) passed: PointSet,
}

impl Ending {
    pub fn follows(&self, exit: &Exit) -> bool {
        self.passed.contains(exit.point) && exit.side.is_none_or(|side| self.passed.contains(side))
    }
}

impl Write {
    pub(super) fn is_among(&self, passed: &PointSet) -> bool {
        passed.contains(self.point) && self.side.is_none_or(|side| passed.contains(side))
    }

    pub(super) fn leads_to(&self, exit: &Exit) -> bool {
        self.point >= exit.cause.since && self.is_among(&exit.passed)
    }

    /// Whether one run can make both writes.
    pub fn can_accompany(&self, other: &Self) -> bool {
        self.is_among(&other.passed) || other.is_among(&self.passed)
    }

    /// Whether this write comes after `other` on some path.
    pub fn follows(&self, other: &Self) -> bool {
        other.is_among(&self.passed)
    }
}
