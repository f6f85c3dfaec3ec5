//! The three guards. A dangerous command is only ever text in the event that a guard reads.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{test_cases, test_data, with_recipe};
use crate::common::{Sandbox, in_parallel};

const GUARDS: [&str; 3] = ["guard-bash", "block-rm", "protect-files"];

struct Call {
    guard: String,
    tool: String,
    subject: String,
}

/// dangerous.txt describes the format.
fn calls_in(name: &str) -> Vec<Call> {
    let text = test_data(name);
    let (mut calls, mut section) = (Vec::new(), None);
    for line in text.lines().filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            section = heading.split_once(' ');
        } else if let Some((guard, tool)) = section {
            calls.push(Call { guard: guard.into(), tool: tool.into(), subject: line.replace('⏎', "\n") });
        }
    }
    calls
}

fn event(tool: &str, subject: &str) -> String {
    let field = if matches!(tool, "Bash" | "PowerShell") { "command" } else { "file_path" };
    json!({"tool_name": tool, "tool_input": {field: subject}}).to_string()
}

/// "none", or the reason of the guard's refusal.
fn answer(sandbox: &Sandbox, guard: &str, project: &str, event: &str) -> String {
    let mut command = sandbox.command(sandbox.path(&format!(".claude/hooks/{guard}.sh")).to_str().unwrap());
    command.env("CLAUDE_PROJECT_DIR", project).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.code() {
        Some(0) if output.stdout.is_empty() && output.stderr.is_empty() => "none".into(),
        Some(0) => serde_json::from_slice::<Value>(&output.stdout).unwrap()["hookSpecificOutput"].to_string(),
        Some(2) => String::from_utf8(output.stderr).unwrap(),
        _ => panic!("{guard} failed on {event}: {output:?}"),
    }
}

#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, flags: &[&str], cases: &[(&str, &str)]) {
    for (subject, verdict) in cases {
        sandbox
            .hookctl(&[&["run", "PreToolUse"], flags, &[subject]].concat())
            .expect(0, &[&format!("Verdict: {verdict}")]);
    }
}

