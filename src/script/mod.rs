//! What a hook's command and scripts do, found without running them.
//!
//! [`analyse`] plays each command on an abstract machine. Whatever the language, the result is the same [`Facts`].
//! Each module uses only those before it: `source`, `facts`, `ir`, `domain`, `interpreter`, `analyse`.

mod analyse;
mod blocking;
mod domain;
mod facts;
mod interpreter;
mod ir;
mod source;

pub use analyse::{Cache, ScriptFile, analyse, analyse_jobs, files_of};
pub use blocking::Blocking;
pub use facts::*;
pub use interpreter::{Invocation, Job, Roots};
pub use source::{File, Language, Location, Nesting, Origin, Place};
