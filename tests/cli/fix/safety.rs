//! What plain `--fix` must leave alone. `HANDLER` stands for a sound handler and `GROUP` for a group of one.

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, command, in_parallel, settings};

fn expand(template: &str) -> String {
    template.replace("GROUP", r#"{"hooks": [HANDLER]}"#).replace("HANDLER", r#"{"type": "command", "command": "true"}"#)
}

/// Each text has an error or a warning, and fixing with these flags starts none of its hooks.
#[track_caller]
fn assert_nothing_starts(templates: &[&str], flags: &[&str]) {
    in_parallel(templates, |template| {
        let sandbox = Sandbox::with(&[(SETTINGS, &expand(template))]);
        let fixed = sandbox.hookctl(&[&["lint", "--fix"], flags].concat());
        let has_started = sandbox.hooks().iter().any(|hook| hook["state"] == "active");
        if has_started || fixed.status != 1 { Err(format!("{template}\n{}", sandbox.read(SETTINGS))) } else { Ok(()) }
    });
}

#[track_caller]
fn assert_unchanged(templates: &[&str]) {
    in_parallel(templates, |template| {
        let sandbox = Sandbox::with(&[(SETTINGS, &expand(template))]);
        let is_untouched =
            sandbox.hookctl(&["lint", "--fix"]).status == 1 && sandbox.read(SETTINGS) == expand(template);
        if is_untouched { Ok(()) } else { Err(format!("{template}\n{}", sandbox.read(SETTINGS))) }
    });
}

#[test]
fn not_even_unsafe_fixes_start_what_was_parked_by_name() {
    let parked = [
        r#"{"_hooks": {"Stop": [GROUP]}}"#,
        r#"{"hooks_": {"PreToolUse": [GROUP]}}"#,
        r#"{"xhooks": {"Stop": [GROUP]}}"#,
        r#"{"hooks2": {"Stop": [GROUP]}}"#,
        r#"{"_Stop": [GROUP]}"#,
        r#"{"hooks": {"xStop": [GROUP]}}"#,
        r#"{"hooks": {"Stop_": [GROUP]}}"#,
        r#"{"hooks": {"NoPreToolUse": [GROUP]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "_command": "true"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "disabled", "command": "true"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "_command", "command": "true"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command-off", "command": "true"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"type": "command", "command": "true", "enabled": false}]}}"#,
        r#"{"hooks": {"Stop": {"command": "true", "disabled": "until Monday"}}}"#,
        r#"{"hooks": {"Stop": ["Runs the tests -> report.md"]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": ["// make check"]}]}}"#,
    ];
    assert_nothing_starts(&parked, &["--unsafe-fixes"]);
}

#[test]
fn no_safe_fix_starts_a_hook_that_is_marked_as_off() {
    let marked = [
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "enabled": false}]},]}}"#,
        r#"{"hooks": {"stop": [{"disabled": true, "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"stop": [{"_comment": "DISABLED: too slow", "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"command": "true", "active": "no"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"_type": "command", "command": "true"}]}]}}"#,
        r#"{"hooks": {"PreToolUse": [{"matcher": ["Bash"], "enabled": 0, "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"enabled": false, "stop": [GROUP]}}"#,
        r#"{"hooks": {"Stop": [GROUP]}, "hooks": {}}"#,
        r#"{"Stop": [{"status": "off", "hooks": [HANDLER]}]}"#,
    ];
    assert_nothing_starts(&marked, &[]);
    assert_unchanged(&[
        r#"{"hooks": {"PreToolUse": [{"matcher": "bash", "enabled": false, "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"PreToolUse": [{"matcher": "_Bash", "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "if": "Bash_(git *)"}]}]}}"#,
    ]);
}

#[test]
fn what_has_more_than_one_meaning_is_left_to_the_author() {
    assert_unchanged(&[
        r#"{"hooks": {"PostToolUse": [{"type": "command", "command": "true", "tools": ["Write"]}]}}"#,
        r#"{"hooks": {"PostToolUse": [{"hooks": [{"command": "true", "pattern": "*.py"}]}]}}"#,
        r#"{"hooks": {"PostToolUse": {"tools": ["Write"], "hooks": [HANDLER]}}}"#,
        r#"{"hooks": {"PostToolUse": [{"matcher": null, "hooks": [HANDLER]}]}}"#,
        r#"{"hooks": {"postToolUse": [{"tools": ["Write"], "hooks": [HANDLER]}]}}"#,
        r#"{"PostToolUse": [{"hooks": [{"type": "command", "command": "true", "matcher": "Write"}]}]}"#,
        r#"{"hooks": {"Stop": ["runs the tests > report.md"]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"prompt": "Is it done?"}]}]}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "timeout": 18000}]}]}}"#,
        r#"{"hooks": {"Stop": [GROUP]}, "Hooks": {"Setup": [GROUP]}}"#,
        r#"{"hooks": {"preToolUse": [{"hooks": [{"type": "command"}]}]}, "permissions": {"deny": ["Read(.env)"]}}"#,
        r#"{"permissions": {"deny": ["Bash(rm *)"]}} {"permissions": {"allow": ["Bash"]}}"#,
        r#"{"hooks": {"Stop": [GROUP]}} {"permissions": {"allow": ["Bash"]}}"#,
        r#"{"disableAllHooks": yes}"#,
        r#"{"env": {"TOOLS": 'C:\new'}}"#,
        r#"{"env": {"A": "say "hi", please", "B": "b",}}"#,
    ]);
}

