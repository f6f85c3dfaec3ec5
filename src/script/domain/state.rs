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

    /// Whether a variable of the scope that was empty or false in the `earlier` state has another value now.
    pub fn has_filled(&self, id: ScopeId, earlier: &Self) -> bool {
        let (old, new) = (earlier.scope(id).unwrap_or_default(), self.scope(id).unwrap_or_default());
        let is_unfilled = |value: &Abstract| {
            value.is_empty() || matches!(value.shape, Shape::Null | Shape::Bool(false) | Shape::List([]))
        };
        let mut is_found = false;
        old.compare(new, &mut |key| {
            is_found |= old.get(key).zip(new.get(key)).is_some_and(|(old, new)| is_unfilled(old) && !old.is_same(new))
        });
        is_found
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
