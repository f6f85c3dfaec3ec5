//! Numbered points of a run, and sets of them.

use fixedbitset::{Block, FixedBitSet};

/// A write, an exit or one side of a fork. Points are numbered in the order in which they are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(pub usize);

#[derive(Clone, Debug, Default)]
pub struct PointSet(FixedBitSet);

/// A [`PointSet`] as plain data, which an arena can hold.
pub type PointBlocks = [Block];

impl PointSet {
    pub fn from_blocks(blocks: &PointBlocks) -> Self {
        Self(FixedBitSet::with_capacity_and_blocks(blocks.len() * Block::BITS as usize, blocks.iter().copied()))
    }

    pub fn blocks(&self) -> &PointBlocks {
        self.0.as_slice()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0.contains(point.0)
    }

    pub fn insert(&mut self, point: Point) {
        self.0.grow_and_insert(point.0);
    }

    pub fn union_with(&mut self, other: &PointBlocks) {
        self.0.grow(other.len() * Block::BITS as usize);
        for (own, other) in self.0.as_mut_slice().iter_mut().zip(other) {
            *own |= other;
        }
    }

    pub fn difference_with(&mut self, other: &PointBlocks) {
        for (own, other) in self.0.as_mut_slice().iter_mut().zip(other) {
            *own &= !other;
        }
    }

    pub fn intersect_with(&mut self, other: &PointBlocks) {
        for (index, own) in self.0.as_mut_slice().iter_mut().enumerate() {
            *own &= other.get(index).unwrap_or(&0);
        }
    }
}
