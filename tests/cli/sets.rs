//! Named sets.

use std::fs;

use serde_json::{Value, json};

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

const INSTALL: &[&str] = &["add", "--from", "../acme", "--name", "acme"];
const CHECK: &[&str] = &["add", "--from", "../acme", "--name", "acme", "--check"];
const REMOVE: &[&str] = &["remove", "--name", "acme"];
const GUARD: &str = ".claude/hooks/acme/guard.sh";
const RECORD: &str = ".claude/hookctl-sets.json";

fn guard(version: u32) -> String {
    format!("#!/bin/sh\n. \"$(dirname \"$0\")/lib/v{version}.sh\"\nrefuse\n")
}

/// Puts this version of the set in `../acme`. Each has a library that the others lack.
fn publish(sandbox: &Sandbox, version: u32) {
    let _ = fs::remove_dir_all(sandbox.path("../acme"));
    let guard_hook = json!({"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/guard.sh", "timeout": version});
    let hooks = json!({"hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [guard_hook]}],
        "Stop": [{"hooks": [command(&format!("echo v{version}"))]}],
    }});
    sandbox.write("../acme/hooks.json", hooks.to_string());
    sandbox.write("../acme/guard.sh", guard(version));
    sandbox.write(
        &format!("../acme/lib/v{version}.sh"),
        format!("refuse() {{ echo 'no, by v{version}' >&2; exit 2; }}\n"),
    );
}

fn installed() -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("echo mine")]))]);
    publish(&sandbox, 1);
    sandbox.hookctl(INSTALL).expect(0, &["Added the set acme (2 hooks and 2 files)"]);
    sandbox
}

fn commands(sandbox: &Sandbox, event: &str) -> Vec<Value> {
    let hooks = sandbox.hooks().into_iter().filter(|hook| hook["event"] == event);
    hooks.map(|hook| hook["handler"]["command"].clone()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn an_installed_set_runs_without_its_source_in_every_scope() {
    for scope in ["project", "local", "user", "plugin"] {
        let sandbox = Sandbox::with(&[(".claude-plugin/plugin.json", r#"{"name": "p"}"#)]);
        publish(&sandbox, 1);
        sandbox.hookctl(&[INSTALL, &["--scope", scope]].concat()).expect(0, &[]);
        sandbox.hookctl(CHECK).expect(0, &["up to date"]);
        fs::remove_dir_all(sandbox.path("../acme")).unwrap();
        sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Verdict: block", "no, by v1"]);
        sandbox.hookctl(REMOVE).expect(0, &["Removed the set"]);
        assert!(sandbox.hooks().is_empty(), "{scope}");
    }
}

#[test]
fn an_upgrade_replaces_what_the_name_installed_in_place_and_is_one_step() {
    let sandbox = installed();
    sandbox.hookctl(&["add", "--event", "Stop", "--command", "echo later"]).expect(0, &[]);
    publish(&sandbox, 2);
    let before = sandbox.snapshot();
    sandbox.hookctl(CHECK).expect(1, &["out of date"]);
    sandbox.hookctl(INSTALL).expect(0, &["Updated the set acme"]);
    assert_eq!(commands(&sandbox, "Stop"), ["echo mine", "echo v2", "echo later"]);
    assert_eq!((sandbox.read(GUARD), sandbox.hooks().len()), (guard(2), 4));
    assert!(!sandbox.path(".claude/hooks/acme/lib/v1.sh").exists());
    sandbox.hookctl(INSTALL).expect(0, &["nothing changed"]);
    sandbox.hookctl(CHECK).expect(0, &[]);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn removing_leaves_no_trace_and_can_be_repeated() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("echo mine")]))]);
    sandbox.git(&["init", "-q"]);
    publish(&sandbox, 1);
    let before = sandbox.snapshot();
    sandbox.hookctl(CHECK).expect(1, &["not installed"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    let with_set = sandbox.snapshot();
    sandbox.hookctl(REMOVE).expect(0, &["Removed the set"]);
    sandbox.hookctl(REMOVE).expect(0, &["nothing changed"]);
    assert_eq!(sandbox.snapshot(), before);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), with_set);
}

