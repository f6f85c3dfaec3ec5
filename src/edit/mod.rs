//! Changing settings without losing a byte. An operation plans a [`Change`]; only the [`Store`] writes it.

mod add;
mod change;
mod draft;
mod editor;
mod fields;
mod git_exclude;
pub mod layout;
mod line_file;
mod move_hook;
mod names;
mod own_script;
mod paths;
pub mod recipes;
mod remove;
mod replace;
mod script_users;
mod scripts;
pub mod sets;
mod snippet;
mod store;
mod toggle;
mod update;
mod walk;

pub use add::{NewHook, add};
pub use change::{Access, Change, FileChange, LineKind};
pub use draft::{check_editable, editable_scope};
pub use editor::member;
pub use fields::{field_name, field_value, new_handler};
pub use move_hook::{move_to, move_with_secrets};
pub use names::{Target, hooks_named};
pub use own_script::{ScriptHook, add_script};
pub use remove::remove;
pub use replace::replace;
pub use snippet::Snippet;
pub use store::{Content, FileRecord, History, Store, Undo, UndoStep, check_writable};
pub use toggle::{set_all_enabled, set_enabled};
pub use update::set;

use crate::settings::{Config, Hook};

/// "3fa9c1 (Stop) in .claude/settings.json", or "3 hooks".
fn describe(config: &Config, hooks: &[&Hook]) -> String {
    match hooks {
        [hook] => format!("{} ({}) in {}", hook.id, hook.event_name, config.environment.display(&hook.file.path)),
        _ => crate::text::count(hooks.len(), "hook"),
    }
}
