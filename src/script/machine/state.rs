//! What is known at one point of a run, and the joining of paths that meet again.
//!
//! There is one state, not one for each path, which keeps the work linear. Paths stay apart inside the values:
//! a variable that differs becomes a choice whose alternatives remember what they rule out.

use smallvec::SmallVec;

use super::map::{Key, Map};
use super::object::{Draft, Object};
use super::value::{Alternative, Kind, MAX_ITEMS, Side, Value};
use crate::arena::Arena;
use crate::script::marks::{Mark, Marks};
use crate::script::{Cause, Place};

pub type ScopeId = usize;
pub type Variables<'a> = Map<'a, Value<'a>>;
/// A way through some code, with the result that it gives.
pub type Path<'a> = (State<'a>, Value<'a>);

#[derive(Clone, Default)]
pub struct State<'a> {
    /// False after an exit, a return or the like, until another path joins.
    pub is_live: bool,
    pub scopes: &'a [(ScopeId, Variables<'a>)],
    /// The marks that some path to here has passed.
    pub passed: Marks,
    pub cause: Cause,
    /// What the innermost pipe or substitution has received.
    pub captured: Value<'a>,
    /// Where stdin was read to its end, if that happened on every path.
    pub drained: Option<Place>,
}

impl<'a> State<'a> {
    pub fn scope(&self, id: ScopeId) -> Option<Variables<'a>> {
        self.scopes.iter().rev().find(|scope| scope.0 == id).map(|scope| scope.1)
    }

    /// Drops the alternatives that the conditions passed since have ruled out.
    #[inline]
    pub fn narrow(&self, value: &Value<'a>) -> Value<'a> {
        let is_possible = |alternative: &&Alternative| self.passed.contains(alternative.side.mark);
        match value.kind {
            Kind::Choice(all) if !all.iter().all(|it| is_possible(&it)) => {
                Value::choice(all[0].side.arena.collect(all.iter().filter(is_possible).copied()), value.place)
            }
            _ => *value,
        }
    }

    /// Joins two or more live paths. `first` and the marks after it name their sides.
    pub fn join(paths: &mut [Path<'a>], first: Mark, arena: &'a Arena) -> Path<'a> {
        let mut passed = Marks::default();
        for (index, (state, _)) in paths.iter_mut().enumerate() {
            state.passed.insert(Mark(first.0 + index as u32));
            passed.add(state.passed.bits());
        }
        let side = |(index, (state, _)): (usize, &Path)| {
            let mut excluded = passed.clone();
            excluded.remove(state.passed.bits());
            let excluded = arena.alloc_copy(excluded.bits());
            Side { mark: Mark(first.0 + index as u32), cause: state.cause, excluded, arena }
        };
        let join = Join { sides: arena.alloc_slice(paths.iter().enumerate().map(side)), paths, arena };
        let state = Self {
            is_live: true,
            scopes: join.scopes(),
            cause: paths[0].0.cause,
            captured: join.values(|index| &paths[index].0.captured),
            drained: paths[0].0.drained.filter(|_| paths.iter().all(|path| path.0.drained.is_some())),
            passed,
        };
        (state, join.values(|index| &paths[index].1))
    }
}

struct Join<'a, 'p> {
    paths: &'p [Path<'a>],
    sides: &'a [Side<'a>],
    arena: &'a Arena,
}

