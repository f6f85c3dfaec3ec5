//! What git knows: which files are tracked or ignored, and what a commit holds.
//!
//! The repository may be a stranger's, so nothing that its configuration names is ever run: it is read in this
//! process by `gix`, and `program` starts git itself only for what that library cannot do. What cannot be read is an
//! error, never an absent file.

mod attributes;
mod history;
mod ignore;
mod index;
mod program;
mod repository;
mod revision;
mod work_tree;

pub use attributes::{Attributes, LineEnds};
pub use history::Comparison;
pub use ignore::IgnoreRules;
pub use repository::{Repository, checkout_root};
pub use revision::{Revision, Submodule};
pub use work_tree::WorkTree;
