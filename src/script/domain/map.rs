//! A map from names that is never changed, so that each path of a run can keep its own for nothing.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::arena::Arena;

/// A tree in which two bits of a name's hash pick the branch at each level. A new version shares all nodes
/// with the old one but those on the way to the change.
pub struct Map<'a, T>(Option<&'a Node<'a, T>>);

struct Node<'a, T> {
    entry: &'a (Key<'a>, T),
    branches: [Map<'a, T>; 4],
}

/// A name with its hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key<'a> {
    hash: u64,
    name: &'a str,
}

impl<'a> Key<'a> {
    pub fn of(name: &'a str) -> Self {
        Self { hash: FxBuildHasher.hash_one(name), name }
    }

    fn branch(self, level: u32) -> usize {
        self.hash.rotate_right(2 * level) as usize % 4
    }
}

impl<T> Clone for Map<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Map<'_, T> {}

impl<T> Default for Map<'_, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'a, T> Map<'a, T> {
    pub fn get(self, key: Key) -> Option<&'a T> {
        let (mut node, mut level) = (self.0?, 0);
        while node.entry.0 != key {
            node = node.branches[key.branch(level)].0?;
            level += 1;
        }
        Some(&node.entry.1)
    }

    pub fn with(self, key: Key<'a>, item: T, arena: &'a Arena) -> Self {
        self.with_entry(arena.alloc((key, item)), 0, arena)
    }

    fn with_entry(self, entry: &'a (Key<'a>, T), level: u32, arena: &'a Arena) -> Self {
        let mut branches = self.branches();
        let Some(other) = self.0.filter(|node| node.entry.0 != entry.0) else {
            return Self(Some(arena.alloc(Node { entry, branches })));
        };
        let branch = &mut branches[entry.0.branch(level)];
        *branch = branch.with_entry(entry, level + 1, arena);
        Self(Some(arena.alloc(Node { entry: other.entry, branches })))
    }

    fn branches(self) -> [Self; 4] {
        self.0.map(|node| node.branches).unwrap_or_default()
    }

    /// Whether the two are one version.
    pub fn is_same(self, other: Self) -> bool {
        self.0.map(std::ptr::from_ref) == other.0.map(std::ptr::from_ref)
    }

    /// Visits each key that may have different items in the two, some of them twice.
    pub fn compare(self, other: Self, visit: &mut impl FnMut(Key<'a>)) {
        if self.is_same(other) {
            return;
        }
        let entries = [self, other].map(|map| map.0.map(|node| node.entry));
        if entries[0].map(std::ptr::from_ref) != entries[1].map(std::ptr::from_ref) {
            for (key, _) in entries.into_iter().flatten() {
                visit(*key);
            }
        }
        for (own, other) in self.branches().into_iter().zip(other.branches()) {
            own.compare(other, visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_version_keeps_its_items_and_differs_only_by_the_changes() {
        let arena = Arena::default();
        let key = |number: usize| Key::of(arena.alloc_str(&number.to_string()));
        let old = (0..1000).fold(Map::default(), |map, number| map.with(key(number), number, &arena));
        let new = old.with(key(7), 0, &arena).with(key(1000), 1, &arena);
        assert!((0..1000).all(|number| old.get(key(number)) == Some(&number)));
        assert_eq!([7, 8, 1000].map(|number| new.get(key(number))), [Some(&0), Some(&8), Some(&1)]);
        assert_eq!(old.get(key(1000)), None);
        let mut differing = std::collections::BTreeSet::new();
        old.compare(new, &mut |key| _ = differing.insert(key.name));
        assert_eq!(Vec::from_iter(differing), ["1000", "7"]);
    }
}
