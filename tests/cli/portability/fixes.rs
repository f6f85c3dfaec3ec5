//! Which fixes of a path are offered, and which of those are safe.

use serde_json::json;

use super::{finding, fixed, project};
use crate::common::{LOCAL, SETTINGS, Sandbox, command, settings};

const GUARD: &str = "#!/bin/sh\njq -r .tool_input.command | grep -q rm || exit 0\necho Blocked >&2\nexit 2\n";

#[test]
fn no_safe_fix_lets_a_weaker_copy_replace_a_guard() {
    let sound = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";
    for (rule, guard, copy) in [
        ("relative-path", sound, "./guard.sh"),
        ("relative-path", "./guard.sh", sound),
        ("unquoted-path", sound, "$CLAUDE_PROJECT_DIR/guard.sh"),
        ("unexpanded-path", "\"$CLAUDE_PROJECT_DIR/guard.sh\"", "'$CLAUDE_PROJECT_DIR/guard.sh'"),
        ("windows-path", sound, "\"$CLAUDE_PROJECT_DIR\"\\guard.sh"),
    ] {
        let sandbox = Sandbox::with(&[("guard.sh", GUARD)]);
        sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[command(guard)]));
        for (field, value, is_safe) in
            [("async", json!(true), false), ("timeout", json!(1), false), ("async", json!(false), true)]
        {
            sandbox.write(
                LOCAL,
                settings("PreToolUse", "Bash", &[json!({"type": "command", "command": copy, field: value})]),
            );
            assert_eq!(finding(&sandbox, rule)["fix"]["safe"], is_safe, "{copy} {field}");
        }
    }
}

#[test]
fn a_test_for_a_relative_script_is_anchored_with_it() {
    for (line, anchored) in [
        (
            "[ -f .claude/hooks/g.py ] || exit 0; python3 .claude/hooks/g.py",
            "[ -f HOOKS/g.py ] || exit 0; python3 HOOKS/g.py",
        ),
        (
            "if test -d ./.claude/hooks; then python3 .claude/hooks/g.py; fi",
            "if test -d HOOKS; then python3 HOOKS/g.py; fi",
        ),
    ] {
        let sandbox = project(line, &[("g.py", "")]);
        assert!(finding(&sandbox, "relative-path")["message"].as_str().unwrap().contains("the test for it fails"));
        assert_eq!(fixed(&sandbox), anchored);
    }
}

#[test]
fn quoting_a_variable_that_may_hold_several_words_is_unsafe() {
    let sandbox = project("run=\"$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh --fast\"; $run", &[("a.sh", "#!/bin/sh\n")]);
    assert_eq!(finding(&sandbox, "unquoted-path")["fix"]["safe"], false);
    assert_eq!(finding(&project("root=$CLAUDE_PROJECT_DIR; ls $root/src", &[]), "unquoted-path")["fix"]["safe"], true);
}

#[test]
fn a_plugins_relative_path_is_unsafe_to_anchor_if_the_project_has_that_file_too() {
    let sandbox = Sandbox::with(&[("tools/.claude-plugin/plugin.json", r#"{"name": "tools"}"#), ("tools/a.js", "")]);
    sandbox.write("tools/hooks/hooks.json", settings("SessionStart", "", &[command("node a.js")]));
    let is_safe = || {
        let findings = sandbox.list(&["lint", "--plugin-dir", "tools"], "findings");
        findings.iter().find(|it| it["rule"] == "relative-path").unwrap()["fix"]["safe"].clone()
    };
    assert_eq!(is_safe(), true);
    sandbox.write("a.js", "");
    assert_eq!(is_safe(), false);
}

#[test]
fn a_path_after_a_cd_or_with_a_second_dollar_gets_no_fix() {
    let after_cd = project("cd .claude/hooks && node a.js", &[("a.js", "")]);
    after_cd.write("a.js", "");
    assert!(finding(&after_cd, "relative-path")["fix"].is_null());
    assert!(finding(&project("node '$CLAUDE_PROJECT_DIR/$price.js'", &[]), "unexpanded-path")["fix"].is_null());
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn after_the_fix_lint_still_says_that_git_lacks_the_executable_bit() {
    let sandbox = project("HOOKS/a.sh", &[("a.sh", "#!/bin/sh\n")]);
    sandbox.chmod(".claude/hooks/a.sh", 0o644);
    sandbox.commit();
    sandbox.hookctl(&["lint", "--fix"]).expect(1, &["git has .claude/hooks/a.sh as not executable"]);
    assert_eq!(sandbox.mode(".claude/hooks/a.sh") & 0o100, 0o100);
}
