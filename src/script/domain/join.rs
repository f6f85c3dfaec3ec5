//! Joining paths that meet again.
//!
//! There is one state, not one for each path, which keeps the work linear. Paths stay apart inside the values:
//! a variable that differs becomes a choice whose alternatives remember what they rule out.

use smallvec::SmallVec;

use super::frame::ScopeId;
use super::map::Key;
use super::object::ObjectBuilder;
use super::state::{Outcome, State, Variables};
use super::value::{Abstract, Alternative, MAX_ITEMS, Object, Shape, Side};
use crate::arena::Arena;
use crate::script::facts::{Point, PointSet};
use crate::script::source::Place;

/// A variable may be set to this many statuses, one after another. Each join copies them all.
const MAX_STATUSES: usize = 256;

/// Joins two or more live paths. `first` and the points after it name their sides.
pub fn join_paths<'a>(paths: &mut [Outcome<'a>], first: Point, arena: &'a Arena) -> Outcome<'a> {
    let mut passed = PointSet::default();
    for (index, path) in paths.iter_mut().enumerate() {
        path.state.passed.insert(Point(first.0 + index));
        passed.union_with(path.state.passed.blocks());
    }
    let side = |(index, path): (usize, &Outcome)| {
        let mut excluded = passed.clone();
        excluded.difference_with(path.state.passed.blocks());
        Side {
            point: Point(first.0 + index),
            cause: path.state.cause,
            excluded: arena.alloc_copy(excluded.blocks()),
            arena,
        }
    };
    let join = Join { sides: arena.alloc_slice(paths.iter().enumerate().map(side)), paths, arena };
    let state = State {
        is_live: true,
        scopes: join.scopes(),
        cause: paths[0].state.cause,
        captured: join.values(|index| &paths[index].state.captured),
        drained: paths[0].state.drained.filter(|_| paths.iter().all(|path| path.state.drained.is_some())),
        passed,
    };
    Outcome { state, value: join.values(|index| &paths[index].value) }
}

struct Join<'a, 'p> {
    paths: &'p [Outcome<'a>],
    sides: &'a [Side<'a>],
    arena: &'a Arena,
}

/// An alternative of the joined value.
struct Candidate<'a> {
    alternative: Alternative<'a>,
    /// The side of this join that it comes from.
    from: &'a Side<'a>,
    /// What it rules out, if that is no longer what its own side says.
    excluded: Option<PointSet>,
}

