//! Whether the command starts, and whether its status gets back.

mod async_guard;
mod bash_syntax_in_sh;
mod crlf_script;
mod exec_form;
mod machine_path;
mod missing_script;
mod missing_shebang;
mod not_executable;
mod plugin_root_outside_plugin;
mod powershell_unchecked;
mod relative_path;
mod swallowed_block;
mod syntax_error;
mod unexpanded_path;
mod unquoted_path;
mod unset_variable;

use crate::lint::Rule;
use crate::lint::Run;
use crate::script::{Language, Launch, Runner};

pub static RULES: &[&Rule] = &[
    &unquoted_path::RULE,
    &unexpanded_path::RULE,
    &exec_form::RULE,
    &plugin_root_outside_plugin::RULE,
    &relative_path::RULE,
    &machine_path::RULE,
    &missing_script::RULE,
    &not_executable::RULE,
    &missing_shebang::RULE,
    &crlf_script::RULE,
    &bash_syntax_in_sh::RULE,
    &syntax_error::RULE,
    &unset_variable::RULE,
    &swallowed_block::RULE,
    &async_guard::RULE,
    &powershell_unchecked::RULE,
];

/// The status that the hook has when the script of `launch` is not there.
fn status_when_missing(launch: &Launch, run: &Run) -> i64 {
    // On these events Claude Code knows the complaint about a missing file, and does not block.
    let is_excused = run.hook.event.is_some_and(|event| event.is_stop());
    let exits_2 =
        matches!(launch.runner, Runner::Interpreter(_)) && matches!(launch.language, Language::Python | Language::Sh);
    if exits_2 && !is_excused { 2 } else { 127 }
}
