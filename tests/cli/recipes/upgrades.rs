//! Adding a recipe again, over this release's files and those of the first one, and removing it.

use serde_json::{Value, json};

use super::{test_data, with_recipe};
use crate::common::{SETTINGS, Sandbox, settings};

const GUARD: &str = ".claude/hooks/guard-bash.sh";
const LIBRARY: &str = ".claude/hooks/hook-lib.sh";
const RELEASED: [&str; 7] =
    ["block-rm", "guard-bash", "protect-files", "format", "session-context", "stop-gate", "dispatcher"];

/// A project in which the first release has added each recipe that has a script.
fn released(line_end: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &test_data("released/settings.json"))]);
    for name in RELEASED {
        let text = test_data(&format!("released/{name}.sh"));
        sandbox.write(&format!(".claude/hooks/{name}.sh"), text.replace('\n', line_end));
    }
    sandbox
}

fn hooks_of(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.hooks().into_iter().filter(|hook| hook["handler"].to_string().contains(name)).collect()
}

/// For each hook of the recipe, what follows the script's name.
fn arguments(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let of_hook =
        |hook: &Value| hook["handler"]["command"].as_str().unwrap().split_once(".sh").unwrap().1.trim().to_owned();
    hooks_of(sandbox, name).iter().map(of_hook).collect()
}

#[test]
fn adding_again_changes_the_options_that_are_given() {
    let sandbox = with_recipe(&["guard-bash", "--pattern", "it's", "--timeout", "7"]);
    for (flags, expected) in [
        (&["--ask"][..], r"--ask 'it'\''s'"),
        (&[], r"--ask 'it'\''s'"),
        (&["--allow", "git stash drop", "--ask=false"], r"--allow 'git stash drop' 'it'\''s'"),
        (&["--reset"], ""),
    ] {
        sandbox.hookctl(&[&["add", "guard-bash"], flags].concat()).expect(0, &[]);
        assert_eq!(arguments(&sandbox, "guard-bash"), [expected]);
    }
    assert_eq!(hooks_of(&sandbox, "guard-bash")[0]["handler"]["timeout"], 7);
}

#[test]
fn a_disabled_recipe_stays_disabled_and_keeps_its_own_matcher() {
    let sandbox = with_recipe(&["protect-files", "--matcher", "Write"]);
    sandbox.hookctl(&["disable", &sandbox.ids()[0]]).expect(0, &[]);
    sandbox.hookctl(&["add", "protect-files", "--ask"]).expect(0, &["it is disabled"]);
    let [hook] = &sandbox.hooks()[..] else { panic!("there must be one hook") };
    assert_eq!((&hook["matcher"], &hook["handler"]["if"]), (&json!("Write"), &json!("Disabled")));
}

#[test]
fn each_event_has_a_dispatcher_of_its_own() {
    let sandbox = with_recipe(&["dispatcher", "--event", "PreToolUse"]);
    sandbox.hookctl(&["add", "dispatcher", "--event", "PostToolUse"]).expect(0, &["Added"]);
    sandbox.hookctl(&["add", "dispatcher", "--event", "PreToolUse", "--matcher", "Bash"]).expect(0, &["Updated"]);
    assert_eq!(arguments(&sandbox, "dispatcher"), ["PreToolUse", "PostToolUse"]);
}

#[test]
fn several_recipes_are_one_change() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    sandbox.hookctl(&["add", "guard-bash", "protect-files", "--pattern", "x"]).expect(2, &["one at a time"]);
    sandbox.hookctl(&["add", "block-rm", "--secrets"]).expect(2, &["block-rm does not take --secrets"]);
    sandbox.hookctl(&["add", "block-rm", "stop-gate"]).expect(2, &["needs the command"]);
    sandbox.hookctl(&["add", "block-rm", "protect-files", "format", "--ask", "--secrets"]).expect(0, &[]);
    assert_eq!(arguments(&sandbox, ".sh"), ["--ask", "--ask --secrets", "prettier"]);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn each_of_several_scripts_keeps_its_line_ends_in_git() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.hookctl(&["add", "guard-bash", "protect-files"]).expect(0, &[]);
    let attributes = sandbox.read(".claude/hooks/.gitattributes");
    for name in ["guard-bash", "protect-files", "hook-lib"] {
        assert!(attributes.contains(&format!("/{name}.sh text eol=lf")), "{attributes}");
    }
}

#[test]
fn what_the_first_release_wrote_is_upgraded_with_its_options() {
    let fresh = with_recipe(&["block-rm", "guard-bash", "protect-files", "format"]);
    for line_end in ["\n", "\r\n"] {
        let sandbox = released(line_end);
        sandbox.hookctl(&[&["add"], &RELEASED[..]].concat()).expect(0, &[]);
        for name in ["block-rm", "guard-bash", "protect-files", "format", "hook-lib"] {
            let path = format!(".claude/hooks/{name}.sh");
            assert_eq!(sandbox.read(&path), fresh.read(&path));
        }
        for name in ["block-rm", "protect-files"] {
            let essence = |hooks: Vec<Value>| json!([hooks.len(), hooks[0]["matcher"], hooks[0]["handler"]]);
            assert_eq!(essence(hooks_of(&sandbox, name)), essence(hooks_of(&fresh, name)));
        }
        assert_eq!(arguments(&sandbox, "guard-bash"), [r"'npm\s+publish'"]);
        assert_eq!(arguments(&sandbox, "format"), ["ruff", "prettier"]);
        assert!(!sandbox.read(".claude/hooks/stop-gate.sh").contains('\r'));
    }
}