#[test]
fn a_hook_that_was_edited_or_disabled_is_kept_and_gets_no_twin() {
    for (edit, reason) in [
        (&["disable"][..], "disabled"),
        (&["set", "--timeout", "9"], "edited"),
        (&["set", "--command", "echo something else entirely"], "edited"),
    ] {
        let sandbox = installed();
        sandbox.hookctl(&[edit, &[&sandbox.id_of("echo v1")]].concat()).expect(0, &[]);
        let edited = commands(&sandbox, "Stop");
        sandbox.hookctl(&["add", "--name", "acme", "--check"]).expect(1, &[reason]);
        publish(&sandbox, 2);
        for _ in 0..2 {
            assert_eq!(sandbox.list(INSTALL, "kept")[0]["reason"], reason);
            assert_eq!((commands(&sandbox, "Stop"), sandbox.read(GUARD)), (edited.clone(), guard(2)));
        }
        sandbox.hookctl(REMOVE).expect(0, &["so it is kept"]);
        assert_eq!((commands(&sandbox, "Stop"), sandbox.hooks().len()), (edited, 2));
        sandbox.hookctl(&["undo"]).expect(0, &[]);
        sandbox.hookctl(&[INSTALL, &["--force"]].concat()).expect(0, &[]);
        assert_eq!(commands(&sandbox, "Stop"), ["echo mine", "echo v2"]);
        sandbox.hookctl(CHECK).expect(0, &[]);
    }
}

#[test]
fn an_edited_script_is_kept_with_what_it_needs() {
    let sandbox = installed();
    sandbox.write(GUARD, guard(1) + "echo mine\n");
    sandbox.hookctl(CHECK).expect(1, &["guard.sh has been edited"]);
    publish(&sandbox, 2);
    sandbox.hookctl(INSTALL).expect(0, &["guard.sh has been edited, so it is kept", "v1.sh stays"]);
    sandbox.hookctl(REMOVE).expect(0, &["guard.sh has been edited, so it is kept"]);
    assert!(sandbox.read(GUARD).contains("mine") && sandbox.path(".claude/hooks/acme/lib/v1.sh").exists());
}

#[test]
fn a_disabled_hook_keeps_its_script_when_the_set_goes() {
    let sandbox = installed();
    sandbox.hookctl(&["disable", "acme"]).expect(0, &["Disabled 2 hooks", "shared with your team"]);
    sandbox.hookctl(REMOVE).expect(0, &["guard.sh stays"]);
    assert!(sandbox.path(GUARD).exists() && sandbox.path(".claude/hooks/acme/lib/v1.sh").exists());
    sandbox.hookctl(REMOVE).expect(0, &["nothing changed", "so it is kept"]);
    sandbox.hookctl(CHECK).expect(1, &["not installed"]);
    sandbox.hookctl(&[REMOVE, &["--force"]].concat()).expect(0, &[]);
    assert_eq!(commands(&sandbox, "Stop"), ["echo mine"]);
    assert!(!sandbox.path(".claude/hooks").exists() && !sandbox.path(RECORD).exists());
}

