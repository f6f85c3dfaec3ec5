//! Huge, deep and odd input gets an answer, and never a hang or a crash.

mod common;

use std::time::{Duration, Instant};

use common::{Output, SETTINGS, Sandbox, command, settings};
use serde_json::{Value, json};

const MANY: usize = 2000;
/// Far above what any case takes on a busy machine. It turns a hang into a failure, and measures nothing.
const DEADLINE: Duration = Duration::from_secs(120);

impl Sandbox {
    #[track_caller]
    fn in_time(&self, arguments: &[&str]) -> Output {
        // Files, unlike pipes, need nobody to read them meanwhile.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        let mut command = self.command(env!("CARGO_BIN_EXE_hookctl"));
        command.args(arguments).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let (mut child, start) = (command.spawn().unwrap(), Instant::now());
        while child.try_wait().unwrap().is_none() && start.elapsed() < DEADLINE {
            std::thread::sleep(Duration::from_millis(10));
        }
        let has_hung = child.try_wait().unwrap().is_none();
        if has_hung {
            child.kill().unwrap();
        }
        let status = child.wait().unwrap().code().unwrap_or(-1);
        assert!(!has_hung, "hookctl {arguments:?} gave no answer in {DEADLINE:?}");
        let [stdout, stderr] = [stdout, stderr].map(|file| std::fs::read_to_string(file).unwrap());
        Output { status, stdout, stderr }
    }

    /// The rules of the errors and warnings.
    #[track_caller]
    fn alarms_in_time(&self) -> Vec<String> {
        let report = self.in_time(&["lint", "--format", "json"]).json();
        let alarms = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "info");
        alarms.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }
}

fn with_command(line: &str) -> Sandbox {
    Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[command(line)]))])
}

fn with_script(program: &str, name: &str, code: &str) -> Sandbox {
    let sandbox = with_command(&format!("{program} \"$CLAUDE_PROJECT_DIR\"/{name}"));
    sandbox.write(name, code);
    sandbox
}

/// Minified, with a group for each hook.
fn many_groups(matcher: fn(usize) -> String, program: &str) -> String {
    let group = |index| json!({"matcher": matcher(index), "hooks": [command(&format!("{program} {index}"))]});
    json!({"hooks": {"PreToolUse": (0..MANY).map(group).collect::<Value>()}}).to_string()
}

/// One sandbox for each kind of thing that is no regular file, put at `path`.
#[cfg(unix)]
fn with_odd_file(path: &str) -> [Sandbox; 3] {
    let [fifo, device, link_loop] = [(); 3].map(|()| Sandbox::new());
    fifo.write(".claude/keep", "");
    assert!(fifo.command("mkfifo").arg(path).status().unwrap().success());
    device.symlink(path, "/dev/zero");
    link_loop.symlink(path, path.rsplit('/').next().unwrap());
    [fifo, device, link_loop]
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let sandbox = Sandbox::with(&[(SETTINGS, &" ".repeat((16 << 20) + 1))]);
    sandbox.in_time(&["lint"]).expect(1, &["limit of 16 MB"]);
}

#[test]
fn a_long_matcher_over_many_handlers_is_refused() {
    let text = settings("PreToolUse", &"Bash|".repeat(MANY), &vec![command("true"); MANY]);
    Sandbox::with(&[(SETTINGS, &text)]).in_time(&["lint"]).expect(1, &["limit of 4 MB"]);
}

#[test]
fn deep_json_and_yaml_are_refused() {
    let yaml = format!("---\nhooks:\n  {}a\n---\n", "- ".repeat(100_000));
    for file in [(SETTINGS, &*"[".repeat(100_000)), (".claude/skills/a/SKILL.md", &yaml)] {
        Sandbox::with(&[file]).in_time(&["lint"]).expect(1, &["100 levels of nesting"]);
    }
}

#[test]
fn a_long_line_of_strings_without_commas_is_given_up_on() {
    let sandbox = Sandbox::with(&[(SETTINGS, &format!("[{}]", "\"abcdefgh\" ".repeat(300_000)))]);
    sandbox.in_time(&["show"]).expect(0, &["a missing comma"]);
}

#[cfg(unix)]
#[test]
fn settings_that_are_no_regular_file_are_not_read() {
    for sandbox in with_odd_file(SETTINGS) {
        sandbox.in_time(&["lint"]).expect(1, &["cannot be read"]);
    }
}

#[cfg(unix)]
#[test]
fn a_script_that_is_no_regular_file_is_not_read() {
    for sandbox in with_odd_file("a.sh") {
        sandbox.write(SETTINGS, settings("Stop", "", &[command("bash \"$CLAUDE_PROJECT_DIR\"/a.sh")]));
        assert_eq!(sandbox.alarms_in_time(), ["missing-script"]);
    }
}