#[test]
fn the_exec_form_for_windows_is_upgraded() {
    let sandbox = released("\n");
    let handler =
        json!({"type": "command", "command": "bash", "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/block-rm.sh"]});
    sandbox.write(SETTINGS, settings("PreToolUse", "PowerShell", &[handler]));
    sandbox.hookctl(&["add", "block-rm"]).expect(0, &["Updated"]);
    assert_eq!(sandbox.read_json(SETTINGS), with_recipe(&["block-rm"]).read_json(SETTINGS));
}

#[test]
fn an_edited_script_stays_and_gets_no_options_that_it_would_misread() {
    let sandbox = released("\n");
    sandbox.write(GUARD, sandbox.read(GUARD) + "# ours\n");
    let before = sandbox.snapshot();
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &["has been edited"]);
    sandbox.hookctl(&["add", "guard-bash", "--ask"]).expect(2, &["has been edited"]);
    assert_eq!(sandbox.snapshot(), before);

    let sandbox = with_recipe(&["guard-bash"]);
    sandbox.write(GUARD, sandbox.read(GUARD) + "# ours\n");
    sandbox.hookctl(&["add", "guard-bash", "--ask"]).expect(0, &["Updated", "has been edited"]);
    assert!(sandbox.read(GUARD).ends_with("# ours\n"));
}

#[test]
fn a_hook_that_does_more_than_the_recipe_is_not_rewritten() {
    let sandbox = with_recipe(&["guard-bash"]);
    let own = sandbox.read(SETTINGS).replace("guard-bash.sh", "guard-bash.sh || exit 2");
    sandbox.write(SETTINGS, &own);
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &["nothing changed"]);
    sandbox.hookctl(&["add", "guard-bash", "--ask"]).expect(2, &["in a way of its own"]);
    assert_eq!(sandbox.read(SETTINGS), own);
}

#[test]
fn the_library_goes_with_the_last_script_that_loads_it() {
    let sandbox = with_recipe(&["guard-bash", "block-rm"]);
    sandbox.hookctl(&["remove", "guard-bash"]).expect(0, &[]);
    assert!(sandbox.path(LIBRARY).exists() && !sandbox.path(GUARD).exists());
    sandbox.hookctl(&["remove", "block-rm"]).expect(0, &[]);
    assert!(!sandbox.path(LIBRARY).exists());
}

#[test]
fn a_script_never_replaces_a_different_file() {
    let sandbox = Sandbox::with(&[(".claude/hooks/block-rm.sh", "mine")]);
    sandbox.hookctl(&["add", "block-rm"]).expect(2, &["is not this recipe's script"]);
    assert!(sandbox.read(".claude/hooks/block-rm.sh") == "mine" && !sandbox.path(SETTINGS).exists());
}

#[test]
fn removing_a_recipe_takes_its_script_unless_it_was_edited() {
    const SCRIPT: &str = ".claude/hooks/block-rm.sh";
    let sandbox = with_recipe(&["block-rm"]);
    let added = sandbox.snapshot();
    sandbox.hookctl(&["remove", "block-rm"]).expect(0, &["Removed"]);
    assert!(!sandbox.path(SCRIPT).exists());
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), added);
    sandbox.write(SCRIPT, "#!/bin/sh\n");
    sandbox.hookctl(&["remove", "block-rm"]).expect(0, &["has been edited, so it stays"]);
}

#[test]
fn a_script_of_the_same_name_is_not_the_recipes() {
    for (event, path) in [("PostToolUse", "scripts/hooks/format.sh"), ("Stop", ".claude/hooks/format.sh")] {
        let own = json!({"type": "command", "command": format!("\"$CLAUDE_PROJECT_DIR\"/{path}")});
        let sandbox = Sandbox::with(&[(SETTINGS, &settings(event, "", &[own])), (path, "#!/bin/sh\nmake fmt\n")]);
        sandbox.hookctl(&["remove", "format"]).expect(2, &["has not been added"]);
    }
}

#[test]
fn a_recipe_is_changed_where_it_is_and_its_active_hook_survives() {
    let sandbox = with_recipe(&["guard-bash", "--scope", "local"]);
    sandbox.hookctl(&["add", "guard-bash", "--ask"]).expect(0, &["Updated guard-bash in .claude/settings.local.json"]);
    assert_eq!(sandbox.hooks().len(), 1);

    let sandbox = with_recipe(&["guard-bash"]);
    sandbox.hookctl(&["disable", "guard-bash"]).expect(0, &[]);
    sandbox.hookctl(&["add", "guard-bash", "--scope", "local"]).expect(0, &[]);
    sandbox.hookctl(&["move", &sandbox.ids()[1], "--scope", "project"]).expect(0, &[]);
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &[]);
    assert!(sandbox.hooks().iter().any(|hook| hook["state"] == "active"));
}

#[test]
fn adding_a_moved_recipe_again_gives_it_a_script_in_its_new_scope() {
    let sandbox = with_recipe(&["guard-bash"]);
    sandbox.hookctl(&["move", "guard-bash", "--scope", "user"]).expect(0, &[]);
    sandbox.hookctl(&["add", "guard-bash", "--scope", "user"]).expect(0, &["Updated"]);
    assert_eq!(sandbox.hooks()[0]["handler"]["command"], "\"$HOME\"/.claude/hooks/guard-bash.sh");
}
