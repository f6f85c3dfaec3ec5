//! What a repository's configuration would run on a machine, and what that does.
//!
//! It is an inventory, not a score. Nothing is run, the user's own settings and the repository's ignores are not read,
//! and whatever could not be followed is an effect like any other.

mod classify;
mod collect;
mod dotfiles;
mod hidden;
mod hooks;
mod inventory;
mod paths;
mod plugins;
pub mod report;
mod servers;
mod settings;
mod skills;
mod summary;
mod variables;

use std::path::Path;

pub use collect::{audit, drop_repeats};
pub use dotfiles::WithDotfiles;
pub use inventory::{Category, Command, Effect, FileLine, Inventory, Item, Needs};
pub use servers::MCP_FILE;
pub use settings::{text_of, value_at};
pub use summary::summaries;

/// The item for a file of configuration that could not be read to its end.
fn unread(path: &Path, why: &str, needs: Needs) -> Item {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let place = FileLine { file: path.to_owned(), line: 1 };
    let effect = Effect::new(Category::NotFollowed, Some(&name), format!("{name} may hold more: {why}"), place);
    Item::of_effect(name, needs, effect)
}
