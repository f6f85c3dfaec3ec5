//! `hooks-replaced`: accidents are told from deliberate edits.

use super::{findings_of, settings_of};
use crate::common::{LOCAL, SETTINGS, Sandbox, in_parallel};

type Group = (&'static str, &'static str, &'static str);

const GUARD: Group = ("PreToolUse", "Bash", "python3 .claude/hooks/guard.py");
const INLINE_GUARD: Group = ("PreToolUse", "Bash", "jq -r .tool_input.command | grep -q sudo && exit 2; exit 0");
const LOGGER: Group = ("PreToolUse", "Bash", "jq -r .tool_input.command >> ~/commands.log");
const FORMAT: Group = ("PostToolUse", "Edit", "prettier --write .");
const LINT: Group = ("PostToolUse", "Edit", "eslint --fix .");
const NOTIFY: Group = ("Notification", "", "notify-send hi");

const GUARD_CODE: &str = "import json, sys
if 'sudo' in json.load(sys.stdin)['tool_input']['command']:
    print('No sudo', file=sys.stderr)
    sys.exit(2)
";

fn committed(groups: &[Group]) -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings_of(groups)), (".claude/hooks/guard.py", GUARD_CODE)]);
    sandbox.commit();
    sandbox
}

/// The gravest severity, or "".
fn verdict(sandbox: &Sandbox) -> String {
    let findings = findings_of(sandbox, "hooks-replaced");
    findings.iter().filter_map(|finding| finding["severity"].as_str()).max().unwrap_or_default().to_owned()
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn accidents_are_warnings_and_deliberate_edits_are_not() {
    let on_bash = |line| ("PreToolUse", "Bash", line);
    let cases: [(&[Group], &[Group], &str); 17] = [
        (&[GUARD, FORMAT], &[NOTIFY], "warning"),
        (&[GUARD, FORMAT], &[GUARD, ("PostToolUse", "Bash", "date")], "warning"),
        (&[FORMAT, LINT], &[("PostToolUse", "Edit", "date")], "warning"),
        (&[GUARD], &[LOGGER], "warning"),
        (&[INLINE_GUARD, FORMAT], &[LOGGER, FORMAT], "warning"),
        (&[on_bash("policy-check")], &[LOGGER], "warning"),
        (&[GUARD, FORMAT], &[FORMAT], "warning"),
        (&[GUARD, FORMAT], &[GUARD], "info"),
        (&[FORMAT], &[LINT], "info"),
        (&[GUARD], &[on_bash("policy-check")], "info"),
        (&[GUARD], &[on_bash("python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.py")], ""),
        (&[GUARD], &[("PreToolUse", "Bash|Edit", "uv run --quiet --no-project .claude/hooks/guard.py")], ""),
        (&[GUARD], &[LOGGER, on_bash("sh tools/launch.sh guard")], ""),
        (&[INLINE_GUARD], &[on_bash("sh moved.sh")], ""),
        (&[FORMAT, LINT], &[("PostToolUse", "Edit", "sh tidy.sh")], ""),
        (&[FORMAT, FORMAT], &[FORMAT], ""),
        (&[NOTIFY], &[("Stop", "", NOTIFY.2)], ""),
    ];
    in_parallel(&cases, |(before, after, expected)| {
        let sandbox = committed(before);
        sandbox.write("moved.sh", INLINE_GUARD.2);
        sandbox.write("tidy.sh", "prettier --write .\neslint --fix .\n");
        sandbox.write(SETTINGS, settings_of(after));
        let found = verdict(&sandbox);
        if found == *expected { Ok(()) } else { Err(format!("{before:?} to {after:?}: `{found}`")) }
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn other_settings_pasted_over_the_hooks_are_noticed_and_restoring_is_unsafe() {
    let pasted = r#"{"permissions": {"allow": ["Read"]}}"#;
    let sandbox = committed(&[FORMAT, NOTIFY]);
    sandbox.write(SETTINGS, "");
    assert_eq!(verdict(&sandbox), "warning");
    sandbox.write(SETTINGS, pasted);
    sandbox.hookctl(&["lint", "--fix"]).expect(1, &["2 hooks from HEAD are gone"]);
    assert_eq!(sandbox.read(SETTINGS), pasted);
    sandbox.commit();
    sandbox.hookctl(&["lint"]).expect(0, &[]);
    sandbox.hookctl(&["lint", "--base", "HEAD~", "--fix", "--unsafe-fixes"]).expect(0, &["Fixed"]);
    assert_eq!(sandbox.hooks().len(), 2);
    assert_eq!(sandbox.read_json(SETTINGS)["permissions"]["allow"][0], "Read");
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_renamed_script_is_the_same_hook() {
    let sandbox = committed(&[GUARD]);
    sandbox.git(&["mv", ".claude/hooks/guard.py", ".claude/hooks/policy.py"]);
    sandbox.write(SETTINGS, settings_of(&[("PreToolUse", "Bash", "python3 .claude/hooks/policy.py")]));
    assert_eq!(verdict(&sandbox), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_hook_whose_script_is_gone_is_never_restored() {
    for (now, expected) in [(NOTIFY, "info"), (LOGGER, "warning")] {
        let sandbox = committed(&[GUARD]);
        sandbox.git(&["rm", "-q", ".claude/hooks/guard.py"]);
        sandbox.write(SETTINGS, settings_of(&[now]));
        assert_eq!(verdict(&sandbox), expected);
        sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]);
        assert_eq!(sandbox.read(SETTINGS), settings_of(&[now]));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn what_hookctl_removed_is_not_missed_but_what_it_found_missing_is() {
    let add = ["add", "--scope", "project", "--event", "Stop", "--command", "date"];
    let sandbox = committed(&[INLINE_GUARD]);
    sandbox.hookctl(&["remove", &sandbox.ids()[0]]).expect(0, &[]);
    sandbox.hookctl(&add).expect(0, &[]);
    assert_eq!(verdict(&sandbox), "");

    let sandbox = committed(&[INLINE_GUARD]);
    sandbox.write(SETTINGS, settings_of(&[NOTIFY]));
    sandbox.hookctl(&add).expect(0, &[]);
    assert_eq!(verdict(&sandbox), "warning");
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn hooks_that_moved_or_lie_behind_a_syntax_mistake_are_not_gone() {
    let sandbox = committed(&[GUARD, FORMAT]);
    sandbox.write(SETTINGS, settings_of(&[GUARD, FORMAT]).replacen('[', "(", 1));
    assert_eq!(verdict(&sandbox), "");
    sandbox.write(LOCAL, settings_of(&[GUARD, FORMAT]));
    sandbox.write(SETTINGS, settings_of(&[NOTIFY]));
    assert_eq!(verdict(&sandbox), "");
}
