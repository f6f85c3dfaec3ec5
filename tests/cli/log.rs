//! `log`, on recorded sessions.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, command, settings};

/// The samples grow older, so each command says from when.
pub const EVER: [&str; 2] = ["--since", "2020-01-01"];

pub fn sample(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/transcripts").join(name)).unwrap()
}

/// A sample as if it had been recorded in `start`.
pub fn moved(name: &str, start: &Path, sandbox: &Sandbox) -> String {
    let escaped = |path: &Path| json!(path).to_string().trim_matches('"').to_owned();
    sample(name).replace("/case/project", &escaped(start)).replace("/case/home", &escaped(&sandbox.root.join("home")))
}

/// The path of a file among the sessions started in `start`.
pub fn kept(start: &Path, name: &str) -> String {
    let folder = start.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("../home/.claude/projects/{folder}/{name}")
}

pub fn record(sandbox: &Sandbox, name: &str) {
    let file = format!("{name}.jsonl");
    sandbox.write(&kept(&sandbox.project, &file), moved(&file, &sandbox.project, sandbox));
}

/// A project with a sample's settings and its session.
pub fn recorded(name: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &sample(&format!("{name}.settings.json")))]);
    record(&sandbox, name);
    sandbox
}

fn log(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.hookctl(&[&["log", "--format", "json"], &EVER[..], flags].concat()).json()
}

/// The named fields of each item, as rows.
pub fn table(items: &Value, fields: &[&str]) -> Value {
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| fields.iter().map(|field| item[field].clone()).collect::<Value>())
        .collect()
}

/// Its records, blocks, failures, timeouts and total time.
#[track_caller]
fn figures(report: &Value, event: &str, start: &str) -> Value {
    let is_it =
        |hook: &&Value| hook["event"] == event && hook["command"].as_str().is_some_and(|it| it.starts_with(start));
    let found: Vec<&Value> = report["hooks"].as_array().unwrap().iter().filter(is_it).collect();
    assert!(found.len() == 1 && found[0]["id"].is_string(), "{found:?}");
    table(&json!(found), &["records", "blocks", "failures", "timeouts", "total_ms"])[0].clone()
}

#[test]
fn each_outcome_counts_and_hooks_side_by_side_count_once() {
    let sandbox = recorded("tool-outcomes");
    let report = log(&sandbox, &[]);
    assert_eq!(figures(&report, "PreToolUse", "sleep 5"), json!([1, 0, 0, 1, 1003]));
    assert_eq!(figures(&report, "PreToolUse", "no-such-cmd"), json!([1, 0, 1, 0, 8]));
    assert_eq!(figures(&report, "PostToolUse", "echo plain"), json!([1, 0, 0, 0, 5]));
    assert_eq!(figures(&report, "PreToolUse", "true"), json!([0, 0, 0, 0, null]));
    assert_eq!((&report["hooks"][0]["command"], &report["waited_ms"]), (&json!("sleep 5"), &json!(1008)));
    let texts = ["left no record", "matches 1 recorded event; `hookctl replay", "Bash mark TOOL exit 1: broke"];
    sandbox.hookctl(&[&["log", "--limit", "20"], &EVER[..]].concat()).expect(0, &texts);
}

#[test]
fn a_block_is_tied_to_a_hook_only_where_the_version_records_it() {
    let exit_2 = json!(["echo nope >&2; exit 2", "mark exit2", "nope"]);
    let blocks =
        |name| table(&log(&recorded(name), &["--outcome", "blocked"])["entries"], &["command", "subject", "text"]);
    let newest = blocks("decisions");
    assert_eq!((&newest[0], &newest[1]), (&exit_2, &json!([null, "mark deny", "why"])));
    assert_eq!(newest.as_array().unwrap().len(), 3);
    assert_eq!(blocks("decisions-2.1.250"), json!([exit_2]));
    let oldest = blocks("decisions-2.1.120");
    assert!(oldest[1][0].as_str().unwrap().contains("deny") && oldest.as_array().unwrap().len() == 2, "{oldest}");
}

