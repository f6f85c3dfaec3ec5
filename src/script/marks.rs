//! Numbered points of a run, and sets of them.

/// A write, an exit or one side of a fork. Marks are numbered in the order in which they are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) u32);

#[derive(Clone, Debug, Default)]
pub struct Marks(Vec<u64>);

impl Marks {
    pub fn contains(&self, mark: Mark) -> bool {
        self.0.get(mark.0 as usize / 64).is_some_and(|word| word >> (mark.0 % 64) & 1 == 1)
    }

    pub fn insert(&mut self, mark: Mark) {
        let index = mark.0 as usize / 64;
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] |= 1 << (mark.0 % 64);
    }

    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn retain(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }
}
