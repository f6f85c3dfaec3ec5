use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, command, settings};

const GUARD: &str = "if jq -r .tool_input.command | grep -q rm; then\n  echo Blocked >&2\n  exit 1\nfi\n";
const RUN_GUARD: &str = "bash \"$CLAUDE_PROJECT_DIR\"/guard.sh";

fn slow_hooks(count: usize) -> String {
    let handler = |number| json!({"type": "command", "command": format!("make {number}"), "timeout": 5000});
    settings("Setup", "", &(0..count).map(handler).collect::<Vec<_>>())
}

fn miscased(line: &str) -> String {
    settings("PostToolUse", "edit", &[command(line)])
}

#[test]
fn findings_of_one_rule_in_one_file_are_printed_once() {
    let sandbox = Sandbox::with(&[(SETTINGS, &slow_hooks(62))]);
    let text = sandbox.hookctl(&["lint"]).expect(1, &["lines 15, 20,", "and 49 more", "Found 62 warnings"]).stdout;
    assert_eq!(text.matches("[timeout-in-milliseconds]").count(), 1);
    assert!(text.lines().count() < 20, "{text}");
    assert_eq!(sandbox.alarms().len(), 62);
}

#[test]
fn a_group_keeps_each_message_that_differs() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PostToolUse", "edit|write", &[command("true")]))]);
    sandbox.hookctl(&["lint"]).expect(1, &["`edit` never matches", "also: line 5:26: `write` never matches"]);
}

#[test]
fn the_same_finding_in_many_files_is_printed_once() {
    let sandbox = Sandbox::new();
    let skill = "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: bash \"$CLAUDE_PROJECT_DIR\"/gone.sh\n---\n";
    for name in ["a", "b", "c"] {
        sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), skill);
    }
    let text = sandbox.hookctl(&["lint"]).expect(1, &["Found 3 errors"]).stdout;
    assert_eq!((text.matches("[missing-script]").count(), text.matches("SKILL.md:6").count()), (1, 3), "{text}");
}

#[test]
fn info_is_one_line_unless_asked_for() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("GoalReached", "", &[command("true")]))]);
    let folded = sandbox.hookctl(&["lint"]).expect(0, &["No errors or warnings", "1 info note (unknown-event)"]);
    assert_eq!(folded.stdout.lines().count(), 2);
    for (flag, status) in [("--info", 0), ("--select=unknown-event", 0), ("--fail-on=info", 1), ("--format=concise", 0)]
    {
        sandbox.hookctl(&["lint", flag]).expect(status, &["info[unknown-event]"]);
    }
    assert_eq!(sandbox.findings().len(), 1);
}

#[test]
fn concise_has_one_line_for_each_finding_and_nothing_else() {
    let sandbox = Sandbox::with(&[(SETTINGS, &slow_hooks(3))]);
    let text = sandbox.hookctl(&["lint", "--format", "concise"]).expect(1, &["Found 3 warnings"]).stdout;
    let expected = |finding: &Value| {
        let (line, message) = (&finding["line"], finding["message"].as_str().unwrap());
        format!("{SETTINGS}:{line}:24: warning[timeout-in-milliseconds] {message}\n")
    };
    assert_eq!(text.replace('\\', "/"), sandbox.findings().iter().map(expected).collect::<String>());
}

#[test]
fn statistics_count_each_rule() {
    let sandbox = Sandbox::with(&[(SETTINGS, &slow_hooks(10).replace(r#""matcher": """#, r#""matcher": "Init""#))]);
    assert_eq!(
        sandbox.hookctl(&["lint", "--statistics"]).expect(1, &[]).stdout,
        "10  warning  timeout-in-milliseconds (10 fixable)\n 1  error    matcher-case (1 fixable)\n"
    );
    assert_eq!(
        sandbox.list(&["lint", "--statistics"], "statistics")[1],
        json!({"rule": "matcher-case", "severity": "error", "count": 1, "fixable": 1})
    );
    sandbox.hookctl(&["lint", "--statistics", "--format", "sarif"]).expect(2, &["--statistics works with"]);
}

#[test]
fn github_gets_places_in_messages_and_a_step_summary() {
    let mut sandbox = Sandbox::with(&[(SETTINGS, &slow_hooks(12)), ("summary.md", "earlier\n")]);
    sandbox.env.insert("GITHUB_STEP_SUMMARY".into(), sandbox.path("summary.md").to_str().unwrap().into());
    let log = sandbox.hookctl(&["lint", "--format", "github"]).expect(1, &["::.claude/settings.json:10:24: "]).stdout;
    assert_eq!(log.lines().filter(|line| line.starts_with("::warning ")).count(), 12);
    let summary = sandbox.read("summary.md");
    assert!(summary.starts_with("earlier\n## hookctl lint\n\nFound 12 warnings."), "{summary}");
    assert_eq!(summary.matches("| warning | timeout-in-milliseconds | .claude/settings.json:").count(), 12);

    sandbox.write(SETTINGS, settings("Stop", "", &[command("bash '/<img src=x>|[a](b).sh'")]));
    sandbox.hookctl(&["lint", "--format", "github"]);
    assert!(sandbox.read("summary.md").contains(r"&lt;img src=x&gt;\|\[a\](b)"));
}

#[test]
fn sarif_has_help_and_fingerprints_that_survive_moved_lines() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[command(RUN_GUARD)]))]);
    let run = |script: &str| {
        sandbox.write("guard.sh", format!("event=$(cat)\n{}", script.replace("if jq", "if echo \"$event\" | jq")));
        sandbox.hookctl(&["lint", "--format", "sarif", "--select", "exit-1-for-policy"]).json()["runs"][0].take()
    };
    let fingerprints = |run: &Value| -> Vec<Value> {
        run["results"].as_array().unwrap().iter().map(|result| result["partialFingerprints"].clone()).collect()
    };
    let twice = format!("{GUARD}{}", GUARD.replace("rm", "dd"));
    let first = run(&twice);
    let [one, other] = &fingerprints(&first)[..] else { panic!("{first}") };
    assert_ne!(one, other);
    assert_eq!(fingerprints(&run(&format!("# a comment\n\n{twice}"))), fingerprints(&first));
    for rule in first["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(!rule["help"]["text"].as_str().unwrap().is_empty());
    }
}

