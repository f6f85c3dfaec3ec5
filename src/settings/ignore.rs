//! Has moved to [`crate::git`].

pub use crate::git::IgnoreRules;
