//! Variables and arguments.

use super::machine::Machine;
use crate::script::domain::{Abstract, Key, Map, ScopeId, Shape, Variables};
use crate::script::facts::variables::field_meant_by;
use crate::script::facts::{EffectKind, Taint};
use crate::script::source::Place;
use crate::text::with_slashes;

impl<'a> Machine<'a, '_> {
    pub fn open_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        let (id, open) = (self.scope_parents.len(), self.state.scopes);
        self.scope_parents.push(parent);
        let scope = |index| open.get(index).copied().unwrap_or((id, Map::default()));
        self.state.scopes = self.arena.alloc_slice((0..open.len() + 1).map(scope));
        id
    }

    /// Forgets a scope on this path and on those that have jumped since there were `jumps`.
    pub fn close_scope(&mut self, id: ScopeId, jumps: usize) {
        for state in self.jumps[jumps..].iter_mut().map(|jump| &mut jump.state).chain([&mut self.state]) {
            state.scopes = match state.scopes {
                [others @ .., last] if last.0 == id => others,
                all if state.scope(id).is_some() => self.arena.collect(all.iter().copied().filter(|it| it.0 != id)),
                all => all,
            };
        }
    }

    /// The scopes at and above `from`.
    fn outward(&self, from: ScopeId) -> impl Iterator<Item = (ScopeId, Variables<'a>)> {
        let ids = std::iter::successors(Some(from), |&scope| self.scope_parents[scope]);
        ids.filter_map(|id| Some((id, self.state.scope(id)?)))
    }

    /// The scope at or above `from` that has the variable.
    pub fn scope_of(&self, name: &str, from: ScopeId) -> Option<ScopeId> {
        let key = Key::of(name);
        self.outward(from).find_map(|(id, variables)| variables.get(key).map(|_| id))
    }

    pub fn variable(&self, name: &str, from: ScopeId) -> Option<Abstract<'a>> {
        let key = Key::of(name);
        self.outward(from).find_map(|(_, variables)| variables.get(key)).map(|value| self.state.narrow(value))
    }

    pub fn define(&mut self, scope: ScopeId, name: &'a str, value: Abstract<'a>) {
        let scopes = self.arena.alloc_copy(self.state.scopes);
        if let Some((_, variables)) = scopes.iter_mut().rfind(|(id, _)| *id == scope) {
            *variables = variables.with(Key::of(name), value, self.arena);
        }
        self.state.scopes = scopes;
    }

    /// A variable that the hook has not set itself.
    pub fn inherited_variable(&mut self, name: &str, place: Place) -> Abstract<'a> {
        let folder = |path: Option<&'a std::path::Path>, taint| match path {
            Some(path) => Abstract::string(self.arena.alloc_str(&with_slashes(path)), taint, place),
            None => Abstract::unknown(taint, place),
        };
        match name {
            "CLAUDE_PROJECT_DIR" => return folder(Some(self.roots.project), Taint::ANCHORED),
            "CLAUDE_PLUGIN_ROOT" => return folder(self.roots.plugin, Taint::ANCHORED),
            "CLAUDE_PLUGIN_DATA" => return folder(None, Taint::ANCHORED),
            "HOME" => return folder(Some(self.roots.home), Taint::HOME),
            "PWD" => return Abstract::string(".", Taint::NONE, place),
            "$" | "BASHPID" => return Abstract::unknown(Taint::PROCESS_ID, place),
            "PPID" | "CLAUDE_CODE_SESSION_ID" => return Abstract::unknown(Taint::SESSION, place),
            _ if self.process.has_unknown_variables => {
                self.record_effect(EffectKind::ReadsVariable, Some(name), Taint::GUESSED, place);
                return Abstract::unknown(Taint::NONE, place);
            }
            _ => self.record_effect(EffectKind::ReadsVariable, Some(name), Taint::NONE, place),
        }
        // A stand-in counts as what it was meant to hold, so that the script's other faults are found as well.
        let meant = field_meant_by(name).map(|field| Taint::of_field(&field.split('.').collect::<Vec<_>>()));
        Abstract::unknown(
            meant.map_or(Taint::ENVIRONMENT, |taint| taint.without(Taint::VERBATIM | Taint::WHOLE)),
            place,
        )
    }

    pub fn environment_variable(&mut self, name: &str, place: Place) -> Abstract<'a> {
        self.variable(name, self.process.environment).unwrap_or_else(|| self.inherited_variable(name, place))
    }

    /// The argument at `index`, from 0.
    pub fn argument(&mut self, index: usize, place: Place) -> Abstract<'a> {
        match self.process.arguments.map(|arguments| arguments.get(index)) {
            None => Abstract::unknown(Taint::NONE, place),
            Some(Some(argument)) => self.state.narrow(argument),
            Some(None) if self.frame.has_own_arguments => Abstract::of(Shape::Absent, place),
            Some(None) => self.absent_argument(place),
        }
    }

    pub fn absent_argument(&mut self, place: Place) -> Abstract<'a> {
        self.facts.absent_arguments.push(place);
        Abstract::new(Shape::Absent, Taint::ARGUMENT, place)
    }
}
