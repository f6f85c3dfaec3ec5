//! Has moved to [`crate::git`].

pub use crate::git::{Repository, Revision};

pub fn unresolved(name: &str) -> anyhow::Error {
    anyhow::anyhow!("cannot resolve `{name}`: the project is not in a git repository")
}
