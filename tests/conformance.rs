//! Replays what Claude Code was recorded to do. testdata/conformance/README.md describes the cases.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use common::{Case, Sandbox, in_parallel};
use hookctl::claude::time_limit::SESSION_END_VARIABLE;
use hookctl::settings::{Config, Request};
use hookctl::text::Disk;
use serde_json::{Value, json};

const FILES: [&str; 3] = ["settings.jsonl", "sources.jsonl", "further.jsonl"];
const PLAYED: [&str; 7] =
    ["SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd"];
const PASSED_ON: [&str; 2] = ["--settings", "--plugin-dir"];
const IGNORED: [&str; 2] = ["--permission-mode", "--allowedTools"];
const MAX_STOPS: usize = 9;
const MOCK_SETUP: &str = "mock >/dev/null 2>&1";

/// Recorded with dash as `/bin/sh`: it lacks bash's syntax, exits 2 for a missing script, and its `echo`, which `mark`
/// uses, reads backslashes.
const NEED_DASH: [&str; 9] = [
    "command/bash-test-under-sh",
    "command/bash-test-with-shell-bash",
    "command/here-string-under-sh",
    "command/missing-script-after-sh",
    "outcome/UserPromptSubmit-missing-script-sh",
    "if/patterns-inner",
    "if/patterns-route",
    "if/patterns-top",
    "matcher/more-on-Bash",
];
/// Recorded without PowerShell, so that a handler which asks for it fails.
const NEED_NO_POWERSHELL: [&str; 2] = ["command/exec-form-lookup", "command/on-failure-block-powershell"];

/// The cases whose hooks would behave differently on this machine than on the one where they were recorded.
fn not_for_this_machine() -> Vec<&'static str> {
    let holds = |test: &str| Sandbox::new().command("/bin/sh").args(["-c", test]).output().unwrap().status.success();
    let mut names = Vec::new();
    if holds(r#"[ -n "$BASH_VERSION" ]"#) {
        names.extend(NEED_DASH);
    }
    if holds("command -v pwsh || command -v powershell") {
        names.extend(NEED_NO_POWERSHELL);
    }
    names
}

/// The cases that depend on nothing but files and the flags that hookctl has too.
fn cases() -> Vec<Case> {
    let is_modelled = |case: &Case| {
        case.setup.as_deref().is_none_or(|setup| setup == MOCK_SETUP)
            && case.flags.iter().step_by(2).all(|flag| [PASSED_ON, IGNORED].concat().contains(&flag.as_str()))
            && !case.env.keys().any(|name| name.starts_with("CLAUDE_CODE_S") && name != SESSION_END_VARIABLE)
            // The tests may run as root, who can read anything.
            && case.name != "managed/unreadable"
    };
    FILES.into_iter().flat_map(Case::all_in).filter(is_modelled).collect()
}

fn hookctl(case: &Case, sandbox: &Sandbox, words: &[&str], input: &str) -> common::Output {
    let flags: Vec<String> = case
        .flags
        .chunks(2)
        .filter(|flag| PASSED_ON.contains(&flag[0].as_str()))
        .flatten()
        .map(|word| sandbox.relocate(word))
        .collect();
    let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
    sandbox.hookctl_with_input(&[words, &["-C", ".", "--format", "json"], &flags].concat(), &sandbox.relocate(input))
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn sorted<'a>(texts: impl Iterator<Item = &'a Value>) -> Vec<String> {
    let mut texts: Vec<String> = texts.map(|text| text.as_str().unwrap().to_owned()).collect();
    texts.sort();
    texts
}