impl<'a: 'p, 'p> Join<'a, 'p> {
    fn scopes(&self) -> &'a [(ScopeId, Variables<'a>)] {
        let first = self.paths[0].state.scopes;
        if self.paths.iter().all(|path| std::ptr::eq(path.state.scopes, first)) {
            return first;
        }
        // The outer scopes, such as those of modules, are mostly as they were before the paths parted.
        let shared_with = |path: &Outcome<'a>| {
            let pairs = first.iter().zip(path.state.scopes);
            pairs.take_while(|(own, other)| own.0 == other.0 && own.1.is_same(other.1)).count()
        };
        let shared = self.paths[1..].iter().map(shared_with).min().unwrap_or_default();
        let mut joined = self.arena.vec::<(ScopeId, Variables)>(first.len());
        joined.extend_from_slice_copy(&first[..shared]);
        let inner_scopes = self.paths.iter().flat_map(|path| path.state.scopes.iter().enumerate().skip(shared));
        for (position, &(id, variables)) in inner_scopes {
            if joined[shared..].iter().any(|scope| scope.0 == id) {
                continue;
            }
            let version = |index: usize| match self.paths[index].state.scopes.get(position) {
                Some(&(there, version)) if there == id => version,
                _ => self.paths[index].state.scope(id).unwrap_or(variables),
            };
            joined.push((id, self.scope(version)));
        }
        joined.into_bump_slice()
    }

    /// Joins the `version` that each path has of one scope.
    fn scope(&self, version: impl Fn(usize) -> Variables<'a>) -> Variables<'a> {
        let mut differing = SmallVec::<[Key; 8]>::new();
        // What differs between any two differs between two neighbours, and those have the most in common.
        for index in 1..self.paths.len() {
            version(index - 1).compare(version(index), &mut |key| differing.push(key));
        }
        differing.sort_unstable();
        differing.dedup();
        let unset = Abstract::default();
        differing.into_iter().fold(version(0), |joined, key| {
            let value = self.values(|index| version(index).get(key).unwrap_or(&unset));
            joined.with(key, value, self.arena)
        })
    }

    fn values<'v>(&self, on_side: impl Fn(usize) -> &'v Abstract<'a>) -> Abstract<'a>
    where
        'a: 'v,
    {
        let first = on_side(0);
        if (1..self.sides.len()).all(|index| on_side(index).is_same(first)) {
            return *first;
        }
        self.different_values(&(0..self.sides.len()).map(on_side).collect::<SmallVec<[_; 8]>>())
    }

    fn different_values(&self, values: &[&Abstract<'a>]) -> Abstract<'a> {
        let place = values[0].place;
        if values.iter().all(|value| matches!(value.shape, Shape::Object(_)) && value.place == place) {
            return self.objects(values);
        }
        // An empty stand-in for an event that could not be read changes nothing about what is done with the event.
        let is_blank = |value: &&Abstract| match value.shape {
            Shape::Object(object) => object.members.is_empty(),
            Shape::Str(text) => text.is_empty() || text == "{}",
            Shape::Unknown => value.place.is_empty(),
            shape => matches!(shape, Shape::Null | Shape::Absent | Shape::Input(None)),
        };
        if let Some(event) = values.iter().find(|value| matches!(value.shape, Shape::Input(None)))
            && values.iter().all(is_blank)
        {
            return **event;
        }
        let candidates = self.candidates(values);
        if candidates.len() > MAX_ITEMS {
            return self.widen(candidates, place);
        }
        Abstract::choice(self.arena.alloc_slice(candidates.iter().map(|it| self.settle(it))), place)
    }

    fn candidates(&self, values: &[&Abstract<'a>]) -> Vec<Candidate<'a>> {
        let mut found = Vec::<Candidate>::with_capacity(values.iter().map(|it| it.alternatives().count()).sum());
        for ((&&value, from), path) in values.iter().zip(self.sides).zip(self.paths) {
            let Shape::Choice(earlier) = value.shape else {
                found.push(Candidate { alternative: Alternative { value, side: from }, from, excluded: None });
                continue;
            };
            for &alternative in earlier.iter().filter(|it| path.state.passed.contains(it.side.point)) {
                let mut excluded = PointSet::from_blocks(from.excluded);
                excluded.union_with(alternative.side.excluded);
                // An alternative that comes along several sides rules out only what all of them do.
                let is_twin = |it: &Candidate| {
                    it.alternative.side.point == alternative.side.point
                        && it.alternative.value.is_same(&alternative.value)
                };
                if let Some(index) = found.iter().position(is_twin) {
                    let twin = found.remove(index);
                    excluded.intersect_with(
                        twin.excluded.as_ref().map_or(twin.alternative.side.excluded, PointSet::blocks),
                    );
                }
                found.push(Candidate { alternative, from, excluded: Some(excluded) });
            }
        }
        found
    }

    fn settle(&self, candidate: &Candidate<'a>) -> Alternative<'a> {
        let Some(excluded) = &candidate.excluded else { return candidate.alternative };
        let side = Side { excluded: self.arena.alloc_copy(excluded.blocks()), ..*candidate.alternative.side };
        Alternative { side: self.arena.alloc(side), ..candidate.alternative }
    }

    /// Makes fewer of too many alternatives. Statuses are kept, since the rules judge each of them.
    fn widen(&self, candidates: Vec<Candidate<'a>>, place: Place) -> Abstract<'a> {
        let keeps_numbers = candidates.len() <= MAX_STATUSES.max(2 * self.sides.len());
        let (statuses, others): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| {
            let value = it.alternative.value;
            let is_written_number = matches!(value.shape, Shape::Int(_) | Shape::Str(_))
                && value.as_int().is_some()
                && !value.place.is_empty();
            matches!(value.shape, Shape::Exit { .. }) || keeps_numbers && is_written_number
        });
        let any_of =
            |all: &[Candidate]| Abstract::any_of(&all.iter().map(|it| it.alternative).collect::<Vec<_>>(), place);
        if statuses.is_empty() {
            return any_of(&others);
        }
        let mut kept = self.arena.vec(statuses.len());
        kept.extend(statuses.iter().map(|it| self.settle(it)));
        if others.len() <= MAX_ITEMS {
            kept.extend(others.iter().map(|it| self.settle(it)));
        } else {
            let by_side = others.chunk_by(|a, b| a.from.point == b.from.point);
            kept.extend(by_side.map(|same| Alternative { value: any_of(same), side: same[0].from }));
        }
        Abstract::choice(kept.into_bump_slice(), place)
    }

    /// Versions of one object are joined member by member, or each optional member would double their number.
    fn objects(&self, values: &[&Abstract<'a>]) -> Abstract<'a> {
        let versions: Vec<&Object> = values
            .iter()
            .filter_map(|value| if let Shape::Object(it) = value.shape { Some(it) } else { None })
            .collect();
        let mut joined = ObjectBuilder::new(self.arena);
        joined.is_open = versions.iter().any(|version| version.is_open);
        for member in versions.iter().flat_map(|version| version.members) {
            if !joined.has(member.key) {
                let absent = Abstract::of(Shape::Absent, member.place);
                let value = self.values(|index| versions[index].get(member.key).unwrap_or(&absent));
                joined.set(member.key, member.place, value);
            }
        }
        joined.finish(values[0].place)
    }
}
