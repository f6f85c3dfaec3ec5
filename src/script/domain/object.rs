//! Dictionaries, objects and instances.

use super::value::{Abstract, MAX_ITEMS, Member, Object, Shape};
use crate::arena::{Arena, ArenaVec};
use crate::script::facts::Taint;
use crate::script::source::Place;

/// An object in the making.
pub struct ObjectBuilder<'a> {
    arena: &'a Arena,
    members: ArenaVec<'a, Member<'a>>,
    pub is_open: bool,
}

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Abstract<'a>> {
        self.members.iter().find(|member| member.key == key).map(|member| &member.value)
    }

    /// A copy that can be changed.
    pub fn to_builder(self, arena: &'a Arena) -> ObjectBuilder<'a> {
        let mut members = arena.vec(self.members.len() + 2);
        members.extend_from_slice_copy(self.members);
        ObjectBuilder { arena, members, is_open: self.is_open }
    }
}

impl Member<'_> {
    /// A member that only one side of a fork has set is absent on the other.
    pub fn is_on_every_path(&self) -> bool {
        let Shape::Choice(alternatives) = self.value.shape else { return true };
        !alternatives.iter().any(|it| matches!(it.value.shape, Shape::Absent))
    }
}

impl<'a> ObjectBuilder<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Object::default().to_builder(arena)
    }

    pub fn has(&self, key: &str) -> bool {
        self.members.iter().any(|member| member.key == key)
    }

    pub fn set(&mut self, key: &'a str, place: Place, value: Abstract<'a>) {
        let (member, is_full) = (Member { key, place, value }, self.members.len() >= MAX_ITEMS);
        match self.members.iter_mut().find(|old| old.key == key) {
            Some(old) => *old = member,
            None if is_full => self.is_open = true,
            None => self.members.push(member),
        }
    }

    /// Adds the members of `other`, as a spread or `update` does.
    pub fn merge(&mut self, other: &Abstract<'a>) {
        match other.shape {
            Shape::Object(other) => {
                for member in other.members {
                    self.set(member.key, member.place, member.value);
                }
                self.is_open |= other.is_open;
            }
            _ => self.set_unknown_members(other.taint),
        }
    }

    /// Notes that members whose names are not known are set, to values from `origins`.
    pub fn set_unknown_members(&mut self, origins: Taint) {
        self.is_open = true;
        // A user's configuration is laid over defaults. An address or a path remains the best guess.
        if origins.has(Taint::FILE | Taint::ENVIRONMENT | Taint::DOWNLOAD | Taint::FOREIGN) {
            for Member { value, .. } in &mut self.members {
                let is_word = matches!(value.shape, Shape::Str(text) if !text.contains('/'));
                if is_word || matches!(value.shape, Shape::Bool(_) | Shape::Int(_) | Shape::Null) {
                    *value = Abstract::unknown(value.taint | origins, value.place).derived(value.place);
                }
            }
        }
    }

    pub fn finish(self, place: Place) -> Abstract<'a> {
        let object = Object { members: self.members.into_bump_slice(), is_open: self.is_open };
        Abstract::of(Shape::Object(self.arena.alloc(object)), place)
    }
}
