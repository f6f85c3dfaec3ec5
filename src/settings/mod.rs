//! Finding, reading and merging every source of hooks, as Claude Code does.

mod config;
mod discovery;
mod duplicates;
mod environment;
mod fault;
mod file;
mod frontmatter;
mod hook;
pub mod hookctl_toml;
pub mod plugin;
pub mod project;
mod shape;
mod stray;
pub mod successor;
mod switches;

pub use config::{Config, Selection};
pub use discovery::Request;
pub use environment::Environment;
pub use fault::{Effect, Fault, FaultKind};
pub use file::{FileState, Format, HookFile, Owner, Scope, Source};
pub use frontmatter::markdown_files;
pub use hook::{Entry, Hook, State, URL_REFUSED};
pub use plugin::{Marketplace, is_plugin, own_plugins};
pub use switches::Switches;
