//! What a hook's command and scripts do, found without running them.
//!
//! [`Batch`] plays each command on an abstract machine (`machine`). Shell runs on it straight from its syntax
//! tree (`sh`); Python, JavaScript and jq are lowered (`lower`) to one small language first (`ir`). Whatever the
//! language, the result is the same [`Facts`]. docs/script-analysis.md states the limits.

mod analyser;
mod batch;
mod cause;
mod facts;
mod files;
mod handler;
mod ir;
mod job;
mod known;
mod launch;
mod lower;
mod machine;
mod marks;
mod of_hook;
mod output;
mod place;
mod programs;
mod sh;
mod taint;
mod trees;
pub mod variables;
mod verdict;
mod wording;

pub use batch::Batch;
pub use cause::{Cause, Reason};
pub use facts::*;
pub use files::{File, Language, Presence};
pub use job::{Invocation, Roots};
pub use known::{Known, Scripts};
pub use of_hook::{ScriptFile, analyse, files_of, files_reached_from};
pub use output::{Content, Json, JsonKind, JsonMember};
pub use place::{Location, Nesting, Origin, Place};
pub use taint::Taint;
pub use verdict::{PERMISSION_BEHAVIOR, PERMISSION_DECISION};
pub use wording::Wording;
