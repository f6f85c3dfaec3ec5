//! What the scripts read, print and exit with.

mod cannot_block;
mod could_be_async;
mod echo_breaks_event;
mod env_file_read_by_hook;
mod event_cut_by_pattern;
mod exit_1_for_policy;
mod gate_never_blocks;
mod ignored_output;
mod impossible_comparison;
mod incomplete_updated_input;
mod input_from_argument;
mod jq_keyword_variable;
mod misread_transcript;
mod no_terminal;
mod output_flaws;
mod output_too_new;
mod partly_checked;
mod pattern_read_as_option;
mod reason_on_stdout;
mod repairs;
mod session_end_too_slow;
mod set_e_ends_hook;
mod starts_claude_again;
mod state_keyed_by_pid;
mod stdin_used_up;
mod stop_loop;
mod text_beside_json;
mod unescaped_json;
mod unseen_message;
mod worktree_without_path;
mod wrong_input_field;

use crate::lint::Rule;

pub static RULES: &[&Rule] = &[
    &exit_1_for_policy::RULE,
    &gate_never_blocks::RULE,
    &cannot_block::RULE,
    &reason_on_stdout::RULE,
    &unseen_message::RULE,
    &wrong_input_field::RULE,
    &input_from_argument::RULE,
    &stdin_used_up::RULE,
    &ignored_output::RULE,
    &text_beside_json::RULE,
    &stop_loop::RULE,
    &no_terminal::RULE,
    &worktree_without_path::RULE,
    &output_too_new::RULE,
    &starts_claude_again::RULE,
    &set_e_ends_hook::RULE,
    &echo_breaks_event::RULE,
    &event_cut_by_pattern::RULE,
    &pattern_read_as_option::RULE,
    &jq_keyword_variable::RULE,
    &state_keyed_by_pid::RULE,
    &impossible_comparison::RULE,
    &unescaped_json::RULE,
    &incomplete_updated_input::RULE,
    &misread_transcript::RULE,
    &env_file_read_by_hook::RULE,
    &session_end_too_slow::RULE,
    &could_be_async::RULE,
    &partly_checked::RULE,
];

const PERMISSION_REQUEST_HELP: &str = concat!(
    r#"to deny, print `{"hookSpecificOutput": "#,
    r#"{"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}`"#
);