#[test]
fn a_stop_hook_counts_once_however_it_is_recorded() {
    let report = log(&recorded("late-blocks"), &[]);
    assert_eq!(figures(&report, "Stop", "sleep 0.3"), json!([2, 0, 0, 0, 606]));
    assert_eq!(figures(&report, "Stop", "echo broke"), json!([2, 0, 2, 0, 6]));
    assert_eq!(figures(&report, "Stop", "jq"), json!([2, 1, 0, 0, 15]));
    assert_eq!(figures(&report, "UserPromptSubmit", "grep"), json!([1, 1, 0, 0, null]));
    let stops = log(&recorded("debug"), &["--event", "Stop", "--outcome", "blocked"]);
    assert_eq!(figures(&stops, "Stop", "jq"), json!([1, 1, 0, 0, null]));
    assert_eq!(stops["entries"].as_array().unwrap().len(), 1);
}

#[test]
fn a_debug_log_adds_silent_runs_and_names_and_doubles_nothing() {
    let sandbox = recorded("debug");
    let before = log(&sandbox, &[]);
    assert_eq!(figures(&before, "PreToolUse", "sleep 0.2"), json!([0, 0, 0, 0, null]));
    // The reason starts with `[why]: `, which is no command.
    assert!(table(&before["entries"], &["command", "text"]).as_array().unwrap().contains(&json!([null, "[why]: not"])));
    sandbox.write("../home/.claude/debug/debug.txt", sample("debug.debug.txt"));
    let after = log(&sandbox, &[]);
    assert_eq!(figures(&after, "PreToolUse", "sleep 0.2")[0], 5);
    assert_eq!(figures(&after, "PreToolUse", "echo hi"), figures(&before, "PreToolUse", "echo hi"));
    assert_eq!(figures(&after, "PreToolUse", "echo '{"), json!([1, 1, 0, 0, 26]));
    assert_eq!(figures(&after, "PostToolUse", "sleep 4"), json!([1, 0, 0, 1, 1036]));
    assert_eq!(figures(&after, "UserPromptSubmit", "grep"), json!([2, 1, 0, 0, 52]));
    assert_eq!(figures(&after, "SessionEnd", "exit 1"), json!([1, 0, 1, 0, null]));
}

#[test]
fn rarer_blocks_count_once_with_and_without_a_debug_log() {
    let sandbox = Sandbox::with(&[(SETTINGS, &sample("rare.settings.json"))]);
    // Paths stay as recorded: a debug log does not escape the backslashes of Windows as a transcript does.
    sandbox.write(&kept(&sandbox.project, "rare.jsonl"), sample("rare.jsonl"));
    let blocks = || table(&log(&sandbox, &["--outcome", "blocked"])["entries"], &["event", "text"]);
    let without = blocks();
    assert_eq!((&without[2], without.as_array().unwrap().len()), (&json!(["PermissionRequest", "not that"]), 6));
    assert_eq!(figures(&log(&sandbox, &[]), "Stop", "jq"), json!([2, 1, 0, 0, 74]));
    sandbox.write("../home/.claude/debug/rare.txt", sample("rare.debug.txt"));
    assert_eq!(blocks(), without);
}

#[test]
fn subagents_count_and_a_fork_does_not() {
    let sandbox = recorded("subagent");
    let agent = "subagent/subagents/agent-a113fcc08e47d3834.jsonl";
    sandbox.write(&kept(&sandbox.project, agent), moved(agent, &sandbox.project, &sandbox));
    sandbox.write(&kept(&sandbox.project, "the-fork.jsonl"), moved("subagent.jsonl", &sandbox.project, &sandbox));
    let report = log(&sandbox, &[]);
    assert_eq!(figures(&report, "PreToolUse", "echo pre"), json!([2, 0, 0, 0, 10]));
    assert_eq!(figures(&report, "SubagentStop", "jq"), json!([1, 1, 0, 0, null]));
    assert_eq!(figures(&log(&sandbox, &["--session", "the"]), "PreToolUse", "echo pre")[0], 1);
}

