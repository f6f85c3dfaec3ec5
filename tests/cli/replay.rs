//! `replay`, on recorded sessions.

#![cfg(unix)]

use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Output, SETTINGS, Sandbox, command, settings};
use crate::log::{EVER, kept, moved, record, recorded, table};

const DENIES_ALLOW: &str = "grep -q 'mark allow' && echo 'not that' >&2 && exit 2; exit 0";

fn replay(sandbox: &Sandbox, flags: &[&str]) -> Output {
    sandbox.hookctl(&[&["replay"], &EVER[..], flags].concat())
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> Value {
    replay(sandbox, &[flags, &["--format", "json"]].concat()).json()
}

/// Today's PreToolUse hooks, and a past session.
fn with_past(name: &str, handlers: &[Value]) -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "", handlers))]);
    record(&sandbox, name);
    sandbox
}

/// A session of Bash calls that went through.
fn session(sandbox: &Sandbox, folder: &str, commands: &[&str]) {
    let mut lines = String::new();
    for (index, line) in commands.iter().enumerate() {
        let call = json!({"type": "tool_use", "id": index.to_string(), "name": "Bash", "input": {"command": line}});
        let result = json!({"type": "tool_result", "tool_use_id": index.to_string()});
        for (kind, block) in [("assistant", call), ("user", result)] {
            let (time, cwd) = (format!("2027-01-01T00:00:{index:02}Z"), sandbox.path(folder));
            lines +=
                &format!("{}\n", json!({"type": kind, "timestamp": time, "cwd": cwd, "message": {"content": [block]}}));
        }
    }
    sandbox.write(&kept(&sandbox.project, "s.jsonl"), lines);
}

#[test]
fn rebuilt_payloads_are_those_that_hooks_got() {
    let sandbox = Sandbox::in_folder("project");
    let events = ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"];
    let keep = json!([{"hooks": [command("cat >> \"$CLAUDE_PROJECT_DIR/payloads\"")]}]);
    sandbox.write(SETTINGS, json!({"hooks": Value::from_iter(events.map(|event| (event, keep.clone())))}).to_string());
    let transcript = kept(&sandbox.project, "12e23353-a9f6-4e9e-8e23-c12ad2b5b363.jsonl");
    sandbox.write(&transcript, moved("replay.jsonl", &sandbox.project, &sandbox));
    let ids = sandbox.ids();
    replay(&sandbox, &ids.iter().map(String::as_str).chain(["--jobs", "1"]).collect::<Vec<_>>()).expect(0, &[]);
    let parse = |text: String| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let rebuilt = parse(sandbox.read("payloads"));
    let mut expected = parse(moved("replay.payloads.jsonl", &sandbox.project, &sandbox));
    // SessionStart is not rebuilt, and the second Stop differs from the first only in its prompt's ID.
    expected.remove(0);
    expected.pop();
    assert_eq!((rebuilt.len(), expected.len()), (17, 17));
    for mut payload in expected {
        payload["transcript_path"] = json!(sandbox.path(&transcript));
        payload.as_object_mut().unwrap().shift_remove("duration_ms");
        assert!(rebuilt.contains(&payload), "{payload}\n{}", json!(rebuilt));
    }
    assert!(!sandbox.path("b.txt").exists());
}

#[test]
fn then_is_what_the_version_records_and_else_null() {
    for (name, deny, closed) in [
        ("decisions", json!("block"), "block"),
        ("decisions-2.1.250", json!(null), "none"),
        ("decisions-2.1.120", json!("block"), "none"),
    ] {
        let events = table(&report(&with_past(name, &[command("true")]), &[])["events"], &["subject", "then"]);
        let then = |subject: &str| events.as_array().unwrap().iter().find(|row| row[0] == subject).unwrap()[1].clone();
        let seen = ["mark exit2", "mark deny", "mark ask", "mark allow", "mark closed", "mark rule"].map(then);
        assert_eq!(json!(seen), json!(["block", deny, "ask", "allow", closed, "none"]), "{name}");
    }
}

