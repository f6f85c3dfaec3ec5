//! What is known at one point of a run, and the joining of paths that meet again.
//!
//! There is one state, not one for each path, which keeps the work linear. Paths stay apart inside the values:
//! a variable that differs becomes a choice whose alternatives remember what they rule out.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::value::{Alternative, Kind, Member, Object, Side, Value};
use crate::script::marks::{Mark, Marks};
use crate::script::{Cause, Place};

pub type ScopeId = usize;
pub type Variables = FxHashMap<Arc<str>, Value>;

#[derive(Clone, Debug, Default)]
pub struct State {
    /// False after an exit, a return or the like, until another path joins.
    pub is_live: bool,
    pub scopes: Vec<(ScopeId, Rc<Variables>)>,
    /// The marks that some path to here has passed.
    pub passed: Marks,
    pub cause: Cause,
    /// What the innermost pipe or substitution has received.
    pub captured: Value,
    /// Where stdin was read to its end, if that happened on every path.
    pub drained: Option<Place>,
}

impl State {
    pub fn scope(&self, id: ScopeId) -> Option<&Rc<Variables>> {
        self.scopes.iter().rev().find(|scope| scope.0 == id).map(|scope| &scope.1)
    }

    /// Drops the alternatives that the conditions passed since have ruled out.
    pub fn narrow(&self, value: &Value) -> Value {
        let is_possible = |alternative: &&Alternative| self.passed.contains(alternative.side.mark);
        match &value.kind {
            Kind::Choice(alternatives) if !alternatives.iter().all(|it| is_possible(&it)) => {
                Value::choice(alternatives.iter().filter(is_possible).cloned().collect(), value.place)
            }
            _ => value.clone(),
        }
    }

    /// Joins two or more live paths, each with its result. `first` and the marks after it name their sides.
    pub fn join(mut paths: Vec<(Self, Value)>, first: Mark) -> (Self, Value) {
        let mut passed = Marks::default();
        for (index, (state, _)) in paths.iter_mut().enumerate() {
            state.passed.insert(Mark(first.0 + index as u32));
            passed.add(&state.passed);
        }
        let side = |(index, (state, _)): (usize, &(Self, Value))| {
            let mut excluded = passed.clone();
            excluded.remove(&state.passed);
            Rc::new(Side { mark: Mark(first.0 + index as u32), cause: state.cause, excluded })
        };
        let join = Join { sides: paths.iter().enumerate().map(side).collect(), paths: &paths };
        let state = Self {
            is_live: true,
            scopes: join.scopes(),
            cause: paths[0].0.cause,
            captured: join.values(&|index| &paths[index].0.captured),
            drained: paths[0].0.drained.filter(|_| paths.iter().all(|path| path.0.drained.is_some())),
            passed,
        };
        (state, join.values(&|index| &paths[index].1))
    }
}

struct Join<'a> {
    paths: &'a [(State, Value)],
    sides: Vec<Rc<Side>>,
}

impl Join<'_> {
    fn scopes(&self) -> Vec<(ScopeId, Rc<Variables>)> {
        let mut joined: Vec<(ScopeId, Rc<Variables>)> = Vec::with_capacity(self.paths[0].0.scopes.len());
        for (id, variables) in self.paths.iter().flat_map(|path| &path.0.scopes) {
            if joined.iter().all(|scope| scope.0 != *id) {
                joined.push((*id, self.scope(*id, variables)));
            }
        }
        joined
    }

    fn scope(&self, id: ScopeId, first: &Rc<Variables>) -> Rc<Variables> {
        let version = |index: usize| self.paths[index].0.scope(id).unwrap_or(first);
        let mut joined = first.clone();
        if (0..self.paths.len()).all(|index| Rc::ptr_eq(version(index), first)) {
            return joined;
        }
        let versions: Vec<_> = (0..self.paths.len()).map(version).collect();
        let mut differing: Vec<&Arc<str>> = Vec::new();
        for other in versions.iter().filter(|other| !Rc::ptr_eq(other, first)) {
            let changed = other.iter().filter(|(name, value)| !first.get(*name).is_some_and(|it| it.is_same(value)));
            differing.extend(changed.map(|(name, _)| name));
            differing.extend(first.keys().filter(|name| !other.contains_key(*name)));
        }
        differing.sort_unstable();
        differing.dedup();
        let unset = Value::default();
        for name in differing {
            let value = self.values(&|index| versions[index].get(name).unwrap_or(&unset));
            Rc::make_mut(&mut joined).insert(name.clone(), value);
        }
        joined
    }

    fn values<'v>(&self, on_side: &dyn Fn(usize) -> &'v Value) -> Value {
        let first = on_side(0);
        let all = || (0..self.sides.len()).map(on_side);
        if all().all(|value| value.is_same(first)) {
            return first.clone();
        }
        if all().all(|value| matches!(value.kind, Kind::Object(_)) && value.place == first.place) {
            return self.objects(&all().collect::<Vec<_>>());
        }
        // An empty stand-in for an event that could not be read changes nothing about what is done with the event.
        let is_blank = |value: &Value| match &value.kind {
            Kind::Object(object) => object.members.is_empty(),
            Kind::Str(text) => text.is_empty() || &**text == "{}",
            Kind::Unknown => value.place.is_empty(),
            kind => matches!(kind, Kind::Null | Kind::Absent | Kind::Input(None)),
        };
        if let Some(event) = all().find(|value| matches!(value.kind, Kind::Input(None)))
            && all().all(is_blank)
        {
            return event.clone();
        }
        let mut alternatives: Vec<Alternative> = Vec::with_capacity(self.sides.len());
        for ((value, side), (state, _)) in all().zip(&self.sides).zip(self.paths) {
            let Kind::Choice(earlier) = &value.kind else {
                alternatives.push(Alternative { value: value.clone(), side: side.clone() });
                continue;
            };
            for alternative in earlier.iter().filter(|it| state.passed.contains(it.side.mark)) {
                let mut excluded = alternative.side.excluded.clone();
                excluded.add(&side.excluded);
                let is_twin =
                    |it: &Alternative| it.side.mark == alternative.side.mark && it.value.is_same(&alternative.value);
                if let Some(twin) = alternatives.iter().position(is_twin) {
                    excluded.retain(&alternatives.remove(twin).side.excluded);
                }
                let side = Side { mark: alternative.side.mark, cause: alternative.side.cause, excluded };
                alternatives.push(Alternative { value: alternative.value.clone(), side: Rc::new(side) });
            }
        }
        Value::choice(alternatives, first.place)
    }

    /// Versions of one object are joined member by member, or each optional member would double their number.
    fn objects(&self, values: &[&Value]) -> Value {
        let versions: Vec<&Object> = values
            .iter()
            .filter_map(|value| if let Kind::Object(it) = &value.kind { Some(&**it) } else { None })
            .collect();
        let mut joined = Object { members: Vec::new(), is_open: versions.iter().any(|version| version.is_open) };
        for member in versions.iter().flat_map(|version| &version.members) {
            if joined.get(&member.key).is_none() {
                let absent = Value::of(Kind::Absent, member.place);
                let value = self.values(&|index| versions[index].get(&member.key).unwrap_or(&absent));
                joined.set(Member { key: member.key.clone(), place: member.place, value });
            }
        }
        Value::object(joined, values[0].place)
    }
}
