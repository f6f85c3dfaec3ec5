//! `run` and `test`, beyond the recorded cases.

use std::process::Stdio;
use std::time::{Duration, Instant};

use hookctl::claude::Event;
use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, USER, command, settings};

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
fn each_hook_is_explained_and_a_dry_run_runs_nothing() {
    let handlers = [
        command("touch ran; exit 1"),
        command(r#"echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'"#),
        json!({"type": "command", "command": "true", "if": "Bash(git *)"}),
        json!({"type": "command", "command": "sleep 0.2; touch waited; exit 2", "async": true}),
        json!({"type": "prompt", "prompt": "Safe?"}),
    ];
    let sandbox = with_hooks("PreToolUse", &handlers);
    sandbox.hookctl(&["run", "PreToolUse", "--dry-run"]).expect(0, &["4 hooks would fire", "does not match this call"]);
    assert!(!sandbox.path("ran").exists());
    let explained = [
        "exit 1: does not block",
        "JSON ignored: no hookEventName",
        "async: decides nothing",
        "needs a model",
        "leaves out 1 hook",
        "Verdict: none",
    ];
    sandbox.hookctl(&["run", "PreToolUse", "--command", "touch tool"]).expect(0, &explained);
    assert!(sandbox.path("waited").exists() && !sandbox.path("tool").exists());
}

#[test]
fn the_verdict_has_what_each_party_sees() {
    let output = json!({"systemMessage": "for you", "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "additionalContext": "for Claude", "updatedInput": {"command": "ls"}}});
    let report = with_hooks("PreToolUse", &[command(&format!("echo '{output}'"))])
        .hookctl(&["run", "PreToolUse", "--format", "json"])
        .json();
    let seen = ["decision", "model_sees", "user_sees", "updated_input"].map(|key| report[key].clone());
    assert_eq!(seen, [json!("allow"), json!(["for Claude"]), json!(["for you"]), json!({"command": "ls"})]);
}

/// The hook's grandchild holds a FIFO open, so reading it ends only when the whole group is dead.
fn assert_group_is_ended(timeout: f64, interrupt: bool) {
    let sandbox =
        with_hooks("Stop", &[json!({"type": "command", "command": "sleep 100 > alive & wait", "timeout": timeout})]);
    assert!(sandbox.command("mkfifo").arg("alive").status().unwrap().success());
    let started = Instant::now();
    let mut child = sandbox
        .command(env!("CARGO_BIN_EXE_hookctl"))
        .args(["run", "Stop"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let alive = std::fs::File::open(sandbox.path("alive")).unwrap();
    if interrupt {
        sandbox.command("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    }
    std::io::read_to_string(alive).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(if interrupt { 2 } else { 0 }));
    assert!(started.elapsed() < Duration::from_secs(90), "the sleep ran to its end");
}

#[test]
fn a_timeout_and_ctrl_c_end_the_whole_process_group() {
    assert_group_is_ended(2.0, false);
    assert_group_is_ended(600.0, true);
}

#[test]
fn output_is_bounded_and_there_is_no_terminal() {
    let sandbox = with_hooks("Stop", &[command("yes | head -c 20000000"), command("echo x > /dev/tty || exit 3")]);
    let hooks = sandbox.list(&["run", "Stop"], "hooks");
    assert_eq!((hooks[0]["stdout"].as_str().unwrap().len(), &hooks[1]["exit"]), (64 << 10, &json!(3)));
}

#[test]
fn a_skills_hooks_run_only_when_asked_for() {
    let sandbox = Sandbox::with(&[(
        ".claude/skills/s/SKILL.md",
        "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: exit 2}]\n---\n",
    )]);
    sandbox.hookctl(&["run", "Stop"]).expect(0, &["--with s", "Verdict: none"]);
    sandbox.hookctl(&["run", "Stop", "--with", "s"]).expect(0, &["Verdict: block"]);
}

#[test]
fn a_saved_case_passes_until_the_guard_breaks() {
    let sandbox = with_hooks("PreToolUse", &[command("grep -q force && echo no >&2 && exit 2; exit 0")]);
    sandbox.write(".claude/hookctl.toml", "# ours\r\nversion = 1");
    sandbox
        .hookctl(&[
            "run",
            "PreToolUse",
            "--command",
            "git push --force \"x\"",
            "--set",
            "permission_mode=plan",
            "--save",
            "push",
        ])
        .expect(0, &["Saved"]);
    sandbox.hookctl(&["run", "PreToolUse", "--save", "push"]).expect(2, &["already has a test"]);
    sandbox.hookctl(&["run", "PreToolUse", "--save", "echo"]).expect(0, &[]);
    assert!(sandbox.read(".claude/hookctl.toml").starts_with("# ours\r\nversion = 1\r\n\r\n[[test]]\r\n"));
    sandbox.write(USER, settings("PreToolUse", "", &[command("exit 2")]));
    sandbox.hookctl(&["test"]).expect(0, &["2 passed, 0 failed"]);
    sandbox.write(SETTINGS, sandbox.read(SETTINGS).replace("exit 2", "exit 1"));
    sandbox
        .hookctl(&["test"])
        .expect(1, &["FAIL push", "expected the decision block, but it is none", "exit 1: does not block"]);
    sandbox.hookctl(&["test", "--format", "github"]).expect(1, &["::error file=.claude/hookctl.toml,line=4"]);
    assert_eq!(sandbox.hookctl(&["test", "echo", "--format", "json"]).json()["passed"], 1);
}

#[test]
fn a_case_that_rests_on_a_hook_that_was_not_run_fails() {
    let sandbox = with_hooks("Stop", &[json!({"type": "prompt", "prompt": "Done?"})]);
    sandbox.hookctl(&["test"]).expect(2, &["there is no [[test]]"]);
    for (fields, status, text) in [
        ("expect = 'none'", 1, "was not run"),
        ("expect = 'none'\nallow-not-run = true", 0, "1 passed"),
        ("", 2, "toml:1: a test needs"),
    ] {
        sandbox.write(".claude/hookctl.toml", format!("[[test]]\nname = 't'\nevent = 'Stop'\n{fields}"));
        sandbox.hookctl(&["test"]).expect(status, &[text]);
    }
}
