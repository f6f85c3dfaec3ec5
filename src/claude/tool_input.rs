//! The fields of each tool's `tool_input`, after the Agent SDK's `sdk-tools.d.ts`.
//!
//! That file lacks PowerShell, Skill and the retired MultiEdit, which follow Claude Code's documentation. Tools whose
//! input is open, or that few hooks are about, have no row.

pub struct Input {
    pub tool: &'static str,
    /// All of them, the required ones included.
    pub fields: &'static [&'static str],
    pub required: &'static [&'static str],
}

pub static INPUTS: &[Input] = &[
    Input {
        tool: "Agent",
        fields: &[
            "description",
            "prompt",
            "subagent_type",
            "model",
            "effort",
            "run_in_background",
            "name",
            "team_name",
            "mode",
            "isolation",
        ],
        required: &["description", "prompt"],
    },
    Input {
        tool: "AskUserQuestion",
        fields: &["questions", "answers", "annotations", "metadata"],
        required: &["questions"],
    },
    Input {
        tool: "Bash",
        fields: &[
            "command",
            "description",
            "timeout",
            "run_in_background",
            "dangerouslyDisableSandbox",
            "allowed_domains",
        ],
        required: &["command"],
    },
    Input { tool: "CronCreate", fields: &["cron", "prompt", "recurring", "durable"], required: &["cron", "prompt"] },
    Input { tool: "CronDelete", fields: &["id"], required: &["id"] },
    Input {
        tool: "Edit",
        fields: &["file_path", "old_string", "new_string", "replace_all"],
        required: &["file_path", "old_string", "new_string"],
    },
    Input { tool: "EnterWorktree", fields: &["name", "path"], required: &[] },
    Input { tool: "ExitWorktree", fields: &["action", "discard_changes"], required: &["action"] },
    Input { tool: "Glob", fields: &["pattern", "path"], required: &["pattern"] },
    Input {
        tool: "Grep",
        fields: &[
            "pattern",
            "path",
            "glob",
            "output_mode",
            "-A",
            "-B",
            "-C",
            "context",
            "-n",
            "-i",
            "-o",
            "type",
            "head_limit",
            "offset",
            "multiline",
        ],
        required: &["pattern"],
    },
    Input { tool: "ListMcpResourcesTool", fields: &["server"], required: &[] },
    Input {
        tool: "Monitor",
        fields: &["description", "timeout_ms", "command", "allowed_domains", "ws"],
        required: &["description", "timeout_ms"],
    },
    Input { tool: "MultiEdit", fields: &["file_path", "edits"], required: &["file_path", "edits"] },
    Input {
        tool: "NotebookEdit",
        fields: &["notebook_path", "new_source", "cell_id", "cell_type", "edit_mode"],
        required: &["notebook_path", "new_source"],
    },
    Input {
        tool: "PowerShell",
        fields: &[
            "command",
            "description",
            "timeout",
            "run_in_background",
            "dangerouslyDisableSandbox",
            "allowed_domains",
        ],
        required: &["command"],
    },
    Input { tool: "PushNotification", fields: &["message", "status"], required: &["message"] },
    Input { tool: "Read", fields: &["file_path", "offset", "limit", "pages", "allow_large"], required: &["file_path"] },
    Input { tool: "ReadMcpResourceDirTool", fields: &["server", "uri"], required: &["server", "uri"] },
    Input { tool: "ReadMcpResourceTool", fields: &["server", "uri"], required: &["server", "uri"] },
    Input { tool: "Skill", fields: &["skill", "args"], required: &["skill"] },
    Input {
        tool: "TaskCreate",
        fields: &["subject", "description", "activeForm", "metadata"],
        required: &["subject", "description"],
    },
    Input { tool: "TaskGet", fields: &["taskId"], required: &["taskId"] },
    Input { tool: "TaskStop", fields: &["task_id", "shell_id"], required: &[] },
    Input {
        tool: "TaskUpdate",
        fields: &[
            "taskId",
            "subject",
            "description",
            "activeForm",
            "status",
            "addBlocks",
            "addBlockedBy",
            "owner",
            "metadata",
        ],
        required: &["taskId"],
    },
    Input { tool: "TodoWrite", fields: &["todos"], required: &["todos"] },
    Input { tool: "WebFetch", fields: &["url", "prompt", "offset"], required: &["url", "prompt"] },
    Input { tool: "WebSearch", fields: &["query", "allowed_domains", "blocked_domains"], required: &["query"] },
    Input { tool: "Write", fields: &["file_path", "content"], required: &["file_path", "content"] },
];

/// The required fields that hold no text.
pub const NOT_TEXT: &[&str] = &["edits", "questions", "timeout_ms", "todos"];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::tool;

    #[test]
    fn each_row_names_a_tool_and_lists_its_required_fields() {
        for input in INPUTS {
            assert!(tool::is_known(input.tool) || tool::RETIRED.contains(&input.tool), "{}", input.tool);
            assert!(input.fields.starts_with(input.required), "{}", input.tool);
            assert!(tool::subject_field(input.tool).is_none_or(|field| input.fields.contains(&field)));
        }
    }

    #[test]
    fn a_rewrite_lacks_a_field_that_is_absent_or_no_text() {
        let lacking = |name, input| tool::lacking_field(name, &input);
        assert_eq!(lacking("Bash", serde_json::json!({"command": 1})), Some("command"));
        assert_eq!(lacking("Task", serde_json::json!({"description": "a", "model": "haiku"})), Some("prompt"));
        assert_eq!(lacking("TodoWrite", serde_json::json!({"todos": []})), None);
        assert_eq!(lacking("mcp__a__b", serde_json::json!({})), None);
    }
}
