//! Hooks and scripts that are there and do not run.

use serde_json::json;

use super::{findings_of, settings_of};
use crate::common::{LOCAL, SETTINGS, Sandbox, in_parallel, settings};

#[test]
fn a_script_is_unregistered_only_if_nothing_reaches_it() {
    let hook = |line| settings_of(&[("Stop", "", line)]);
    let cases = [
        (LOCAL, "{}".into(), true),
        (".claude/hooks/main.sh", "echo extra-large\n".into(), true),
        (".claude/hooks/README.md", "extra.py is spare\n".into(), true),
        (LOCAL, hook("python3 .claude/hooks/extra.py"), false),
        (LOCAL, hook("launch extra"), false),
        (LOCAL, json!({"statusLine": {"type": "command", "command": ".claude/hooks/extra.py"}}).to_string(), false),
        (".claude/hooks/main.sh", "python3 \"$(dirname \"$0\")/extra.py\"\n".into(), false),
        (".claude/hooks/main.sh", "for f in .claude/hooks/*.py; do python3 \"$f\"; done\n".into(), false),
        (".claude/skills/tidy/SKILL.md", "Run `.claude/hooks/extra.py`.\n".into(), false),
    ];
    in_parallel(&cases, |(path, text, is_reported): &(_, String, _)| {
        let sandbox = Sandbox::with(&[
            (SETTINGS, &hook("sh .claude/hooks/main.sh")),
            (".claude/hooks/main.sh", "true\n"),
            (".claude/hooks/extra.py", "pass\n"),
            (".claude/hooks/test_extra.py", "import extra\n"),
            (path, text),
        ]);
        let found = findings_of(&sandbox, "unregistered-script");
        if found.len() == usize::from(*is_reported) { Ok(()) } else { Err(format!("{path}: {text}: {found:?}")) }
    });
}

#[test]
fn only_a_shared_guard_is_missed_when_it_is_off() {
    let guard = "jq -r .tool_input.command | grep -q sudo && exit 2; exit 0";
    for (path, line, count) in [(SETTINGS, guard, 1), (LOCAL, guard, 0), (SETTINGS, "date >> ~/log", 0)] {
        let handler = json!({"type": "command", "command": line, "if": "Disabled"});
        let sandbox = Sandbox::with(&[(path, &settings("PreToolUse", "Bash", &[handler]))]);
        assert_eq!(findings_of(&sandbox, "disabled-guard").len(), count, "{path}: {line}");
    }
}

#[test]
fn an_mcp_tool_on_session_start_runs_after_clear() {
    for (matcher, expected) in [("clear", None), ("", Some("info")), ("startup|resume", Some("error"))] {
        let handler = json!({"type": "mcp_tool", "server": "notes", "tool": "load"});
        let sandbox = Sandbox::with(&[(SETTINGS, &settings("SessionStart", matcher, &[handler]))]);
        let found = findings_of(&sandbox, "unsupported-handler");
        assert_eq!(found.first().and_then(|finding| finding["severity"].as_str()), expected, "{matcher}");
    }
}
