//! Memory for syntax trees and abstract values: taken by moving a pointer, and given back all at once.

use std::borrow::Cow;

use bumpalo::Bump;

/// Nothing in it is ever dropped, so what it holds must own no other memory. The compiler checks that.
#[derive(Debug, Default)]
pub struct Arena(Bump);

/// A vector in an arena, which `into_bump_slice` turns into a slice that lives as long as the arena.
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;

impl Arena {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Bump::with_capacity(bytes))
    }

    pub fn alloc<T>(&self, item: T) -> &T {
        const { assert!(!std::mem::needs_drop::<T>()) };
        self.0.alloc(item)
    }

    /// The items of an iterator that knows their number. It may use the arena too.
    pub fn alloc_slice<T>(&self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> &mut [T] {
        const { assert!(!std::mem::needs_drop::<T>()) };
        self.0.alloc_slice_fill_iter(items)
    }

    /// The items of any iterator.
    pub fn collect<T>(&self, items: impl IntoIterator<Item = T>) -> &[T] {
        let mut collected = self.vec(0);
        collected.extend(items);
        collected.into_bump_slice()
    }

    pub fn vec<T>(&self, capacity: usize) -> ArenaVec<'_, T> {
        const { assert!(!std::mem::needs_drop::<T>()) };
        ArenaVec::with_capacity_in(capacity, &self.0)
    }

    pub fn alloc_copy<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.0.alloc_slice_copy(items)
    }

    pub fn alloc_str(&self, text: &str) -> &str {
        self.0.alloc_str(text)
    }

    /// Copies only a text that is not borrowed.
    pub fn alloc_cow<'a>(&'a self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.alloc_str(&text),
        }
    }

    pub fn concat<'t>(&self, texts: impl IntoIterator<Item = &'t str, IntoIter: Clone>) -> &str {
        let texts = texts.into_iter();
        let mut joined = bumpalo::collections::String::with_capacity_in(texts.clone().map(str::len).sum(), &self.0);
        joined.extend(texts);
        joined.into_bump_str()
    }

    /// What it has taken from the system.
    pub fn allocated_bytes(&self) -> usize {
        self.0.allocated_bytes()
    }
}
