//! The parts of a PostToolUse or PostToolUseFailure event that say what was changed.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct ToolEvent {
    #[serde(default = "post_tool_use")]
    pub hook_event_name: String,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    pub(super) tool_input: ToolInput,
    /// Each tool has its own shape.
    #[serde(default)]
    tool_response: Value,
    /// How long the tool ran. Older versions of Claude Code do not say.
    pub(super) duration_ms: Option<f64>,
}

#[derive(Default, Deserialize)]
pub(super) struct ToolInput {
    /// Of Write and Edit.
    pub file_path: Option<String>,
    /// Of Bash and PowerShell.
    pub command: Option<String>,
}

fn post_tool_use() -> String {
    "PostToolUse".into()
}

impl ToolEvent {
    /// What the written file held before, which is nothing if it is new.
    pub(super) fn earlier_text(&self) -> Option<&str> {
        match self.tool_response.get("originalFile")? {
            Value::String(text) => Some(text),
            Value::Null if self.tool_response["type"] == "create" => Some(""),
            _ => None,
        }
    }
}
