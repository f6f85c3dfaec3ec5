//! What Claude Code knows about hooks. Nothing here does I/O.

pub mod event;
mod event_table;
pub mod handler;
pub mod schema;
pub mod tool;
mod version;

pub use event::Event;
pub use version::Version;
