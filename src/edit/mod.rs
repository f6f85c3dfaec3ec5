//! Changing settings without losing a byte. An operation plans a [`Change`]; only a [`Writer`] writes it.

mod add;
mod change;
mod draft;
mod editor;
mod fields;
mod history;
pub mod layout;
pub mod recipes;
mod remove;
mod snippet;
mod toggle;
mod update;
mod write;
mod writer;

pub use add::{NewHook, add};
pub use change::{Access, Change, FileChange, LineKind};
pub use draft::check_editable;
pub use editor::member;
pub use fields::{field_name, field_value, new_handler};
pub use history::History;
pub use remove::remove;
pub use snippet::Snippet;
pub use toggle::{set_all_enabled, set_enabled};
pub use update::{move_to, set};
pub use writer::{Undo, Writer, prepare};

use crate::settings::{Config, Hook};

/// "3fa9c1 (Stop) in .claude/settings.json", or "3 hooks".
fn describe(config: &Config, hooks: &[&Hook]) -> String {
    match hooks {
        [hook] => format!("{} ({}) in {}", hook.id, hook.event_name, config.environment.display(&hook.file.path)),
        _ => crate::text::count(hooks.len(), "hook"),
    }
}
