//! `run` with command hooks, which need a shell.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use super::with_hooks;
use crate::common::{SETTINGS, Sandbox, command};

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
fn hooks_get_claude_codes_variables() {
    let sandbox = with_hooks("Stop", &[command(r#"[ "$CLAUDE_PID $CLAUDE_CODE_CHILD_SESSION" = "$PPID 1" ]"#)]);
    assert_eq!(sandbox.list(&["run", "Stop"], "hooks")[0]["exit"], 0);
}

#[test]
fn session_end_hooks_get_a_second_and_a_half_unless_the_limit_is_raised() {
    let mut sandbox = with_hooks("SessionEnd", &[command("sleep 2")]);
    assert_eq!(sandbox.list(&["run", "SessionEnd"], "hooks")[0]["ending"], "timed out");
    sandbox.env.insert("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS".into(), "50000".into());
    assert_eq!(sandbox.list(&["run", "SessionEnd"], "hooks")[0]["exit"], 0);
}

#[test]
fn powershell_is_started_as_claude_code_starts_it() {
    let handler = json!({"type": "command", "shell": "powershell", "command": "& ${CLAUDE_PROJECT_DIR}/g.ps1"});
    let mut sandbox = with_hooks("Stop", &[handler]);
    sandbox.write("../bin/pwsh", "#!/bin/sh\nprintf '%s|' \"$@\"");
    sandbox.env.insert("CLAUDE_CODE_SHELL_PREFIX".into(), "false".into());
    assert_eq!(
        sandbox.list(&["run", "Stop"], "hooks")[0]["stdout"],
        "-NoProfile|-NonInteractive|-ExecutionPolicy|Bypass|-Command|& ${env:CLAUDE_PROJECT_DIR}/g.ps1\n\
         ; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }|"
    );
}

#[test]
fn a_credential_that_a_hook_echoes_is_hidden_and_a_plain_value_is_not() {
    let hooks = [json!({"hooks": [command("echo \"$MODE $DB_PASSWORD\" >&2; exit 2")]})];
    let file = json!({"env": {"MODE": "block", "DB_PASSWORD": "hunter2hunter2"}, "hooks": {"PreToolUse": hooks}});
    let sandbox = Sandbox::with(&[(SETTINGS, &file.to_string())]);
    let text = sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Verdict: block", "stderr: block ***"]).stdout;
    let json = sandbox.hookctl(&["run", "PreToolUse", "--format", "json"]);
    assert_eq!(json.json()["decision"], "block");
    assert!(!text.contains("hunter2") && !json.stdout.contains("hunter2"), "{text}");
    let case = "[[test]]\nname = 't'\nevent = 'PreToolUse'\nreason-contains = 'hunter2hunter2'";
    sandbox.write(".claude/hookctl.toml", case);
    sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
}
