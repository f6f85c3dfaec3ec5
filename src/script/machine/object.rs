//! Dictionaries, objects and instances.

use super::value::{Kind, MAX_ITEMS, Value};
use crate::arena::{Arena, ArenaVec};
use crate::script::Place;

#[derive(Clone, Copy, Default)]
pub struct Object<'a> {
    pub members: &'a [Member<'a>],
    /// Whether it may have other members.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: &'a str,
    pub place: Place,
    pub value: Value<'a>,
}

/// An object in the making.
pub struct Draft<'a> {
    arena: &'a Arena,
    members: ArenaVec<'a, Member<'a>>,
    pub is_open: bool,
}

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        self.members.iter().find(|member| member.key == key).map(|member| &member.value)
    }

    /// A copy that can be changed.
    pub fn draft(&self, arena: &'a Arena) -> Draft<'a> {
        let mut members = arena.vec(self.members.len() + 2);
        members.extend_from_slice_copy(self.members);
        Draft { arena, members, is_open: self.is_open }
    }
}

impl<'a> Draft<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Object::default().draft(arena)
    }

    pub fn has(&self, key: &str) -> bool {
        self.members.iter().any(|member| member.key == key)
    }

    pub fn set(&mut self, key: &'a str, place: Place, value: Value<'a>) {
        let (member, is_full) = (Member { key, place, value }, self.members.len() >= MAX_ITEMS);
        match self.members.iter_mut().find(|old| old.key == key) {
            Some(old) => *old = member,
            None if is_full => self.is_open = true,
            None => self.members.push(member),
        }
    }

    /// Adds the members of `other`, as a spread or `update` does.
    pub fn merge(&mut self, other: &Value<'a>) {
        match other.kind {
            Kind::Object(other) => {
                other.members.iter().for_each(|member| self.set(member.key, member.place, member.value));
                self.is_open |= other.is_open;
            }
            _ => self.is_open = true,
        }
    }

    pub fn finish(self, place: Place) -> Value<'a> {
        let object = Object { members: self.members.into_bump_slice(), is_open: self.is_open };
        Value::of(Kind::Object(self.arena.alloc(object)), place)
    }
}