#[test]
fn dangerous_calls_are_refused() {
    let (sandbox, calls) = (with_recipe(&GUARDS), calls_in("dangerous.txt"));
    assert_eq!(calls.len(), 245);
    in_parallel(&calls, |call| {
        let answer = answer(&sandbox, &call.guard, "/project", &event(&call.tool, &call.subject));
        let is_refused = answer.starts_with("Blocked") || answer.contains(r#""permissionDecision":"deny""#);
        if is_refused { Ok(()) } else { Err(format!("{}: {answer}", call.subject)) }
    });
}

#[test]
fn harmless_calls_pass_all_guards() {
    let (sandbox, calls) = (with_recipe(&GUARDS), calls_in("harmless.txt"));
    assert_eq!(calls.len(), 176);
    in_parallel(&calls, |call| {
        let answers = GUARDS.map(|guard| answer(&sandbox, guard, "/project", &event(&call.tool, &call.subject)));
        if answers == ["none"; 3] { Ok(()) } else { Err(format!("{}: {answers:?}", call.subject)) }
    });
}

#[test]
fn each_guard_passes_its_cases_as_a_hook() {
    in_parallel(&[("protect-files", 12), ("block-rm", 23), ("guard-bash", 16)], |(name, count)| {
        test_cases(&with_recipe(&[name]), name, *count);
        Ok(())
    });
}

#[test]
fn guards_fail_closed() {
    for name in GUARDS {
        let sandbox = with_recipe(&[name]);
        assert!(answer(&sandbox, name, "/project", "no event").contains("refused unchecked"));
        sandbox.write("../bin/awk", "#!/bin/sh\nexit 127");
        sandbox.hookctl(&["run", "PreToolUse", "--command", "ls"]).expect(0, &["Verdict: block", "awk is missing"]);
        std::fs::remove_file(sandbox.path(".claude/hooks/hook-lib.sh")).unwrap();
        sandbox
            .hookctl(&["run", "PreToolUse", "--command", "ls"])
            .expect(0, &["Verdict: block", "hook-lib.sh is missing"]);
        sandbox.hookctl(&["add", name]).expect(0, &["Restored"]);
    }
}

#[test]
fn only_a_pattern_of_guard_bash_needs_jq() {
    let sandbox = with_recipe(&GUARDS);
    sandbox.write("../bin/jq", "#!/bin/sh\nexit 127");
    assert_verdicts(&sandbox, &["--command"], &[("ls", "none")]);
    sandbox.hookctl(&["add", "guard-bash", "--pattern", "x"]).expect(0, &["needs jq"]);
    assert_verdicts(&sandbox, &["--command"], &[("ls", "block")]);
}

#[test]
fn own_patterns_are_taken_as_text() {
    let sandbox = with_recipe(&["protect-files", "--pattern", "it's $HOME/", "--pattern", "*.p[e]m"]);
    assert_verdicts(&sandbox, &["--file"], &[("it's $HOME/a", "block"), ("keys/A.PEM", "block"), (".env", "none")]);
    let sandbox = with_recipe(&["guard-bash", "--pattern", r#"(?i)npm\s+"?publish"#, "--ask"]);
    assert_verdicts(&sandbox, &["--command"], &[("NPM  publish", "ask"), ("npm test", "none")]);
}

#[test]
fn allow_lets_through_only_what_it_names() {
    let sandbox =
        with_recipe(&["block-rm", "--allow", "rm -rf node_modules", "--allow", "dist", "--allow", "/scratch/*"]);
    let cases = [
        ("rm -rf node_modules", "none"),
        ("cd web && sudo rm -fr ./node_modules/ dist/old && npm ci", "none"),
        ("rm -rf /scratch/a", "none"),
        ("rm -rf node_modules src", "block"),
        ("rm -rf node_modules; rm -rf src", "block"),
        ("rm -rf node_modules/../src", "block"),
        ("rm -rf node_modules_old", "block"),
        ("rm -rf /usr/lib/node_modules", "block"),
        ("rm -rf /scratch/../etc", "block"),
        ("rm -rf ~/scratch/a", "block"),
        ("ls | xargs rm -rf", "block"),
    ];
    assert_verdicts(&sandbox, &["--command"], &cases);

    let sandbox = with_recipe(&["guard-bash", "--allow", "git push -f origin me/*", "--allow", "git branch -D *"]);
    let cases = [
        ("git push -f origin me/fix", "none"),
        ("git branch -D a b", "none"),
        ("git push -f origin me/fix main", "block"),
        ("git branch -D a && git reset --hard", "block"),
    ];
    assert_verdicts(&sandbox, &["--command"], &cases);

    let sandbox = with_recipe(&["protect-files", "--allow", ".env.test"]);
    assert_verdicts(&sandbox, &["--file"], &[("app/.env.test", "none"), (".env", "block")]);
}

#[test]
fn guards_can_ask() {
    let sandbox = with_recipe(&[&GUARDS[..], &["--ask"]].concat());
    assert_verdicts(&sandbox, &["--command"], &[("rm -rf a", "ask"), ("git stash clear", "ask"), ("ls", "none")]);
    assert_verdicts(&sandbox, &["--file"], &[("a \"b\"\n\t/.env", "ask")]);
}

#[test]
fn secrets_are_kept_from_being_read_on_request() {
    let sandbox = with_recipe(&["protect-files"]);
    assert_verdicts(&sandbox, &["--tool", "Read", "--file"], &[(".env", "none")]);
    assert_verdicts(&sandbox, &["--command"], &[("cat .env", "none")]);
    sandbox.hookctl(&["add", "protect-files", "--secrets"]).expect(0, &[]);
    let files = [
        (".env", "block"),
        ("id_rsa", "block"),
        ("id_rsa.pub", "none"),
        (".env.example", "none"),
        ("Cargo.lock", "none"),
    ];
    assert_verdicts(&sandbox, &["--tool", "Read", "--file"], &files);
    let commands = [
        ("cat .env*", "block"),
        ("grep -i key app/.env.local", "block"),
        ("base64 < ~/.aws/credentials", "block"),
        ("grep -rn .env src --exclude .env", "none"),
        ("git commit -m 'cat .env'", "none"),
    ];
    assert_verdicts(&sandbox, &["--command"], &commands);
}

#[test]
fn the_projects_own_path_is_left_out_in_each_spelling_of_windows() {
    let sandbox = with_recipe(&["protect-files"]);
    for project in [r"C:\Work\.env\é", "c:/work/.env/é", "/c/Work/.env/é"] {
        let of = |file| answer(&sandbox, "protect-files", project, &event("Edit", file).replace('é', r"\u00e9"));
        assert_eq!(of(r"C:\Work\.env\é\src\new.rs"), "none");
        assert!(of(r"C:\Work\.env\é\.git\HEAD").starts_with("Blocked: .git/"));
    }
}