#[cfg(unix)]
#[test]
fn skills_and_ignore_files_that_are_no_regular_file_are_passed_over() {
    for sandbox in [".claude/skills", ".gitignore"].into_iter().flat_map(with_odd_file) {
        sandbox.write(SETTINGS, settings("Stop", "", &[command("true")]));
        sandbox.in_time(&["lint", "--recursive"]).expect(0, &["Checked 1 hook"]);
    }
}

#[cfg(unix)]
#[test]
fn an_ignore_file_that_is_no_regular_file_does_not_hold_up_a_local_hook() {
    for sandbox in with_odd_file(".gitignore") {
        sandbox.git(&["init", "-q"]);
        sandbox
            .in_time(&["add", "--event", "Stop", "--command", "true", "--scope", "local"])
            .expect(0, &["Added 1 hook"]);
    }
}

#[cfg(unix)]
#[test]
fn a_search_for_projects_honours_ignore_files_and_follows_no_link() {
    let sandbox = Sandbox::with(&[(".gitignore", "/out\nold*\n"), ("b/.gitignore", "!older\n")]);
    for folder in ["a", "out/a", "a/old", "b/older", "b/out", "node_modules/a"] {
        sandbox.write(&format!("{folder}/{SETTINGS}"), settings("Stop", "", &[command("true")]));
    }
    sandbox.symlink("a/up", "..");
    sandbox.in_time(&["lint", "--recursive"]).expect(0, &["Checked 3 hooks"]);
}

#[test]
fn a_command_over_the_limit_is_not_analysed() {
    with_command(&format!("./missing.sh {}", "a ".repeat(1 << 20))).in_time(&["lint"]).expect(0, &["Checked 1 hook"]);
}

#[test]
fn deep_code_does_not_overflow_the_stack() {
    for (program, name, levels) in [
        ("bash", "a.sh", [("$(", ")"), ("time ", ""), ("a && ", "")]),
        ("python3", "a.py", [("[", "]"), ("-", ""), ("", ".a")]),
        ("node", "a.js", [("(", ")"), ("a=>", ""), ("if(a)", "")]),
    ] {
        for (opener, closer) in levels {
            let code = format!("{}a{}", opener.repeat(10_000), closer.repeat(10_000));
            with_script(program, name, &code).in_time(&["lint"]).expect(0, &["Checked 1 hook"]);
        }
    }
}

#[test]
fn code_that_makes_ever_more_values_is_given_up_on() {
    let members: String = (0..64).map(|number| format!("k{number}: 1, ")).collect();
    let start = format!("let a = {{{members}}}; function f() {{ {} }}", "a = {...a};".repeat(200));
    let alarms = |calls| {
        let code = format!(r#"{start} {} console.log('{{"decision": "no"}}')"#, "f();".repeat(calls));
        with_script("node", "a.js", &code).alarms_in_time()
    };
    // Both stay within the limit on steps.
    assert_eq!(alarms(2), ["ignored-output"]);
    assert_eq!(alarms(100), [] as [String; 0]);
}

#[test]
fn long_chains_and_long_lines_of_long_words_are_given_up_on() {
    let words = format!("a={}; b=$a-; ls {}", "x".repeat(60_000), "\"$b\" ".repeat(100_000));
    for code in ["a && ".repeat(100_000) + "a", words] {
        with_script("bash", "a.sh", &code).in_time(&["lint"]).expect(0, &["Checked 1 hook"]);
    }
}

#[test]
fn many_hooks_are_added_to_many_groups_once() {
    let [old, new] = ["ls", "echo"].map(|program| many_groups(|index| format!("M{index}"), program));
    let sandbox = Sandbox::with(&[(SETTINGS, &old), ("new.json", &new)]);
    let add = || sandbox.in_time(&["add", "--from", "new.json", "--scope", "project"]);
    add().expect(0, &["Added 2000 hooks"]);
    add().expect(0, &["nothing changed"]);
    let groups = &sandbox.read_json(SETTINGS)["hooks"]["PreToolUse"];
    assert_eq!(groups[MANY - 1]["hooks"], json!([command("ls 1999"), command("echo 1999")]));
}

#[test]
fn many_findings_on_one_line_are_all_fixed() {
    let sandbox = Sandbox::with(&[(SETTINGS, &many_groups(|_| "bash".into(), "echo"))]);
    sandbox.in_time(&["lint", "--fix"]).expect(0, &["Fixed 2000 problems"]);
}

#[test]
fn disable_says_what_is_wrong_with_an_if_that_is_no_string() {
    let handler = json!({"type": "command", "command": "true", "if": ["Bash(git *)"]});
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[handler]))]);
    sandbox.in_time(&["disable", &sandbox.id_of("true")]).expect(2, &["is an array, not a string"]);
}
