//! What Claude Code knows about hooks. Nothing here does I/O.

pub mod allowlist;
mod backtracking;
pub mod condition;
pub mod event;
mod event_table;
pub mod handler;
pub mod matcher;
pub mod other_settings;
pub mod outcome;
pub mod output;
pub mod schema;
pub mod time_limit;
pub mod tool;
mod tool_input;
mod version;
pub mod wildcard;

pub use event::Event;
pub use handler::Handler;
pub use matcher::Matcher;
pub use version::Version;
