//! `self-check`, given the events that Claude Code sends after a tool call.

use serde_json::{Value, json};

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

const SCRIPT: &str = ".claude/hooks/guard.sh";
const GUARD: &str = "#!/bin/sh\nif jq -r .tool_input.command | grep -q rm; then\n  echo Blocked >&2\n  exit 1\nfi\n";

fn guard_hook(matcher: &str) -> String {
    settings("PreToolUse", matcher, &[command(&format!("sh \"$CLAUDE_PROJECT_DIR\"/{SCRIPT}"))])
}

fn miscased() -> String {
    settings("PostToolUse", "edit", &[command("true")])
}

/// What Claude is told. It never fails, blocks or writes.
fn told(sandbox: &Sandbox, mut event: Value) -> String {
    event["hook_event_name"] = "PostToolUse".into();
    event["cwd"] = json!(sandbox.project);
    let files = sandbox.snapshot();
    let output = sandbox.hookctl_with_input(&["self-check"], &event.to_string()).expect(0, &[]);
    assert_eq!((output.stderr.as_str(), sandbox.snapshot() == files), ("", true));
    if output.stdout.is_empty() {
        return String::new();
    }
    let context = output.json()["hookSpecificOutput"]["additionalContext"].clone();
    assert_eq!(
        output.json(),
        json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": context}})
    );
    context.as_str().unwrap().replace('\\', "/")
}

fn write(sandbox: &Sandbox, path: &str, text: &str) -> String {
    let original = std::fs::read_to_string(sandbox.path(path)).ok();
    sandbox.write(path, text);
    let response = json!({"type": if original.is_some() { "update" } else { "create" }, "originalFile": original});
    told(
        sandbox,
        json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.path(path)}, "tool_response": response}),
    )
}

fn bash(sandbox: &Sandbox, line: &str, milliseconds: u32) -> String {
    told(sandbox, json!({"tool_name": "Bash", "tool_input": {"command": line}, "duration_ms": milliseconds}))
}

#[track_caller]
fn assert_says(message: &str, wanted: &[&str], unwanted: &[&str]) {
    assert!(wanted.iter().all(|text| message.contains(text)), "{message}");
    assert!(unwanted.iter().all(|text| !message.contains(text)), "{message}");
}

#[test]
fn claude_hears_of_the_written_file_and_of_nothing_old_elsewhere() {
    let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("Bash")), (SCRIPT, GUARD), (LOCAL, &miscased())]);
    let message = write(&sandbox, SETTINGS, &guard_hook("bash"));
    assert_says(&message, &[".claude/settings.json:5:21: error[matcher-case]", "write `Bash`"], &["exit-1", "local"]);
    let message = write(&sandbox, SCRIPT, &format!("{GUARD}# more\n"));
    assert_says(&message, &["guard.sh:4:", "warning[exit-1-for-policy]", "exit 2"], &["matcher-case"]);
    assert_eq!(write(&sandbox, SCRIPT, &GUARD.replace("exit 1", "exit 2")), "");
}