#[test]
fn no_format_shows_credentials_or_control_characters() {
    let line = "curl -H 'Authorization: Bearer hunter2hunter2A9' \u{9b}2J \u{202e} $CLAUDE_PROJECT_DIR/a";
    let text = settings("Stop\u{1b}[2J\u{9b}", "", &[command(line)]).split_whitespace().collect::<Vec<_>>().join(" ");
    let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
    for format in ["text", "concise", "json", "github", "sarif"] {
        let output = sandbox.hookctl(&["lint", "--info", "--format", format]).expect(1, &["unquoted-path"]).stdout;
        assert!(!output.contains("hunter2") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{output}");
    }
}

#[test]
fn an_excerpt_of_a_long_line_is_short_and_keeps_its_column() {
    let text = format!(r#"{{"model": "{}", "hooks": {{"stop": []}}}}"#, "é".repeat(50_000));
    let output = Sandbox::with(&[(SETTINGS, &text)]).hookctl(&["lint"]).expect(1, &["settings.json:1:50025"]).stdout;
    assert!(output.lines().all(|line| line.chars().count() <= 80), "{output}");
}

#[test]
fn a_script_that_no_hook_runs_is_not_called_fine() {
    let hook = settings("PreToolUse", "Bash", &[command(RUN_GUARD)]);
    let sandbox = Sandbox::with(&[(SETTINGS, &hook), ("guard.sh", GUARD), (".claude/hooks/idle.sh", GUARD)]);
    let output = sandbox.hookctl(&["lint", ".claude/hooks/idle.sh"]).expect(0, &["No hook runs", "idle.sh"]);
    assert!(!output.stdout.contains("No problems") && !output.stdout.contains("No errors"), "{}", output.stdout);
    assert_eq!(sandbox.list(&["lint", ".claude/hooks/idle.sh"], "unchecked").len(), 1);
    sandbox.hookctl(&["lint", "guard.sh"]).expect(1, &["exit-1-for-policy", "Checked 1 hook in 1 file"]);
}

#[test]
fn a_script_is_checked_with_the_hooks_of_the_user_and_of_outer_projects() {
    for (file, script) in [(crate::common::USER, "guard.sh"), (SETTINGS, "inner/guard.sh")] {
        let hook = settings("PreToolUse", "Bash", &[command(&RUN_GUARD.replace("guard.sh", script))]);
        let sandbox = Sandbox::with(&[(file, &hook), (script, GUARD), ("inner/.claude/settings.json", "{}")]);
        let output = sandbox.hookctl(&["lint", script]).expect(1, &["exit-1-for-policy"]);
        assert!(!output.stdout.contains("No hook runs"), "{}", output.stdout);
    }
}

#[test]
fn a_hook_that_was_partly_checked_is_not_called_fine() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Setup", "", &[command(RUN_GUARD)]))]);
    sandbox.write("guard.sh", "true\n".repeat(1 << 20));
    for flags in [&["lint"][..], &["lint", "--ignore", "partly-checked"]] {
        let output = sandbox.hookctl(flags).expect(0, &["1 hook was only partly checked"]);
        assert!(!output.stdout.contains("No problems found"), "{}", output.stdout);
    }
    assert_eq!(sandbox.list(&["lint"], "partly_checked"), sandbox.ids());
}

#[test]
fn a_start_folder_below_the_hooks_is_pointed_out() {
    let sandbox = Sandbox::with(&[(SETTINGS, &miscased("true")), (".git/HEAD", ""), ("app/README.md", "")]);
    sandbox.hookctl(&["-C", "app", "lint"]).expect(0, &["would not read"]);
}

#[test]
fn explain_prints_no_markdown() {
    let text = Sandbox::new().hookctl(&["explain", "matcher-case"]).expect(0, &["matcher-case (error)", "Bad:"]).stdout;
    assert!(["###", "```", "**"].iter().all(|markup| !text.contains(markup)), "{text}");
}

#[test]
fn the_documented_problem_matcher_reads_the_concise_format() {
    let page = include_str!("../../../docs/editors.md");
    let task: Value = serde_json::from_str(page.split("```json").nth(1).unwrap().split("```").next().unwrap()).unwrap();
    let pattern = &task["tasks"][0]["problemMatcher"]["pattern"];
    let arguments: Vec<&str> = task["tasks"][0]["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let line = Sandbox::with(&[(SETTINGS, &miscased("true"))]).hookctl(&arguments).stdout.replace('\\', "/");
    let found = regress::Regex::new(pattern["regexp"].as_str().unwrap()).unwrap().find(line.trim_end()).unwrap();
    let part = |name: &str| &line[found.group(pattern[name].as_u64().unwrap() as usize).unwrap()];
    assert_eq!(
        ["file", "line", "column", "severity", "code"].map(part),
        [SETTINGS, "5", "21", "error", "matcher-case"]
    );
}
