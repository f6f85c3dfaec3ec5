//! Numbered points of a run, and sets of them.

use smallvec::SmallVec;

/// A write, an exit or one side of a fork. Marks are numbered in the order in which they are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) u32);

/// The first 128 marks, which are all that most hooks have, take no allocation.
#[derive(Debug)]
pub struct Marks(SmallVec<[u64; 2]>);

/// A set of marks that is only read.
pub type Bits = [u64];

impl Default for Marks {
    fn default() -> Self {
        Self(SmallVec::from_buf([0; 2]))
    }
}

impl Clone for Marks {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl Marks {
    #[inline]
    pub fn of(bits: &Bits) -> Self {
        Self(bits.try_into().map_or_else(|_| SmallVec::from_slice(bits), SmallVec::from_buf))
    }

    pub fn bits(&self) -> &Bits {
        &self.0
    }

    pub fn contains(&self, mark: Mark) -> bool {
        self.0.get(mark.0 as usize / 64).is_some_and(|word| word >> (mark.0 % 64) & 1 == 1)
    }

    #[inline]
    fn widen(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }

    pub fn insert(&mut self, mark: Mark) {
        let index = mark.0 as usize / 64;
        self.widen(index + 1);
        self.0[index] |= 1 << (mark.0 % 64);
    }

    pub fn add(&mut self, other: &Bits) {
        self.widen(other.len());
        self.0.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
    }

    pub fn remove(&mut self, other: &Bits) {
        self.0.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
    }

    pub fn retain(&mut self, other: &Bits) {
        self.0.truncate(other.len());
        self.0.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
    }
}