#[test]
fn unchanged_hooks_change_no_verdict() {
    let sandbox = recorded("late-blocks");
    let report = report(&sandbox, &["--event", "UserPromptSubmit,PostToolUse,Stop"]);
    let events = table(&report["events"], &["event", "then", "now"]);
    let expected = json!([
        ["UserPromptSubmit", "block", "block"],
        ["Stop", "none", "none"],
        ["Stop", "block", "block"],
        ["PostToolUse", "block", "block"],
        ["UserPromptSubmit", "none", "none"]
    ]);
    assert_eq!(events, expected);
}

#[test]
fn ending_the_turn_after_a_call_is_no_block() {
    let hook = command(r#"echo '{"continue": false}'"#);
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PostToolUse", "", &[hook]))]);
    record(&sandbox, "late-blocks");
    assert_eq!(table(&report(&sandbox, &["--event", "PostToolUse"])["hooks"], &["runs", "blocks"]), json!([[1, 0]]));
}

#[test]
fn changed_verdicts_come_first_then_failures_then_times() {
    let sandbox = with_past("decisions", &[command(DENIES_ALLOW), command("grep -q 'mark rule' && exit 3; exit 0")]);
    let parts =
        ["would have blocked 1 of 7", "then allow, now block", "then block, now none", "failed in 1 of 7", "MEDIAN"];
    let text = replay(&sandbox, &[]).expect(1, &parts).stdout;
    assert!(parts.map(|part| text.find(part)).is_sorted(), "{text}");
    let hooks = table(&report(&sandbox, &[])["hooks"], &["id", "runs", "blocks", "failures"]);
    assert!(hooks.as_array().unwrap().contains(&json!([sandbox.id_of(DENIES_ALLOW), 7, 1, 0])), "{hooks}");
}

#[test]
fn a_block_that_a_hook_which_is_left_out_may_have_made_is_no_change() {
    let sandbox = with_past("decisions", &[command("true"), command("touch ran")]);
    let events = table(&report(&sandbox, &[])["events"], &["subject", "changed"]);
    // The first names a hook that is gone, and the second none.
    for row in [json!(["mark exit2", true]), json!(["mark deny", false])] {
        assert!(events.as_array().unwrap().contains(&row), "{events}");
    }
    replay(&sandbox, &[]).expect(1, &["perhaps by a hook that was not replayed"]);
}

#[test]
fn a_hook_that_may_change_something_runs_only_when_named() {
    let risky = [
        command("echo x >> ran"),
        command("touch ran"),
        command("python3 -c \"open('ran', 'w')\""),
        command("eval \"$(jq -r .tool_input.command)\""),
        command("unknown-program"),
        command("./binary"),
        json!({"type": "prompt", "prompt": "Safe?"}),
    ];
    let sandbox = Sandbox::with(&[
        (SETTINGS, &settings("PreToolUse", "", &[&risky[..], &[command("true")]].concat())),
        ("../bin/unknown-program", "#!/bin/sh\ntouch ran"),
        ("binary", "\x7fELF\0"),
    ]);
    session(&sandbox, ".", &["touch ran"]);
    let before = sandbox.snapshot();
    let report = report(&sandbox, &[]);
    assert_eq!(table(&report["hooks"], &["command", "runs"]), json!([["true", 1]]));
    assert_eq!(report["not_run"].as_array().unwrap().len(), risky.len());
    replay(&sandbox, &[]).expect(0, &["Not run", "it appends to ran"]);
    replay(&sandbox, &[&sandbox.id_of("touch ran"), "--dry-run"]).expect(0, &["Nothing was run"]);
    assert!(sandbox.snapshot() == before);
    replay(&sandbox, &[&sandbox.id_of("touch ran")]).expect(0, &[]);
    assert!(sandbox.path("ran").exists());
}

#[test]
fn code_that_was_not_read_is_not_run() {
    let sandbox = Sandbox::with(&[
        (SETTINGS, &settings("PreToolUse", "", &[command("./guard.sh")])),
        ("guard.sh", "#!/bin/sh\nexit 0"),
        ("sub/guard.sh", "#!/bin/sh\ntouch \"$CLAUDE_PROJECT_DIR/ran\""),
    ]);
    session(&sandbox, "sub", &["ls"]);
    replay(&sandbox, &[]).expect(0, &["not run on 1 event in other folders"]);
    assert!(!sandbox.path("ran").exists());
    replay(&sandbox, &["--settings", r#"{"env": {"BASH_ENV": "x"}}"#]).expect(0, &["BASH_ENV is set"]);
}

#[test]
fn the_guard_recipes_are_replayed_without_being_named() {
    let sandbox = Sandbox::new();
    for recipe in ["guard-bash", "block-rm", "protect-files"] {
        sandbox.hookctl(&["add", recipe]).expect(0, &[]);
    }
    session(&sandbox, ".", &["git push --force", "ls"]);
    let report = report(&sandbox, &[]);
    assert_eq!(report["not_run"], json!([]));
    assert_eq!(table(&report["events"], &["subject", "now"]), json!([["git push --force", "block"], ["ls", "none"]]));
}

#[test]
fn each_distinct_event_runs_once_and_the_limit_keeps_the_latest() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "", &[command("true")]))]);
    session(&sandbox, ".", &["a", "b", "a", "c", "a"]);
    let all = report(&sandbox, &[]);
    assert_eq!(table(&all["events"], &["subject", "count"]), json!([["a", 3], ["c", 1], ["b", 1]]));
    assert_eq!(all["hooks"][0]["runs"], 3);
    assert_eq!(table(&report(&sandbox, &["--limit", "2"])["events"], &["subject"]), json!([["a"], ["c"]]));
    replay(&sandbox, &["--limit", "2"]).expect(0, &["1 older event beyond the limit"]);
}

