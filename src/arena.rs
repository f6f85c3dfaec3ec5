//! Memory for syntax trees and abstract values: taken by moving a pointer, and given back all at once.

use std::borrow::Cow;

use bumpalo::Bump;

/// Nothing in it is ever dropped, so what it holds must own no other memory.
#[derive(Debug, Default)]
pub struct Arena(Bump);

/// A slice in the making.
pub type Growing<'a, T> = bumpalo::collections::Vec<'a, T>;

impl Arena {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Bump::with_capacity(bytes))
    }

    #[inline(always)]
    pub fn one<T>(&self, item: T) -> &T {
        const { assert!(!std::mem::needs_drop::<T>()) };
        self.0.alloc(item)
    }

    /// The items of an iterator that knows their number. It may use the arena too.
    #[inline(always)]
    pub fn each<T>(&self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> &mut [T] {
        const { assert!(!std::mem::needs_drop::<T>()) };
        self.0.alloc_slice_fill_iter(items)
    }

    #[inline]
    pub fn all<T>(&self, items: impl IntoIterator<Item = T>) -> &[T] {
        let items = items.into_iter();
        let mut all = self.growing(items.size_hint().0);
        items.for_each(|item| all.push(item));
        all.into_bump_slice()
    }

    #[inline(always)]
    pub fn growing<T>(&self, capacity: usize) -> Growing<'_, T> {
        const { assert!(!std::mem::needs_drop::<T>()) };
        Growing::with_capacity_in(capacity, &self.0)
    }

    #[inline]
    pub fn copy<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.0.alloc_slice_copy(items)
    }

    #[inline]
    pub fn text(&self, text: &str) -> &str {
        self.0.alloc_str(text)
    }

    /// Copies only a text that is not borrowed.
    #[inline]
    pub fn keep<'a>(&'a self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.text(&text),
        }
    }

    pub fn concat<'t>(&self, texts: impl IntoIterator<Item = &'t str, IntoIter: Clone>) -> &str {
        let texts = texts.into_iter();
        let mut all = bumpalo::collections::String::with_capacity_in(texts.clone().map(str::len).sum(), &self.0);
        texts.for_each(|text| all.push_str(text));
        all.into_bump_str()
    }

    /// What it has taken from the system.
    pub fn bytes(&self) -> usize {
        self.0.allocated_bytes()
    }

    /// Forgets all that it holds, and keeps its largest block for what comes next.
    pub fn clear(&mut self) {
        self.0.reset();
    }
}
