//! Whether the command starts, and whether its status gets back.

mod async_guard;
mod bash_syntax_in_sh;
mod crlf_script;
mod exec_form;
mod ignored_script;
mod machine_path;
mod missing_interpreter;
mod missing_script;
mod missing_shebang;
mod not_executable;
mod plugin_root_outside_plugin;
mod relative_path;
mod swallowed_block;
mod syntax_error;
mod unexpanded_path;
mod unquoted_path;
mod unset_variable;
mod wrong_module_system;

pub use self::missing_script::blocking_for_want_of_script;
use super::portability::Audience;
use crate::lint::{Context, Rule, Run};
use crate::platform::Platform;
use crate::script::{Language, Launch, Runner};

pub static RULES: &[&Rule] = &[
    &unquoted_path::RULE,
    &unexpanded_path::RULE,
    &exec_form::RULE,
    &plugin_root_outside_plugin::RULE,
    &relative_path::RULE,
    &machine_path::RULE,
    &missing_script::RULE,
    &ignored_script::RULE,
    &missing_interpreter::RULE,
    &not_executable::RULE,
    &missing_shebang::RULE,
    &crlf_script::RULE,
    &bash_syntax_in_sh::RULE,
    &syntax_error::RULE,
    &wrong_module_system::RULE,
    &unset_variable::RULE,
    &swallowed_block::RULE,
    &async_guard::RULE,
];

/// What happens when the script of `launch` is not there, to follow "so".
fn consequence_when_missing(launch: &Launch, run: &Run, context: &Context) -> String {
    let (skipped, with_exit_2) = (run.consequence_of(127), run.consequence_of(2));
    // On these events Claude Code knows the complaint about a missing file, and does not block.
    let is_excused = run.hook.event.is_some_and(|event| event.is_stop());
    let Runner::Interpreter(interpreter) = &launch.runner else { return skipped };
    if is_excused || skipped == with_exit_2 || !may_exit_2_when_missing(launch) {
        return skipped;
    }
    // `sh` is dash on Debian and Ubuntu, which exits 2. On macOS and in Git Bash it is bash, which exits 127.
    let audience = Audience::of(run.hook, context);
    let may_be_bash =
        interpreter == "sh" && (audience.includes(Platform::Macos) || audience.includes(Platform::Windows));
    match (may_be_bash, audience.includes(Platform::Linux)) {
        (false, _) => with_exit_2,
        (true, false) => skipped,
        (true, true) => format!("on Debian and Ubuntu {with_exit_2}, and on macOS and Windows {skipped}"),
    }
}

fn may_exit_2_when_missing(launch: &Launch) -> bool {
    matches!(launch.runner, Runner::Interpreter(_)) && matches!(launch.language, Language::Python | Language::Sh)
}
