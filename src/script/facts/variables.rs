//! Environment variables that people expect to hold the event. Claude Code sets none of them.

/// Each name, in lower case and without a prefix such as `CLAUDE_`, with the field that has the value.
const STAND_INS: &[(&[&str], &str)] = &[
    (&["tool_name", "tool"], "tool_name"),
    (&["tool_input", "tool_args", "tool_arguments", "tool_params", "tool_parameters", "arguments"], "tool_input"),
    (&["file_path", "file_paths", "filepath", "file", "files", "edited_file", "changed_files"], "tool_input.file_path"),
    (&["modified_files", "changed_file", "file_name", "filename", "target_file"], "tool_input.file_path"),
    (&["command", "bash_command", "cmd"], "tool_input.command"),
    (&["tool_output", "tool_result", "tool_response", "output", "exit_code"], "tool_response"),
    (&["prompt", "user_prompt", "user_message", "user_input"], "prompt"),
    (&["notification", "notification_message", "message"], "message"),
    (&["session_id"], "session_id"),
    (&["transcript", "transcript_path", "transcript_file"], "transcript_path"),
    (&["event", "event_name", "event_type"], "hook_event_name"),
    (&["stop_hook_active"], "stop_hook_active"),
    (&["worktree_name"], "name"),
    (&["cwd", "project_root", "project_path", "working_dir", "workspace", "workspace_dir"], "cwd"),
    (&["input", "payload", "event_data", "input_json"], ""),
];

/// Without a prefix these are everyday names, which the user's own environment may well set.
const EVERYDAY: &[&str] = &[
    "cwd",
    "project_root",
    "project_path",
    "working_dir",
    "workspace",
    "workspace_dir",
    "tool",
    "files",
    "file_name",
    "filename",
    "bash_command",
    "cmd",
    "output",
    "exit_code",
    "prompt",
    "notification",
    "message",
    "transcript",
    "event",
    "event_name",
    "event_type",
    "payload",
    "target_file",
    "changed_files",
];

/// The path of the event's field that the variable `name` is taken to hold. It is empty for the whole event.
pub fn field_meant_by(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase().replace('.', "_");
    let bare = ["claude_hook_", "claude_", "hook_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    if bare.is_none() && EVERYDAY.contains(&name.as_str()) {
        return None;
    }
    let bare = bare.unwrap_or(&name);
    let field_of = |name: &str| STAND_INS.iter().find(|row| row.0.contains(&name)).map(|row| row.1);
    let inner = ["tool_input_", "tool_result_", "tool_arg_", "tool_args_"].iter().find_map(|it| bare.strip_prefix(it));
    match inner {
        Some(inner) => Some(field_of(inner).filter(|field| field.starts_with("tool_input.")).unwrap_or("tool_input")),
        None => field_of(bare).or_else(|| match bare.split_once('_')? {
            ("tool" | "bash" | "edit", "args" | "arguments" | "params" | "input") => Some("tool_input"),
            ("tool" | "edit" | "write" | "current" | "last", rest)
                if bare.len() < name.len() || bare.starts_with("tool") =>
            {
                field_of(rest)
            }
            _ => None,
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_stand_ins_from_real_variables() {
        assert_eq!(field_meant_by("CLAUDE_TOOL_INPUT_FILE_PATH"), Some("tool_input.file_path"));
        assert_eq!(field_meant_by("TOOL_COMMAND"), Some("tool_input.command"));
        assert_eq!(field_meant_by("HOOK_INPUT"), Some(""));
        for real in ["CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CODE_SESSION_ID", "BASH_COMMAND", "PROMPT"] {
            assert_eq!(field_meant_by(real), None, "{real}");
        }
    }
}
