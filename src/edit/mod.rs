//! Changing settings without losing a byte. An operation plans a [`Change`]; only a [`Writer`] writes it.

mod change;
mod editor;
mod history;
pub mod layout;
mod write;
mod writer;

pub use change::{Access, Change, FileChange, LineKind};
pub use editor::member;
pub use history::History;
pub use writer::{Undo, Writer, prepare};