impl<'a: 'p, 'p> Join<'a, 'p> {
    fn scopes(&self) -> &'a [(ScopeId, Variables<'a>)] {
        let first = self.paths[0].0.scopes;
        if self.paths.iter().all(|path| std::ptr::eq(path.0.scopes, first)) {
            return first;
        }
        let mut joined = self.arena.vec::<(ScopeId, Variables)>(first.len());
        for &(id, variables) in self.paths.iter().flat_map(|path| path.0.scopes) {
            if joined.iter().all(|scope| scope.0 != id) {
                joined.push((id, self.scope(id, variables)));
            }
        }
        joined.into_bump_slice()
    }

    fn scope(&self, id: ScopeId, first: Variables<'a>) -> Variables<'a> {
        let version = |index: usize| self.paths[index].0.scope(id).unwrap_or(first);
        let mut differing = SmallVec::<[Key; 8]>::new();
        // What differs between any two differs between two neighbours, and those have the most in common.
        (1..self.paths.len())
            .for_each(|index| version(index - 1).compare(version(index), &mut |it| differing.push(it)));
        differing.sort_unstable();
        differing.dedup();
        let unset = Value::default();
        differing.into_iter().fold(first, |joined, key| {
            let value = self.values(|index| version(index).get(key).unwrap_or(&unset));
            joined.with(key, value, self.arena)
        })
    }

    #[inline]
    fn values<'v>(&self, on_side: impl Fn(usize) -> &'v Value<'a>) -> Value<'a>
    where
        'a: 'v,
    {
        let first = on_side(0);
        if (1..self.sides.len()).all(|index| on_side(index).is_same(first)) {
            return *first;
        }
        self.different_values(&(0..self.sides.len()).map(on_side).collect::<SmallVec<[_; 8]>>())
    }

    fn different_values(&self, values: &[&Value<'a>]) -> Value<'a> {
        let place = values[0].place;
        if values.iter().all(|value| matches!(value.kind, Kind::Object(_)) && value.place == place) {
            return self.objects(values);
        }
        // An empty stand-in for an event that could not be read changes nothing about what is done with the event.
        let is_blank = |value: &&Value| match value.kind {
            Kind::Object(object) => object.members.is_empty(),
            Kind::Str(text) => text.is_empty() || text == "{}",
            Kind::Unknown => value.place.is_empty(),
            kind => matches!(kind, Kind::Null | Kind::Absent | Kind::Input(None)),
        };
        if let Some(event) = values.iter().find(|value| matches!(value.kind, Kind::Input(None)))
            && values.iter().all(is_blank)
        {
            return **event;
        }
        // Each with what it rules out, where that is not what its side says.
        let mut found = SmallVec::<[(&Value, &Side, Option<Marks>); 8]>::new();
        for ((&value, side), (state, _)) in values.iter().zip(self.sides).zip(self.paths) {
            let Kind::Choice(earlier) = value.kind else {
                found.push((value, side, None));
                continue;
            };
            for alternative in earlier.iter().filter(|it| state.passed.contains(it.side.mark)) {
                let mut excluded = Marks::of(alternative.side.excluded);
                excluded.add(side.excluded);
                let twin =
                    found.iter().position(|it| it.1.mark == alternative.side.mark && it.0.is_same(&alternative.value));
                if let Some((_, side, changed)) = twin.map(|twin| found.remove(twin)) {
                    excluded.retain(changed.as_ref().map_or(side.excluded, Marks::bits));
                }
                found.push((&alternative.value, alternative.side, Some(excluded)));
            }
        }
        if found.len() > MAX_ITEMS {
            return Value::any_of(found.iter().map(|it| it.0.taint | it.1.cause.taint), place);
        }
        let alternatives = found.iter().map(|&(value, side, ref changed)| {
            let with =
                |excluded: &Marks| self.arena.alloc(Side { excluded: self.arena.alloc_copy(excluded.bits()), ..*side });
            Alternative { value: *value, side: changed.as_ref().map_or(side, with) }
        });
        Value::choice(self.arena.alloc_slice(alternatives), place)
    }

    /// Versions of one object are joined member by member, or each optional member would double their number.
    fn objects(&self, values: &[&Value<'a>]) -> Value<'a> {
        let versions: Vec<&Object> =
            values.iter().filter_map(|value| if let Kind::Object(it) = value.kind { Some(it) } else { None }).collect();
        let mut joined = Draft::new(self.arena);
        joined.is_open = versions.iter().any(|version| version.is_open);
        for member in versions.iter().flat_map(|version| version.members) {
            if !joined.has(member.key) {
                let absent = Value::of(Kind::Absent, member.place);
                let value = self.values(|index| versions[index].get(member.key).unwrap_or(&absent));
                joined.set(member.key, member.place, value);
            }
        }
        joined.finish(values[0].place)
    }
}
