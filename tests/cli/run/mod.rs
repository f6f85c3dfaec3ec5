//! `run` and `test`, beyond the recorded cases.

#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod commands;
mod https;

use hookctl::claude::Event;
use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, settings};

fn with_hooks(event: &str, handlers: &[Value]) -> Sandbox {
    Sandbox::with(&[(SETTINGS, &settings(event, "", handlers))])
}

#[test]
fn every_event_has_a_whole_payload() {
    let sandbox = Sandbox::new();
    assert_eq!(Event::all().len(), 35);
    for event in Event::all() {
        let payload = sandbox.hookctl(&["run", event.name, "--print-payload"]).json();
        assert_eq!((&payload["hook_event_name"], &payload["cwd"]), (&json!(event.name), &json!(sandbox.project)));
        assert!(event.input.iter().all(|(field, _)| payload.get(field).is_some()), "{payload}");
        assert!(event.matched.as_ref().is_none_or(|matched| payload[matched.field].is_string()), "{payload}");
    }
}

#[test]
fn flags_and_a_given_payload_fill_in_one_another() {
    let sandbox = Sandbox::new();
    let arguments =
        ["run", "--payload", "-", "--file", ".env", "--set", "tool_input.replace_all=true", "--print-payload"];
    let payload = sandbox
        .hookctl_with_input(&arguments, r#"{"hook_event_name": "PostToolUse", "tool_name": "Edit", "x": 1}"#)
        .json();
    assert_eq!(
        payload["tool_input"],
        json!({"file_path": sandbox.path(".env"), "old_string": "old", "new_string": "new", "replace_all": true})
    );
    assert_eq!((&payload["x"], &payload["tool_response"]["filePath"]), (&json!(1), &json!(sandbox.path(".env"))));
    sandbox.hookctl(&["run", "Stop", "--command", "ls"]).expect(2, &["not about a tool call"]);
    sandbox.hookctl_with_input(&["run", "--payload", "-"], "{").expect(2, &["not JSON"]);
}

#[test]
fn an_mcp_tool_on_session_start_fires_only_after_a_clear() {
    let sandbox = with_hooks("SessionStart", &[json!({"type": "mcp_tool", "server": "s", "tool": "t"})]);
    sandbox.hookctl(&["run", "SessionStart"]).expect(0, &["does not fire", "after /clear"]);
    sandbox.hookctl(&["run", "SessionStart", "--match", "clear"]).expect(0, &["not run: it needs an MCP server"]);
}

#[test]
fn a_payload_in_a_pipe_is_what_was_given() {
    let line = "curl -u me:hunter2hunter2 example.com";
    let payload = Sandbox::new().hookctl(&["run", "PreToolUse", "--command", line, "--print-payload"]).json();
    assert_eq!(payload["tool_input"]["command"], line);
}

#[test]
fn a_shorthand_must_fit_the_tool() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["run", "PreToolUse", "--tool", "Read", "--command", ".env"]).expect(2, &["has no `command`"]);
    sandbox.hookctl(&["run", "PreToolUse", "--tool", "Bash", "--file", ".env"]).expect(2, &["has no `file_path`"]);
}