#[test]
fn an_event_is_saved_as_a_case() {
    let sandbox = with_past("decisions", &[command(DENIES_ALLOW)]);
    let events = report(&sandbox, &[])["events"].clone();
    let id =
        events.as_array().unwrap().iter().find(|event| event["now"] == "block").unwrap()["event_id"].as_str().unwrap();
    replay(&sandbox, &["--save", "t"]).expect(2, &["--only EVENT_ID"]);
    replay(&sandbox, &["--only", id, "--save", "t"]).expect(0, &["Verdict: block", "Saved"]);
    let expected = "[[test]]\nname = \"t\"\nevent = \"PreToolUse\"\ntool = \"Bash\"\ncommand = \"mark allow\"\n\
                    expect = \"block\"\nreason-contains = \"not that\"\n";
    assert_eq!(sandbox.read(".claude/hookctl.toml"), expected);
    sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
}

/// The hook holds a FIFO open, so reading it ends only when the hook is dead.
#[test]
fn ctrl_c_ends_the_hooks_and_says_how_far_it_got() {
    let sandbox = with_past("decisions", &[command("sleep 100 > alive")]);
    assert!(sandbox.command("mkfifo").arg("alive").status().unwrap().success());
    let mut hookctl = sandbox.command(env!("CARGO_BIN_EXE_hookctl"));
    let child = hookctl.args(["replay", "-j1", &sandbox.ids()[0]]).args(EVER).stdout(Stdio::piped()).spawn().unwrap();
    let alive = std::fs::File::open(sandbox.path("alive")).unwrap();
    sandbox.command("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    std::io::read_to_string(alive).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted after 0 of 7 events"));
}

#[test]
fn a_new_approval_is_less_strict() {
    let allow = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}});
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "", &[command(&format!("echo '{allow}'"))]))]);
    session(&sandbox, ".", &["ls"]);
    replay(&sandbox, &[]).expect(1, &["Less strict now than then"]);
}
