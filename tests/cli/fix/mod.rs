//! `lint --fix`, and the rules that compare a file with its past or with the files around it.

mod properties;
mod replaced;
mod safety;
mod unused;

use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, command};

/// Settings with a group for each event, matcher and command.
fn settings_of(groups: &[(&str, &str, &str)]) -> String {
    let mut hooks = json!({});
    for (event, matcher, line) in groups {
        let mut list = hooks[event].as_array().cloned().unwrap_or_default();
        list.push(json!({"matcher": matcher, "hooks": [command(line)]}));
        hooks[event] = list.into();
    }
    format!("{:#}\n", json!({"hooks": hooks}))
}

fn findings_of(sandbox: &Sandbox, rule: &str) -> Vec<Value> {
    sandbox.findings().into_iter().filter(|finding| finding["rule"] == rule).collect()
}

#[test]
fn fixes_give_the_file_that_was_meant() {
    let group = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "true", "timeout": 5}]}"#;
    let meant = format!(r#"{{"hooks": {{"PreToolUse": [{group}]}}}}"#);
    let broken = [
        meant.replace("5}", "\"5\",}").replace("Bash", "bash").replace("PreToolUse", "pretooluse"),
        meant.replace("PreToolUse", "PreTolUse").replace(r#""command", "command""#, r#""command", "comand""#),
        meant.replace(r#""type": "command""#, r#""type": "shell""#),
        meant.replace(r#""Bash""#, "'Bash'").replace(r#""timeout""#, "timeout"),
        r#"{"hooks": {"PreToolUse": {"matcher": ["Bash"], "command": "true", "timeout": "5s"}}}"#.into(),
        format!(r#"{{"hooks": {{"PreToolUse": []}}, "PreToolUse": [{group}]}}"#),
        format!(r#"{{"PreToolUse": [{group}], "hooks": {{}}}}"#),
        format!(r#"{{"hooks": {{"pre_tool_use": [{group}], "PreToolUse": []}}}}"#),
        format!(r#"{{"hooks": {{"hooks": {{"PreToolUse": [{group}]}}}}}}"#),
        format!(r#"{{"Hooks": {{"PreToolUse": [{group}]}}}}"#),
        format!("{meant}\n{meant}"),
    ];
    for text in broken {
        let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
        sandbox.hookctl(&["lint", "--diff"]).expect(1, &["+++"]);
        assert_eq!(sandbox.read(SETTINGS), text);
        sandbox.hookctl(&["lint", "--fix"]).expect(0, &["Fixed"]);
        assert_eq!(sandbox.read_json(SETTINGS), serde_json::from_str::<Value>(&meant).unwrap(), "{text}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn fixing_a_committed_file_multiplies_no_hook() {
    for line in ["python3 .claude/hooks/hooks.py", "python3 .claude/hooks/hooks.py || python .claude/hooks/hooks.py"] {
        for flags in [&["lint", "--fix"][..], &["lint", "--fix", "--unsafe-fixes"]] {
            let text = settings_of(&[("Stop", "", line), ("PostToolUse", "", line)]);
            let sandbox = Sandbox::with(&[(SETTINGS, &text), (".claude/hooks/hooks.py", "pass\n")]);
            sandbox.commit();
            let left = sandbox.list(flags, "findings");
            assert_eq!(left, sandbox.findings());
            let anchored = line.replace(".claude", "\"$CLAUDE_PROJECT_DIR\"/.claude");
            assert_eq!(sandbox.read(SETTINGS), settings_of(&[("Stop", "", &anchored), ("PostToolUse", "", &anchored)]));
            assert_eq!(findings_of(&sandbox, "hooks-replaced"), [Value::Null; 0]);
        }
    }
}

#[test]
fn a_file_that_its_fixes_would_leave_worse_off_stays_as_it_is() {
    let stop = |line| json!([{"hooks": [command(line)]}]);
    let text = json!({"hooks": {"Stop": stop("true")}, "Stop": stop("make check")}).to_string();
    let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
    sandbox.hookctl(&["lint", "--fix", "--ignore", "duplicate-key"]).expect(1, &["was not fixed", "would lose hooks"]);
    assert_eq!(sandbox.read(SETTINGS), text);
    sandbox.hookctl(&["lint", "--fix"]);
    assert_eq!(sandbox.hooks().iter().filter(|hook| hook["state"] == "active").count(), 2);
}