#[test]
fn a_plugins_hook_is_found_by_its_path_in_any_version() {
    let sandbox = Sandbox::with(&[
        ("../cache/market/p/2.0/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ("../cache/market/p/2.0/hooks/hooks.json", &sample("plugin.settings.json")),
    ]);
    let old_root = json!(sandbox.path("../cache/market/p/1.0")).to_string();
    let transcript = sample("plugin.jsonl").replace("/case/home/.claude/skills/p", old_root.trim_matches('"'));
    sandbox.write(&kept(&sandbox.project, "s.jsonl"), transcript);
    let report = log(&sandbox, &["--plugin-dir", "../cache/market/p/2.0"]);
    assert_eq!(figures(&report, "PreToolUse", "\"${CLAUDE_PLUGIN_ROOT}\"/g.sh"), json!([1, 1, 0, 0, null]));
    assert_eq!(figures(&report, "PreToolUse", "echo")[0], 1);
}

#[test]
fn a_hook_that_is_gone_is_kept_and_an_ambiguous_record_names_none() {
    let checking = |line| json!({"type": "command", "command": line, "statusMessage": "Checking"});
    let sandbox = recorded("late-blocks");
    sandbox.write(SETTINGS, settings("Stop", "", &[checking("a"), checking("b"), command("true")]));
    let rows = table(&log(&sandbox, &[])["hooks"], &["id", "command", "records"]);
    for row in [json!([null, "Checking", 2]), json!([null, "echo nope >&2; exit 2", 1])] {
        assert!(rows.as_array().unwrap().contains(&row), "{rows}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn subfolders_and_worktrees_belong_to_the_project_and_namesakes_do_not() {
    let sandbox = Sandbox::with(&[("sub/file", "")]);
    sandbox.commit();
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    let namesake = format!("../{}-sub", sandbox.project.file_name().unwrap().display());
    for (start, name) in [("sub", "async"), ("../linked", "http"), (namesake.as_str(), "decisions")] {
        let (start, file) = (sandbox.path(start), format!("{name}.jsonl"));
        sandbox.write(&kept(&start, &file), moved(&file, &start, &sandbox));
    }
    assert_eq!(log(&sandbox, &[])["read"]["sessions"], 2);
    assert_eq!(log(&sandbox, &["-C", "../linked"])["read"]["sessions"], 2);
    assert_eq!(log(&sandbox, &["--all-projects"])["read"]["sessions"], 3);
}

#[test]
fn filters_narrow_the_entries_and_old_files_are_not_opened() {
    let sandbox = recorded("decisions");
    let count = |flags: &[&str]| log(&sandbox, flags)["entries"].as_array().unwrap().len();
    let id = sandbox.id_of("exit 1");
    assert_eq!([count(&[]), count(&["--hook", &id]), count(&["--event", "Stop"]), count(&["-n", "2"])], [6, 1, 0, 2]);
    assert_eq!(count(&["--until", "2027-01-02T13:34:06.210Z"]), 2);
    sandbox.hookctl(&[&["log", "--hook", &id], &EVER[..]].concat()).expect(0, &["no hook is named in 1 block"]);
    sandbox.hookctl(&["log", "--since", "soon"]).expect(2, &["write a span"]);
    let file = File::options().write(true).open(sandbox.path(&kept(&sandbox.project, "decisions.jsonl"))).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    assert_eq!(log(&sandbox, &[])["read"]["bytes"], 0);
    sandbox.hookctl(&["log"]).expect(0, &["No session of this project is recorded"]);
}

/// The record of a PreToolUse hook that failed just now. `stderr` is put in as JSON.
fn failure(stderr: &str) -> String {
    let attachment =
        json!({"type": "hook_non_blocking_error", "hookEvent": "PreToolUse", "stderr": "?", "command": "g"});
    let record =
        json!({"type": "attachment", "attachment": attachment, "timestamp": jiff::Timestamp::now().to_string()});
    format!("{record}\n").replace('?', stderr)
}

#[test]
fn damaged_lines_are_skipped_and_counted_and_odd_ones_are_read() {
    let sandbox = Sandbox::new();
    let whole = failure("a");
    let lines = [
        format!("\u{feff}{}", whole.replace('\n', "\r\n\n")),
        whole.replace("hook_non_blocking_error", "hook_of_the_future"),
        failure(r"half a pair \ud83d"),
        failure(&"long ".repeat(2 << 20)),
        "\0\0\0\n".into(),
        whole[..40].into(),
    ];
    sandbox.write(&kept(&sandbox.project, "s.jsonl"), lines.concat());
    let report = log(&sandbox, &[]);
    assert_eq!((&report["hooks"][0]["failures"], &report["skipped"]), (&json!(3), &json!(3)));
    sandbox.hookctl(&["log"]).expect(0, &["skipped 2 cut-off or damaged lines and 1 unknown record"]);
}

#[test]
fn output_is_redacted_and_escaped_and_nothing_is_written() {
    let sandbox = Sandbox::with(&[(SETTINGS, r#"{"env": {"DB_PASSWORD": "hunter2hunter2"}}"#)]);
    let record = failure(r"\u001b]0;title\u0007 hunter2hunter2 curl -H 'X-API-Key: abcd1234efgh5678'");
    sandbox.write(&kept(&sandbox.project, "s.jsonl"), record.replace("PreToolUse", r"Pre\u001b[2J"));
    let before = sandbox.snapshot();
    for flags in [&["log", "--color", "always"][..], &["log", "--list"], &["log", "--format", "json"]] {
        let output = sandbox.hookctl(flags).expect(0, &["title"]).stdout;
        assert!(["\x1b]", "\x1b[2J", "hunter2", "abcd1234"].iter().all(|text| !output.contains(text)), "{output}");
    }
    assert!(sandbox.snapshot() == before);
}

#[test]
fn follow_shows_a_record_when_its_line_is_whole() {
    let sandbox = Sandbox::new();
    let (second, path) = (failure("second"), kept(&sandbox.project, "s.jsonl"));
    sandbox.write(&path, failure("first") + &second[..30]);
    let mut hookctl = sandbox.command(env!("CARGO_BIN_EXE_hookctl"));
    let mut child = hookctl.args(["log", "--follow", "--format", "json"]).stdout(Stdio::piped()).spawn().unwrap();
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    let next = || serde_json::from_str::<Value>(&lines.recv_timeout(Duration::from_secs(60)).ok()?).ok();
    let mut seen = vec![next()];
    OpenOptions::new().append(true).open(sandbox.path(&path)).unwrap().write_all(&second.as_bytes()[30..]).unwrap();
    seen.push(next());
    sandbox.write(&kept(&sandbox.project, "new.jsonl"), failure("third"));
    seen.push(next());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(table(&json!(seen), &["text"]), json!([["first"], ["second"], ["third"]]));
}

#[test]
fn another_projects_credentials_are_hidden_too() {
    let sandbox = Sandbox::with(&[("../other/.claude/settings.json", r#"{"env": {"DB_PASSWORD": "hunter2hunter2"}}"#)]);
    let other = sandbox.path("../other");
    let start = json!({"type": "system", "cwd": other, "timestamp": jiff::Timestamp::now().to_string()});
    sandbox.write(&kept(&other, "s.jsonl"), format!("{start}\n{}", failure("login with hunter2hunter2")));
    sandbox.hookctl(&["log", "--all-projects"]).expect(0, &["login with **************"]);
}
