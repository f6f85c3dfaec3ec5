use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, USER, command, settings};

const SCRIPT: &str = ".claude/hooks/guard.sh";
const START: &str = "line=$(jq -r .tool_input.command)\n";

fn refusal(word: &str, status: u8) -> String {
    format!("if echo \"$line\" | grep -q {word}; then\n  echo \"Blocked: {word}\" >&2\n  exit {status}\nfi\n")
}

fn guarded_by(script: &str) -> String {
    settings("PreToolUse", "Bash", &[command(&format!("bash \"$CLAUDE_PROJECT_DIR\"/{script}"))])
}

fn timed(line: &str, timeout: u32) -> Value {
    json!({"type": "command", "command": line, "timeout": timeout})
}

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.commit();
    sandbox
}

/// The lines of the new findings of a rule.
fn new_lines(sandbox: &Sandbox, rule: &str) -> Vec<u64> {
    let findings = sandbox.list(&["lint", "--new", "--select", rule], "findings");
    findings.iter().map(|finding| finding["line"].as_u64().unwrap()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn in_a_script_only_added_faults_are_new() {
    let (rm, dd, sound) = (refusal("rm", 1), refusal("dd", 1), refusal("sudo", 2));
    let sandbox = committed(&[(SETTINGS, &guarded_by(SCRIPT)), (SCRIPT, &format!("{START}{rm}{sound}"))]);
    for (change, script, lines) in [
        ("nothing", format!("{START}{rm}{sound}"), vec![]),
        ("lines above", format!("# a\n\n{START}# b\n{rm}{sound}"), vec![]),
        ("moved", format!("{START}{sound}{rm}"), vec![]),
        ("indented", format!("{START}{rm}{sound}").replace("  ", "\t"), vec![]),
        ("reworded", format!("{START}{}{sound}", rm.replace("Blocked", "Denied")), vec![]),
        ("a second below", format!("{START}{rm}{sound}{dd}"), vec![12]),
        ("a second above", format!("{START}{dd}{rm}{sound}"), vec![4]),
        ("one mended, one added", format!("{START}{}{sound}{dd}", refusal("rm", 2)), vec![12]),
        ("one mended, one broken", format!("{START}{}{}", refusal("rm", 2), refusal("sudo", 1)), vec![8]),
    ] {
        sandbox.write(SCRIPT, script);
        assert_eq!(new_lines(&sandbox, "exit-1-for-policy"), lines, "{change}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn in_settings_only_added_faults_are_new() {
    let (a, b) = (timed("make a", 5000), timed("make b", 5));
    let text = |handlers: &[&Value]| settings("Setup", "", &handlers.iter().copied().cloned().collect::<Vec<_>>());
    let sandbox = committed(&[(SETTINGS, &text(&[&a, &b]))]);
    for (change, now, lines) in [
        ("reordered", text(&[&b, &a]), vec![]),
        ("minified", serde_json::from_str::<Value>(&text(&[&a, &b])).unwrap().to_string(), vec![]),
        ("CRLF and a BOM", format!("\u{feff}{}", text(&[&a, &b]).replace('\n', "\r\n")), vec![]),
        ("its command edited", text(&[&timed("just all", 5000), &b]), vec![]),
        ("a second above", text(&[&timed("make c", 5000), &a, &b]), vec![10]),
        ("one mended, one broken", text(&[&timed("make a", 5), &timed("make b", 5000)]), vec![15]),
    ] {
        sandbox.write(SETTINGS, now);
        assert_eq!(new_lines(&sandbox, "timeout-in-milliseconds"), lines, "{change}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_fault_outside_any_hook_stays_old_when_its_file_is_laid_out_anew() {
    let sandbox = committed(&[(SETTINGS, "{\"hooks\": {\n\"stop\": [],\n\"setup\": []\n}}")]);
    sandbox.write(SETTINGS, r#"{"hooks": {"setup": [], "stop": [], "notification": []}}"#);
    sandbox.hookctl(&["lint", "--new"]).expect(1, &["`notification`", "Found 1 error"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_group_keeps_its_old_fault_when_it_gains_a_hook() {
    let sandbox = committed(&[(SETTINGS, &settings("PostToolUse", "edit", &[command("make a")]))]);
    sandbox.write(SETTINGS, settings("PostToolUse", "edit", &[command("make b"), command("make a")]));
    sandbox.hookctl(&["lint", "--new"]).expect(0, &["Nothing new", "Left out 1 finding"]);
    sandbox.write(SETTINGS, settings("PostToolUse", "edit|write", &[command("make a")]));
    sandbox.hookctl(&["lint", "--new"]).expect(1, &["`write` never matches", "Found 1 error"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_renamed_script_keeps_its_faults_and_a_deleted_one_is_news() {
    let script = format!("{START}{}", refusal("rm", 1));
    let sandbox = committed(&[(SETTINGS, &guarded_by(SCRIPT)), (SCRIPT, &script)]);
    std::fs::remove_file(sandbox.path(SCRIPT)).unwrap();
    sandbox.hookctl(&["lint", "--new"]).expect(1, &["missing-script"]);
    sandbox.write("check.sh", script);
    sandbox.write(SETTINGS, guarded_by("check.sh"));
    assert!(new_lines(&sandbox, "exit-1-for-policy").is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn the_base_is_where_the_branch_began() {
    let sandbox = committed(&[(SETTINGS, &settings("Setup", "", &[timed("make a", 5000)]))]);
    sandbox.git(&["checkout", "-qb", "topic"]);
    sandbox.write(SETTINGS, settings("Setup", "", &[timed("make a", 5000), timed("make b", 9000)]));
    sandbox.commit();
    sandbox.write(USER, settings("PostToolUse", "edit", &[command("true")]));
    sandbox.hookctl(&["lint", "--new"]).expect(0, &[]);
    sandbox.hookctl(&["lint", "--new", "--base", "main"]).expect(1, &["Found 1 warning"]);
    sandbox.hookctl(&["lint", "--new", "--base", "nowhere"]).expect(2, &["nowhere"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn fixes_leave_old_faults_alone() {
    let sandbox = committed(&[(SETTINGS, &settings("PostToolUse", "edit", &[command("true")]))]);
    sandbox.write(SETTINGS, settings("PostToolUse", "edit|write", &[command("true")]));
    sandbox.hookctl(&["lint", "--new", "--fix"]).expect(0, &[]);
    assert!(sandbox.read(SETTINGS).contains("edit|Write"));
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn it_needs_git_but_no_commit_and_no_sound_base() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Setup", "", &[timed("make a", 5000)]))]);
    sandbox.hookctl(&["lint", "--new"]).expect(2, &["git"]);
    sandbox.git(&["init", "-q"]);
    sandbox.hookctl(&["lint", "--new"]).expect(1, &["Found 1 warning"]);
    sandbox.write(".claude/hookctl.toml", "[");
    sandbox.commit();
    sandbox.write(".claude/hookctl.toml", "");
    sandbox.hookctl(&["lint", "--new"]).expect(0, &["Nothing new"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_second_output_with_the_same_flaw_is_new() {
    let branch =
        |word: &str| format!("[[ $c == *{word}* ]] && echo '{{\"permissionDecision\": \"deny\"}}' && exit 0\n");
    let script = format!("#!/bin/bash\nc=$(jq -r .tool_input.command)\n{}", branch("rm"));
    let hooks = settings("PreToolUse", "Bash", &[command("\"$CLAUDE_PROJECT_DIR\"/a.sh")]);
    let sandbox = committed(&[(SETTINGS, &hooks), ("a.sh", &script)]);
    sandbox.write("a.sh", script + &branch("dd"));
    assert_eq!(new_lines(&sandbox, "ignored-output"), [4]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_fault_in_gits_index_can_be_new() {
    let hooks = settings("Stop", "", &[command("\"$CLAUDE_PROJECT_DIR\"/tools/a.sh")]);
    for (words, rule) in [(["update-index", "--chmod=-x"], "not-executable"), (["rm", "--cached"], "ignored-script")] {
        let sandbox = committed(&[(SETTINGS, &hooks), ("tools/a.sh", "#!/bin/sh\ndate >> /tmp/log\n")]);
        sandbox.write(".gitignore", "tools/\n");
        sandbox.git(&[words[0], words[1], "tools/a.sh"]);
        assert_eq!(new_lines(&sandbox, rule).len(), 1, "{rule}");
    }
}
