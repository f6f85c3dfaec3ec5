//! What the scripts read, print and exit with.

mod cannot_block;
mod exit_1_for_policy;
mod gate_never_blocks;
mod ignored_output;
mod input_from_argument;
mod no_terminal;
mod output_flaws;
mod output_too_new;
mod partly_checked;
mod reason_on_stdout;
mod stdin_used_up;
mod stop_loop;
mod text_beside_json;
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
    &partly_checked::RULE,
];

const PERMISSION_REQUEST_HELP: &str = concat!(
    r#"to deny, print `{"hookSpecificOutput": "#,
    r#"{"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}`"#
);
