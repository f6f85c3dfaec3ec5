//! Hooks that work on some systems only. docs/platforms.md is the user's side of this.

mod audience;
mod code;
mod differences;
mod needs_bash_4;
mod path_case;
mod powershell_in_sh;
mod python_encoding;
mod unportable_option;
mod unportable_program;
mod windows_path;

pub(super) use audience::Audience;
pub(super) use code::{Code, has_version, scan};
pub(super) use path_case::Spellings;
pub(super) use powershell_in_sh::{is_bare_powershell_script, is_powershell_in_sh};
pub(super) use unportable_program::is_in_windows_folder;
pub(super) use windows_path::is_misread;

use crate::lint::Rule;

pub static RULES: &[&Rule] = &[
    &windows_path::RULE,
    &powershell_in_sh::RULE,
    &path_case::RULE,
    &unportable_program::RULE,
    &unportable_option::RULE,
    &needs_bash_4::RULE,
    &python_encoding::RULE,
];

/// For the examples of these rules.
const ALL_SYSTEMS: (&str, &str) = (".claude/hookctl.toml", "platforms = [\"linux\", \"macos\", \"windows\"]\n");
