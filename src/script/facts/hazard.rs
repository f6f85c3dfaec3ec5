//! Whether running a hook leaves everything as it was.

use std::fmt;

use super::Facts;
use super::effect::Effect;
use super::gap::Gap;
use crate::script::source::Place;

/// A reason why running a hook may change something.
#[derive(Clone, Copy, Debug)]
pub enum Hazard<'a> {
    Effect(&'a Effect),
    Gap(&'a Gap),
}

impl Facts {
    /// There is none if the analysis is complete and shows no write, no network and no unknown program.
    pub fn hazards(&self) -> impl Iterator<Item = Hazard<'_>> {
        let effects = self.effects.iter().filter(|effect| !effect.is_read_only());
        effects.map(Hazard::Effect).chain(self.gaps.iter().map(Hazard::Gap))
    }
}

impl Hazard<'_> {
    pub fn place(self) -> Place {
        match self {
            Self::Effect(effect) => effect.place,
            Self::Gap(gap) => gap.place,
        }
    }
}

/// A whole clause, as in "it contacts example.org". It holds the user's text.
impl fmt::Display for Hazard<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effect(effect) => write!(formatter, "it {effect}"),
            Self::Gap(gap) => gap.fmt(formatter),
        }
    }
}