#[test]
fn every_kind_of_hook_file_is_checked() {
    let skill =
        "---\nhooks:\n  PostToolUse:\n    - matcher: edit\n      hooks: [{type: command, command: 'true'}]\n---\n";
    for (path, text, expected) in [
        (USER, miscased().as_str(), "matcher-case"),
        (LOCAL, &miscased(), "matcher-case"),
        ("plugins/one/hooks/hooks.json", &miscased(), "matcher-case"),
        (".claude/skills/a/SKILL.md", skill, "matcher-case"),
        (".claude/agents/a.md", skill, "matcher-case"),
        (".claude/hooks.json", &miscased(), "never-read-file"),
        (".claude/hookctl.toml", "[rules]\nnope = 'off'", "hookctl.toml:2: error there is no rule"),
    ] {
        let sandbox = Sandbox::with(&[("plugins/one/.claude-plugin/plugin.json", r#"{"name": "one"}"#)]);
        assert_says(&write(&sandbox, path, text), &[expected], &[]);
    }
}

#[test]
fn a_script_is_checked_when_it_is_registered_and_so_is_what_it_sources() {
    let sandbox = Sandbox::new();
    assert_eq!(write(&sandbox, "lib.sh", GUARD), "");
    assert_eq!(write(&sandbox, SCRIPT, ". \"$CLAUDE_PROJECT_DIR\"/lib.sh\n"), "");
    assert_says(&write(&sandbox, SETTINGS, &guard_hook("Bash")), &["lib.sh:4:"], &[]);
    assert_says(&write(&sandbox, "lib.sh", GUARD), &["lib.sh:4:"], &[]);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_new_script_that_is_not_executable_is_reported() {
    let hook = settings("Setup", "", &[command("\"$CLAUDE_PROJECT_DIR\"/a.sh")]);
    assert_says(&write(&Sandbox::with(&[(SETTINGS, &hook)]), "a.sh", "true\n"), &["not-executable", "chmod"], &[]);
}

#[test]
fn claude_hears_of_hooks_that_no_longer_run() {
    let before = settings("Stop", "", &[command("make check"), command("notify-send done")]);
    for (now, wanted) in [
        ("{}".to_owned(), "make check"),
        (settings("Stop", "", &[command("notify-send done")]), "make check"),
        (settings("Setup", "", &[command("true")]), "make check"),
        (before.replacen('{', "{,", 1), "skips .claude/settings.json"),
        (before.replacen('{', r#"{"disableAllHooks": true,"#, 1), "make check"),
    ] {
        assert_says(&write(&Sandbox::with(&[(SETTINGS, &before)]), SETTINGS, &now), &[wanted, "no longer"], &[]);
    }
    assert_eq!(write(&Sandbox::with(&[(SETTINGS, &before)]), SETTINGS, &before.replace("check", "check -s")), "");

    let skill = "---\nhooks:\n  Stop: [{hooks: [{type: command, command: make check}]}]\n---\n";
    let sandbox = Sandbox::with(&[(".claude/skills/a/SKILL.md", skill)]);
    assert_says(&write(&sandbox, ".claude/skills/a/SKILL.md", "Text"), &["make check"], &[]);
}

#[test]
fn other_writes_and_odd_events_get_no_answer() {
    let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("bash")), (SCRIPT, GUARD)]);
    for path in ["src/main.rs", "README.md", "package.json", "other.sh", "Makefile", ".claude/notes.json"] {
        assert_eq!(write(&sandbox, path, "{,"), "", "{path}");
    }
    assert_eq!(told(&sandbox, json!({"tool_input": {}})), "");
    for input in ["", "[1", r#"{"tool_input": 3}"#] {
        assert_eq!(sandbox.hookctl_with_input(&["self-check"], input).expect(0, &[]).stdout, "");
    }
}

#[test]
fn a_change_through_bash_is_noticed_by_its_time() {
    // Long enough for a slow machine.
    const MINUTE: u32 = 60_000;
    let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("bash")), (SCRIPT, "exit 0\n")]);
    assert_eq!(bash(&sandbox, "ls", 0), "");
    assert_says(&bash(&sandbox, "sed -i s/B/b/ .claude/settings.json", MINUTE), &["matcher-case"], &[]);
    assert_says(&bash(&sandbox, "make hooks", MINUTE), &["matcher-case"], &[]);
    std::fs::remove_file(sandbox.path(SCRIPT)).unwrap();
    assert_says(&bash(&sandbox, "cd .claude/hooks && rm guard.sh", MINUTE), &["missing-script"], &[]);
}

#[test]
fn the_message_is_short_and_has_no_credentials() {
    let line = |number| format!("curl -H 'Authorization: Bearer hunter2hunter2A9' $CLAUDE_PROJECT_DIR/{number}");
    let hooks = settings("Stop", "", &(0..200).map(|number| command(&line(number))).collect::<Vec<_>>());
    let sandbox = Sandbox::new();
    for text in [hooks.as_str(), "{}"] {
        let message = write(&sandbox, SETTINGS, text);
        assert_says(&message, &["more"], &["hunter2"]);
        assert!(message.len() < 10_000);
    }
}

#[test]
fn a_script_that_went_with_its_folder_is_missed() {
    for line in ["rm -r .claude/hooks", "rm -r .claude/hooks/*"] {
        let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("Bash")), (SCRIPT, GUARD)]);
        std::fs::remove_dir_all(sandbox.path(".claude/hooks")).unwrap();
        assert_says(&bash(&sandbox, line, 0), &["missing-script"], &[]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn hooks_that_went_with_their_file_are_missed() {
    for line in ["rm .claude/settings.json", "rm -r .claude"] {
        let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("make check")]))]);
        sandbox.commit();
        std::fs::remove_file(sandbox.path(SETTINGS)).unwrap();
        assert_says(&bash(&sandbox, line, 0), &["no longer do", "make check"], &[]);
        assert_eq!(bash(&sandbox, "ls", 0), "");
    }
}
