//! What is known at one point of a run.

use super::frame::ScopeId;
use super::map::Map;
use super::value::{Abstract, Alternative, Shape};
use crate::script::facts::{Cause, PointSet};
use crate::script::source::Place;

pub type Variables<'a> = Map<'a, Abstract<'a>>;

/// Where one way through some code ends up, and the result that it gives.
#[derive(Default)]
pub struct Outcome<'a> {
    pub state: State<'a>,
    pub value: Abstract<'a>,
}

#[derive(Clone, Default)]
pub struct State<'a> {
    /// False after an exit, a return or the like, until another path joins.
    pub is_live: bool,
    pub scopes: &'a [(ScopeId, Variables<'a>)],
    /// The points that some path to here has passed.
    pub passed: PointSet,
    pub cause: Cause,
    /// What the innermost pipe or substitution has received.
    pub captured: Abstract<'a>,
    /// Where stdin was read to its end, if that happened on every path.
    pub drained: Option<Place>,
}

impl<'a> State<'a> {
    pub fn scope(&self, id: ScopeId) -> Option<Variables<'a>> {
        self.scopes.iter().rev().find(|scope| scope.0 == id).map(|scope| scope.1)
    }

    /// Drops the alternatives that the conditions passed since have ruled out.
    pub fn narrow(&self, value: &Abstract<'a>) -> Abstract<'a> {
        let is_possible = |alternative: &&Alternative| self.passed.contains(alternative.side.point);
        match value.shape {
            Shape::Choice(all) if !all.iter().all(|it| is_possible(&it)) => {
                Abstract::choice(all[0].side.arena.collect(all.iter().filter(is_possible).copied()), value.place)
            }
            _ => *value,
        }
    }
}