#[test]
fn joining_two_documents_keeps_the_rules_of_both() {
    let sandbox = Sandbox::with(&[(SETTINGS, r#"{"permissions": {"deny": ["A"]}} {"permissions": {"allow": ["B"]}}"#)]);
    sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]).expect(0, &[]);
    assert_eq!(sandbox.read_json(SETTINGS), serde_json::json!({"permissions": {"deny": ["A"], "allow": ["B"]}}));
}

#[cfg(unix)]
#[test]
fn the_script_of_a_hook_that_is_marked_as_off_is_not_made_executable() {
    let handler = r#"{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/a.sh", "enabled": false}"#;
    let text = format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{handler}]}}]}}}}"#);
    let sandbox = Sandbox::with(&[(SETTINGS, &text), ("a.sh", "#!/bin/sh\ntrue\n")]);
    sandbox.chmod("a.sh", 0o644);
    sandbox.hookctl(&["lint", "--fix"]).expect(1, &["marked as off"]);
    assert_eq!(sandbox.mode("a.sh") & 0o111, 0);
}

#[test]
fn no_safe_fix_starts_a_hook_that_blocks_for_want_of_its_script() {
    let hooks = [command(r#"python3 "$CLAUDE_PROJECT_DIR"/guard.py"#)];
    let with_comma = settings("PreToolUse", "Bash", &hooks).replacen(']', ",]", 1);
    for text in [settings("PreToolUse", "bash", &hooks), settings("preToolUse", "Bash", &hooks), with_comma] {
        let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
        sandbox.hookctl(&["lint", "--fix"]).expect(1, &["because its script is missing"]);
        assert_eq!(sandbox.read(SETTINGS), text);
        sandbox.write("guard.py", "");
        sandbox.hookctl(&["lint", "--fix"]);
        assert_ne!(sandbox.read(SETTINGS), text);
    }
}

#[test]
fn no_safe_fix_puts_a_weaker_copy_in_the_place_of_a_guard() {
    let guard = json!({"type": "command", "command": "make check"});
    let copy = json!({"type": "command", "command": "make check", "async": true});
    let (guard, copies) = (settings("PreToolUse", "Bash", &[guard]), [copy]);
    for local in [settings("PreToolUse", "bash", &copies), settings("preToolUse", "Bash", &copies)] {
        let sandbox = Sandbox::with(&[(SETTINGS, &guard), (LOCAL, &local)]);
        sandbox.hookctl(&["lint", "--fix"]).expect(1, &["a weaker copy in it would take the place of a guard"]);
        assert_eq!(sandbox.read(LOCAL), local);
    }
}

#[test]
#[cfg(unix)]
fn python_without_a_shebang_is_not_made_executable() {
    let hooks = settings("PreToolUse", "Bash", &[command("\"$CLAUDE_PROJECT_DIR\"/guard.py")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &hooks), ("guard.py", "import sys\nsys.exit(0)\n")]);
    sandbox.hookctl(&["lint", "--fix"]);
    assert_eq!(sandbox.mode("guard.py") & 0o111, 0);
}

#[test]
fn json_that_is_not_claude_codes_is_left_alone() {
    let text = r#"{"compilerOptions": {"strict": true,},}"#;
    let sandbox = Sandbox::with(&[("tsconfig.json", text)]);
    sandbox.hookctl(&["lint", "--fix", "tsconfig.json"]).expect(0, &["tsconfig.json", "not checked"]);
    assert_eq!(sandbox.read("tsconfig.json"), text);
}

#[test]
fn a_function_that_also_prints_context_keeps_its_stdout() {
    let script = "say() { echo \"$1\"; }\nif grep -q secret; then say Blocked; exit 2; fi\nsay Context\n";
    let hooks = settings("UserPromptSubmit", "", &[command("sh \"$CLAUDE_PROJECT_DIR\"/a.sh")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &hooks), ("a.sh", script)]);
    sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]).expect(1, &["reason-on-stdout"]);
    assert_eq!(sandbox.read("a.sh"), script);
}

#[test]
fn a_fix_that_would_change_nothing_is_not_offered() {
    let hook = json!({"type": "command", "shell": "powershell", "command": "& '${CLAUDE_PROJECT_DIR]/a.ps1'"});
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[hook]))]);
    sandbox.hookctl(&["lint", "--fix"]).expect(1, &["Fixed 1 problem"]);
}