#[test]
fn what_is_missing_is_drift_and_comes_back() {
    let sandbox = installed();
    sandbox.hookctl(&["remove", &sandbox.id_of("echo v1")]).expect(0, &[]);
    fs::remove_file(sandbox.path(GUARD)).unwrap();
    sandbox.hookctl(CHECK).expect(1, &["its Stop hook is missing", "guard.sh is missing"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert_eq!(
        (commands(&sandbox, "Stop"), sandbox.read(GUARD)),
        (vec![json!("echo mine"), json!("echo v1")], guard(1))
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_script_that_cannot_start_any_more_is_drift_and_is_mended() {
    let spoilers: [fn(&Sandbox); 2] =
        [|sandbox| sandbox.chmod(GUARD, 0o644), |sandbox| sandbox.write(GUARD, guard(1).replace('\n', "\r\n"))];
    for spoil in spoilers {
        let sandbox = installed();
        spoil(&sandbox);
        sandbox.hookctl(&["add", "--name", "acme", "--check"]).expect(1, &["guard.sh"]);
        sandbox.hookctl(INSTALL).expect(0, &[]);
        sandbox.hookctl(CHECK).expect(0, &[]);
    }
}

#[test]
fn a_set_that_cannot_run_fails_the_check() {
    let sandbox = installed();
    sandbox.hookctl(&["disable", "--all"]).expect(0, &[]);
    sandbox.hookctl(CHECK).expect(1, &["switched off"]);
}

#[test]
fn claude_codes_own_rewrite_of_the_settings_is_no_drift() {
    let sandbox = Sandbox::new();
    let marked = json!({"type": "command", "command": "true", "note": "unknown to Claude Code"});
    sandbox.write("../acme", settings("Stop", "", &[marked]));
    sandbox.hookctl(INSTALL).expect(0, &[]);
    sandbox.write(SETTINGS, r#"{"hooks":{"Stop":[{"hooks":[{"command":"true","type":"command"}]}]}}"#);
    sandbox.write(RECORD, sandbox.read(RECORD).replace('\n', "\r\n"));
    sandbox.hookctl(CHECK).expect(0, &[]);
}

#[test]
fn a_hook_that_the_user_or_another_set_has_too_stays() {
    let snippet = settings("Stop", "", &[command("echo mine"), command("echo both")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("echo mine")]))]);
    for name in ["one", "two"] {
        sandbox.hookctl_with_input(&["add", "--from", "-", "--name", name], &snippet).expect(0, &["stays yours"]);
    }
    sandbox.hookctl(&["remove", "one"]).expect(0, &[]);
    assert_eq!(commands(&sandbox, "Stop"), ["echo mine", "echo both"]);
    sandbox.hookctl(&["remove", "two"]).expect(0, &[]);
    assert_eq!(commands(&sandbox, "Stop"), ["echo mine"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn scripts_are_found_however_the_hooks_name_them() {
    let exec_form = json!({"type": "command", "command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/bin/g.sh"]});
    for (hooks_file, handler, script, place) in [
        ("hooks/hooks.json", command("sh \"${CLAUDE_PLUGIN_ROOT}/bin/g.sh\""), "bin/g.sh", "acme/bin/g.sh"),
        ("hooks/hooks.json", command("sh -c '\"${CLAUDE_PLUGIN_ROOT}\"/g.sh; exit $?'"), "g.sh", "acme/g.sh"),
        ("hooks.json", exec_form, "bin/g.sh", "acme/bin/g.sh"),
        ("hooks.json", command("./g.sh"), "g.sh", "acme/g.sh"),
        ("acme.json", command("sh scripts/g.sh"), "scripts/g.sh", "acme/scripts/g.sh"),
        ("settings.json", command("$CLAUDE_PROJECT_DIR/.claude/hooks/g.sh"), "hooks/g.sh", "g.sh"),
        (".claude/settings.json", command(".claude/hooks/g.sh"), ".claude/hooks/g.sh", "g.sh"),
        ("hooks.json", command("~/.claude/hooks/acme/g.sh"), "g.sh", "acme/g.sh"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("../acme/{hooks_file}"), settings("PreToolUse", "Bash", &[handler]));
        sandbox.write(&format!("../acme/{script}"), "#!/bin/sh\r\necho refused >&2\r\nexit 2\r\n");
        sandbox.hookctl(INSTALL).expect(0, &[]);
        assert!(sandbox.path(&format!(".claude/hooks/{place}")).exists(), "{place}");
        sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Claude sees: refused"]);
    }
}

#[test]
fn of_a_whole_project_only_the_scripts_folders_are_copied() {
    let hooks = settings("Stop", "", &[command("sh tools/a.sh"), command("sh .claude/b.sh")]);
    let sandbox = Sandbox::with(&[("../acme/.claude/settings.json", &hooks)]);
    let files = [
        ("tools/a.sh", true),
        ("tools/a.conf", true),
        (".claude/b.sh", true),
        (".claude/notes.md", false),
        ("src/main.py", false),
    ];
    files.iter().for_each(|(path, _)| sandbox.write(&format!("../acme/{path}"), ""));
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert_eq!(files.map(|(path, _)| (path, sandbox.path(&format!(".claude/hooks/acme/{path}")).exists())), files);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_local_set_is_kept_out_of_git_and_found_again_without_a_scope() {
    let sandbox = Sandbox::with(&[("../acme", &settings("Stop", "", &[command("echo v1")]))]);
    sandbox.commit();
    sandbox.hookctl(&[INSTALL, &["--scope", "local"]].concat()).expect(0, &[]);
    assert_eq!(sandbox.command("git").args(["status", "--porcelain"]).output().unwrap().stdout, b"");
    sandbox.write("../acme", settings("Stop", "", &[command("echo v2")]));
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert!(sandbox.read(LOCAL).contains("v2") && !sandbox.path(SETTINGS).exists() && !sandbox.path(USER).exists());
}

#[test]
fn a_set_that_cannot_be_installed_safely_is_refused_whole() {
    type Spoil = fn(&Sandbox);
    let cases: &[(Spoil, &str)] = &[
        (|sandbox| fs::remove_file(sandbox.path("../acme/guard.sh")).unwrap(), "`guard.sh`, which is not in"),
        (|sandbox| fs::remove_file(sandbox.path("../acme/hooks.json")).unwrap(), "has no hooks"),
        (|sandbox| sandbox.write(RECORD, r#"{"version": 2}"#), "needs a newer hookctl"),
        (|sandbox| sandbox.write(RECORD, "<<<<<<< HEAD"), "cannot read .claude"),
        (
            |sandbox| sandbox.write(RECORD, r#"{"version": 1, "sets": {"acme": {"files": {"hooks/../../x": ""}}}}"#),
            "not in the hooks folder",
        ),
        (
            |sandbox| {
                sandbox.write("../acme/hooks.json", settings("Stop", "", &[command(".claude/hooks/guard.sh")]));
                sandbox.write(".claude/hooks/guard.sh", "mine");
            },
            "exists and is not from this set",
        ),
        #[cfg(unix)]
        (|sandbox| sandbox.symlink("../acme/key", "../home"), "leads out of the set's folder"),
        #[cfg(unix)]
        (|sandbox| sandbox.symlink(".claude/hooks/acme", "../../../home"), "behind a link"),
    ];
    for (spoil, cause) in cases {
        let sandbox = Sandbox::new();
        publish(&sandbox, 1);
        spoil(&sandbox);
        let before = sandbox.snapshot();
        sandbox.hookctl(INSTALL).expect(2, &[cause]);
        assert_eq!(sandbox.snapshot(), before);
    }
    for name in ["../x", "a b", "", "guard-bash"] {
        Sandbox::new().hookctl(&["remove", "--name", name]).expect(2, &["name"]);
    }
}

/// Teams commit this file, so format 1 must open in every release.
#[test]
fn a_record_of_format_1_is_understood() {
    let record = r#"{"version": 1, "sets": {"acme": {
        "hooks": [{"event": "Stop", "matcher": "", "handler": {"type": "command", "command": "true"}}],
        "files": {"hooks/acme/a.txt": "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"},
        "beside": ["3fa9c1"]}}}"#;
    let hooks = settings("Stop", "", &[command("true")]);
    let sandbox = Sandbox::with(&[(RECORD, record), (SETTINGS, &hooks), (".claude/hooks/acme/a.txt", "a\r\n")]);
    sandbox.hookctl(&["add", "--name", "acme", "--check"]).expect(0, &[]);
    sandbox.hookctl(REMOVE).expect(0, &[]);
    assert!(sandbox.hooks().is_empty() && !sandbox.path(".claude/hooks").exists());
}

fn publish_hooks(sandbox: &Sandbox, lines: &[&str]) {
    let handlers: Vec<Value> = lines.iter().map(|line| command(line)).collect();
    sandbox.write("../acme/hooks.json", settings("PreToolUse", "Bash", &handlers));
}

#[test]
fn a_hook_stays_the_sets_when_lint_anchors_its_path() {
    let sandbox = Sandbox::with(&[("scripts/a.sh", "date\n")]);
    publish_hooks(&sandbox, &["sh scripts/a.sh"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    sandbox.hookctl(&["lint", "--fix"]).expect(0, &["Fixed 1 problem"]);
    sandbox.hookctl(INSTALL).expect(0, &["edited"]);
    assert_eq!(sandbox.hooks().len(), 1);
}

#[test]
fn a_launchers_argument_stays_as_it_is_written() {
    let sandbox = Sandbox::with(&[("../acme/run.sh", "#!/bin/sh\n"), ("../acme/guard.sh", "#!/bin/sh\n")]);
    publish_hooks(&sandbox, &["\"${CLAUDE_PLUGIN_ROOT}/run.sh\" guard.sh"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert_eq!(commands(&sandbox, "PreToolUse"), ["\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/acme/run.sh guard.sh"]);
}

#[test]
fn a_new_script_is_installed_beside_a_disabled_one() {
    let sandbox = Sandbox::with(&[("../acme/log.sh", "#!/bin/sh\n"), ("../acme/guard.sh", "#!/bin/sh\n")]);
    publish_hooks(&sandbox, &["./log.sh"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    sandbox.hookctl(&["disable", "acme"]).expect(0, &[]);
    publish_hooks(&sandbox, &["./guard.sh"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert_eq!(sandbox.hooks().iter().map(|hook| &hook["state"]).collect::<Vec<_>>(), ["disabled", "active"]);
}

#[test]
fn another_tool_behind_the_same_launcher_is_not_the_sets() {
    let sandbox = Sandbox::new();
    publish_hooks(&sandbox, &["npx prettier --write ."]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[command("npx tsc --noEmit")]));
    sandbox.hookctl(INSTALL).expect(0, &[]);
    assert_eq!(commands(&sandbox, "PreToolUse"), ["npx tsc --noEmit", "npx prettier --write ."]);
}

#[test]
fn an_upgrade_does_not_change_a_file_that_another_set_has_too() {
    let sandbox = Sandbox::with(&[("../acme/common.sh", "#!/bin/sh\n")]);
    publish_hooks(&sandbox, &["\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/common.sh"]);
    sandbox.hookctl(INSTALL).expect(0, &[]);
    sandbox.hookctl(&["add", "--from", "../acme", "--name", "other"]).expect(0, &[]);
    sandbox.write("../acme/common.sh", "#!/bin/sh\ndate\n");
    sandbox.hookctl(INSTALL).expect(2, &["also belongs to another set"]);
}