fn agree<T: PartialEq + std::fmt::Debug>(case: &Case, recorded: T, ours: T) -> Result<(), String> {
    (recorded == ours)
        .then_some(())
        .ok_or_else(|| format!("{}\n  Claude Code {recorded:?}\n  hookctl     {ours:?}", case.name))
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn show_loads_and_skips_what_claude_code_does() {
    let cases = cases();
    assert_eq!(cases.len(), 917);
    in_parallel(&cases, |case| {
        let sandbox = case.lay_out();
        let shown = hookctl(case, &sandbox, &["show"], "");
        let is_refused = case.observed["refused_to_start"] == true;
        agree(case, is_refused, shown.status == 2 || shown.stdout.contains("will not start"))?;
        if is_refused || case.files.keys().any(|name| name.starts_with("managed/")) {
            return Ok(());
        }
        let shown = shown.json();
        ["user", "project", "local"].into_iter().try_for_each(|scope| {
            let listed =
                items(&case.observed["listed"]).filter(|row| row[2] == format!("{scope}Settings")).map(|row| &row[0]);
            let loaded = items(&shown["hooks"]).filter(|hook| hook["source"] == scope && hook["state"] != "dropped");
            agree(case, sorted(listed), sorted(loaded.map(|hook| &hook["event"])))
        })?;
        let recorded = sorted(items(&case.observed["skipped_files"])).into_iter().map(|path| sandbox.relocate(&path));
        let skipped =
            sorted(items(&shown["files"]).filter(|file| file["state"] == "skipped").map(|file| &file["path"]));
        let is_scoped = |path: &String| path.contains("/.claude/settings");
        agree(case, recorded.filter(is_scoped).collect::<Vec<_>>(), skipped.into_iter().filter(is_scoped).collect())
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn run_starts_the_same_hooks_and_reaches_the_same_verdict() {
    let mut cases = cases();
    cases.retain(|case| {
        let has_deny_rules = case.files.values().any(|file| file["permissions"].get("deny").is_some());
        let call = call_of(case);
        ["Bash", "Write", "PowerShell"].iter().any(|tool| call["tool"] == *tool)
            && !call["input"]["command"].as_str().is_some_and(|command| command.starts_with("cd "))
            && case.prompt.is_none()
            && case.observed["refused_to_start"] != true
            && !["frontmatter/", "event/"].iter().any(|kind| case.name.starts_with(kind))
            && !has_deny_rules
            && items(&case.observed["listed"]).all(|row| PLAYED.iter().any(|event| row[0] == *event))
    });
    assert_eq!(cases.len(), 787);
    let skipped = not_for_this_machine();
    let playable = cases.len() - skipped.len();
    cases.retain(|case| !skipped.contains(&case.name.as_str()));
    assert_eq!(cases.len(), playable);
    in_parallel(&cases, play_turn);
}

/// A case named `event/EVENT-...` makes that event fire, and watches for the word REASON.
#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn the_rarer_events_start_the_same_hooks_and_tell_the_model_the_same() {
    let mut cases = cases();
    cases.retain(|case| case.name.starts_with("event/"));
    assert_eq!(cases.len(), 38);
    in_parallel(&cases, |case| {
        let event = case.name.split(['/', '-']).nth(1).unwrap();
        let sandbox = case.lay_out();
        let report = hookctl(case, &sandbox, &["run", event], "").json();
        let marks = std::fs::read_to_string(sandbox.root.join("marks")).unwrap();
        let mut recorded = sorted(items(&case.observed["ran"]));
        recorded.retain(|mark| mark != "TOOL" && mark != "STOP");
        recorded.dedup();
        let saw_reason = items(&case.observed["model_saw"]).next().is_some();
        let ours = marks.lines().map(str::to_owned).collect();
        agree(case, (recorded, saw_reason), (ours, report["model_sees"].to_string().contains("REASON")))
    });
}

/// Each case invokes a skill whose one hook marks HOOK.
#[test]
fn hooks_outside_the_frontmatter_are_listed_as_dropped() {
    let mut cases = cases();
    cases.retain(|case| case.name.starts_with("unread-frontmatter/"));
    assert_eq!(cases.len(), 11);
    in_parallel(&cases, |case| {
        let shown = hookctl(case, &case.lay_out(), &["show"], "").json();
        let has_run = items(&case.observed["ran"]).any(|mark| mark == "HOOK");
        agree(case, Some(if has_run { "active" } else { "dropped" }), shown["hooks"][0]["state"].as_str())
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn a_plugin_is_loaded_in_its_own_folder_with_the_ids_that_lint_gives() {
    let hooks = common::settings("PreToolUse", "Bash", &[common::command("echo no >&2; exit 2")]);
    let sandbox = Sandbox::with(&[(".claude-plugin/plugin.json", r#"{"name": "tidy"}"#), ("hooks/hooks.json", &hooks)]);
    sandbox.hookctl(&["show"]).expect(0, &["this is the plugin tidy"]);
    let report = sandbox.hookctl(&["run", "PreToolUse", "--command", "ls", "--format", "json"]).json();
    assert_eq!(report["decision"], "block");
    let shown = sandbox.config();
    let linted = Config::load(&Disk, &shown.environment, &Request::repository()).unwrap();
    assert_eq!((shown.hooks.len(), &shown.hooks[0].id), (1, &linted.hooks[0].id));
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn show_says_when_the_hooks_are_in_the_root_and_not_the_start_folder() {
    let hooks = common::settings("Stop", "", &[common::command("true")]);
    let sandbox = Sandbox::with(&[(common::SETTINGS, &hooks), ("app/.claude/settings.json", "{}")]);
    sandbox.git(&["init", "-q"]);
    sandbox.hookctl(&["show", "-C", "app"]).expect(0, &["started in this folder would not read"]);
    sandbox.write("app/.claude/settings.json", &hooks);
    assert!(!sandbox.hookctl(&["show", "-C", "app"]).stdout.contains("would not read"));
}

fn call_of(case: &Case) -> Value {
    case.call.clone().unwrap_or(json!({"tool": "Bash", "input": {"command": "mark TOOL"}}))
}

fn play_turn(case: &Case) -> Result<(), String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let case = &case.with_port(listener.local_addr().unwrap().port());
    let sandbox = case.lay_out();
    let marks = sandbox.root.join("marks");
    // Without a mock, the case is about a port on which nobody listens.
    if let Some(listener) = Some(listener).filter(|_| case.setup.is_some()) {
        let (marks, replies) = (marks.clone(), case.files.get("replies.json").cloned().unwrap_or_default());
        std::thread::spawn(move || listener.incoming().for_each(|stream| answer(stream.unwrap(), &marks, &replies)));
    }
    // Starting hookctl for an event that the case never names would only cost time.
    let mentions = json!([case.files, case.flags, case.observed["listed"]]).to_string();
    let mut has_ended = false;
    let mut decide = |mut payload: Value, event: &str| {
        payload["hook_event_name"] = event.into();
        let is_skipped = has_ended && event == "Stop" || !mentions.contains(event);
        let report = if is_skipped {
            json!({"decision": "none"})
        } else {
            hookctl(case, &sandbox, &["run", "--payload", "-"], &payload.to_string()).json()
        };
        has_ended |= report["ends_turn"] == true;
        report["decision"].as_str().unwrap().to_owned()
    };
    let (call, seen) = (call_of(case), &case.observed["tool"]);
    let tool = json!({"tool_name": call["tool"], "tool_input": call["input"]});
    let needs_permission =
        case.flags.iter().any(|flag| flag == "default") && !case.flags.iter().any(|flag| flag == "--allowedTools");
    decide(json!({"source": "startup"}), "SessionStart");
    let went_ahead = decide(json!({"prompt": "go"}), "UserPromptSubmit") == "none"
        && match decide(tool.clone(), "PreToolUse").as_str() {
            "none" if needs_permission => decide(tool.clone(), "PermissionRequest") == "allow",
            "ask" => decide(tool.clone(), "PermissionRequest") == "allow",
            decision => decision == "none" || decision == "allow",
        };
    if seen == "ok" {
        decide(tool, "PostToolUse");
    }
    (0..if seen.is_null() { 0 } else { MAX_STOPS })
        .any(|turn| decide(json!({"stop_hook_active": turn > 0}), "Stop") == "none");
    decide(json!({"reason": "other"}), "SessionEnd");
    let mut ran: Vec<String> = std::fs::read_to_string(marks).unwrap_or_default().lines().map(str::to_owned).collect();
    let recorded =
        sorted(items(&case.observed["ran"])).into_iter().filter(|mark| mark != "TOOL" && mark != "REWRITTEN");
    let mut recorded: Vec<String> = recorded.map(|mark| sandbox.relocate(&mark)).collect();
    ran.sort();
    recorded.sort();
    agree(case, (recorded, seen == "ok" || seen == "failed"), (ran, went_ahead))
}

/// Does what the recorded cases' mock server did: marks the path and one header, then gives the scripted reply.
fn answer(stream: TcpStream, marks: &Path, replies: &Value) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
    reader.read_exact(&mut vec![0; header("content-length:").parse().unwrap()]).unwrap();
    let path = head[0].split(' ').nth(1).unwrap();
    let mut marks = std::fs::File::options().append(true).create(true).open(marks).unwrap();
    marks.write_all(format!("{}\n", format!("{path} {}", header("x-t:")).trim()).as_bytes()).unwrap();
    let reply = replies.get(path).cloned().unwrap_or(json!([200, "", 0]));
    std::thread::sleep(Duration::from_secs_f64(reply[2].as_f64().unwrap()));
    let body = reply[1].as_str().unwrap();
    // After a timeout nobody is listening.
    let _ =
        write!(&stream, "HTTP/1.1 {} X\r\nlocation: /next\r\ncontent-length: {}\r\n\r\n{body}", reply[0], body.len());
}
