//! `undo`, and what an earlier release has stored.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, USER};

const ADD: &[&str] = &["add", "--event", "Stop", "--command", "true"];

fn add(sandbox: &Sandbox, flags: &[&str]) {
    sandbox.hookctl(&[ADD, flags].concat()).expect(0, &["Added 1 hook"]);
}

fn history(sandbox: &Sandbox) -> PathBuf {
    sandbox.config().environment.state_dir.join("history")
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/released").join(name)
}

/// The files of `before` or `after`, each by its path from the project.
fn released_tree(name: &str) -> Vec<(String, Vec<u8>)> {
    let file = |path: PathBuf| {
        let inner = hookctl::text::with_slashes(path.strip_prefix(released(name)).unwrap());
        (format!("../{}", inner.replace("dot-", ".")), fs::read(path).unwrap())
    };
    files_in(&released(name)).into_iter().map(file).collect()
}

fn as_released() -> Sandbox {
    let sandbox = Sandbox::in_folder("project");
    for (path, bytes) in released_tree("after") {
        sandbox.write(&path, bytes);
    }
    let root = hookctl::text::with_slashes(&sandbox.root);
    fs::create_dir_all(history(&sandbox)).unwrap();
    for record in files_in(&released("history")) {
        let text = fs::read_to_string(&record).unwrap().replace("{root}", &root);
        fs::write(history(&sandbox).join(record.file_name().unwrap()), text).unwrap();
    }
    sandbox
}

#[test]
fn the_released_history_is_undone_to_its_start() {
    let sandbox = as_released();
    assert_eq!(sandbox.list(&["undo", "--list"], "changes").len(), 13);
    for _ in 0..13 {
        sandbox.hookctl(&["undo"]).expect(0, &["Undid"]);
    }
    let before = released_tree("before");
    for (path, _) in released_tree("after") {
        let expected = before.iter().find(|file| file.0 == path).map(|file| file.1.clone());
        assert_eq!(fs::read(sandbox.path(&path)).ok(), expected, "{path}");
    }
    #[cfg(unix)]
    assert_eq!(sandbox.mode(".claude/hooks/mine.sh"), 0o644);
}

#[test]
fn released_hooks_keep_their_ids_and_states_and_can_be_enabled() {
    let sandbox = as_released();
    let expected: Value = serde_json::from_slice(&fs::read(released("hooks.json")).unwrap()).unwrap();
    let row = |hook: &Value| json!({"id": hook["id"], "event": hook["event"], "source": hook["source"], "state": hook["state"]});
    assert_eq!(sandbox.hooks().iter().map(row).collect::<Value>(), expected);
    sandbox.hookctl(&["enable", "8a69f3", "8cffb9"]).expect(0, &["Enabled 2 hooks"]);
    assert!(sandbox.hooks().iter().all(|hook| hook["state"] == "active"));
    assert_eq!(sandbox.read_json(SETTINGS)["hooks"]["PostToolUse"][0]["hooks"][0]["if"], "Edit(*.rs)");
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn the_released_hookctl_toml_still_holds() {
    let sandbox = as_released();
    sandbox.hookctl(&["test"]).expect(0, &["2 passed"]);
    sandbox.write(".claude/hookctl.toml", fs::read(released("hookctl.toml")).unwrap());
    sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
    fs::remove_file(sandbox.path(".claude/hooks/guard-bash.sh")).unwrap();
    assert!(!sandbox.alarms().iter().any(|rule| rule == "missing-script" || rule == "unused-ignore"));
}

#[test]
fn an_unreadable_record_of_another_project_is_passed_over_and_kept() {
    for text in ["{\"vers", "", r#"{"version": 2}"#, r#"{"version": 1, "files": 3}"#] {
        let sandbox = Sandbox::with(&[("../other/x", "")]);
        add(&sandbox, &[]);
        add(&sandbox, &["--timeout", "5"]);
        add(&sandbox, &["-C", "../other"]);
        let record = files_in(&history(&sandbox)).pop().unwrap();
        fs::write(&record, text).unwrap();
        sandbox.hookctl(&["undo"]).expect(0, &["Undid", "skipped the record"]);
        sandbox.hookctl(&["undo", "--forget"]).expect(0, &["Forgot: added 1 hook"]);
        assert_eq!((sandbox.hooks().len(), files_in(&history(&sandbox))), (1, vec![record]));
    }
}

#[test]
fn a_damaged_record_of_this_project_can_be_forgotten() {
    let sandbox = Sandbox::new();
    add(&sandbox, &["--scope", "user"]);
    add(&sandbox, &[]);
    fs::write(files_in(&history(&sandbox)).pop().unwrap(), "junk").unwrap();
    sandbox.hookctl(&["undo", "--list"]).expect(0, &["a record that is damaged", "added 1 hook to ~"]);
    sandbox.hookctl(&["undo", "--forget"]).expect(0, &["Forgot a record that is damaged"]);
    sandbox.hookctl(&["undo"]).expect(0, &["Undid: added 1 hook to ~"]);
}

fn rename_project(sandbox: &mut Sandbox, name: &str) {
    fs::rename(&sandbox.project, sandbox.root.join(name)).unwrap();
    sandbox.project = sandbox.root.join(name);
}

#[test]
#[cfg_attr(windows, ignore = "needs creation times, which Wine lacks")]
fn undo_follows_a_renamed_project() {
    let mut sandbox = Sandbox::new();
    add(&sandbox, &["--scope", "user"]);
    add(&sandbox, &[]);
    add(&sandbox, &["--timeout", "5"]);
    rename_project(&mut sandbox, "renamed");
    assert_eq!(sandbox.list(&["undo", "--list"], "changes").len(), 3);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert!(!sandbox.path(".claude").exists() && sandbox.read(USER).contains("Stop"));
}

#[test]
fn undoing_a_change_to_the_user_settings_names_later_changes_elsewhere() {
    let mut sandbox = Sandbox::new();
    add(&sandbox, &["--scope", "user"]);
    add(&sandbox, &[]);
    rename_project(&mut sandbox, "renamed");
    sandbox.write(SETTINGS, "{}");
    sandbox.hookctl(&["undo"]).expect(0, &["skipped 1 later change", "which has been moved or deleted"]);
    assert_eq!(sandbox.read(SETTINGS), "{}");
}

#[test]
fn the_list_starts_with_the_next_step_and_leaves_out_other_projects() {
    let sandbox = Sandbox::with(&[("../other/x", "")]);
    sandbox.hookctl(&["undo", "--list"]).expect(0, &["nothing to undo"]);
    add(&sandbox, &[]);
    sandbox.hookctl(&["disable", &sandbox.id_of("true")]).expect(0, &[]);
    add(&sandbox, &["-C", "../other"]);
    let changes = sandbox.list(&["undo", "--list"], "changes");
    let verbs: Vec<_> = changes.iter().map(|change| change["summary"].as_str().unwrap().split(' ').next()).collect();
    assert_eq!(verbs, [Some("disabled"), Some("added")]);
    assert_eq!(Path::new(changes[0]["files"][0].as_str().unwrap()), sandbox.path(SETTINGS));
}

#[cfg(unix)]
mod in_git {
    use super::*;
    use crate::common::LOCAL;

    const EXCLUDE: &str = ".git/info/exclude";

    #[test]
    fn the_exclude_rule_goes_only_if_nothing_else_needs_it() {
        let sandbox = Sandbox::with(&[("packages/b/x", "")]);
        sandbox.git(&["init", "-q"]);
        let before = sandbox.snapshot();
        add(&sandbox, &["--scope", "local"]);
        sandbox.hookctl(&["undo"]).expect(0, &[]);
        assert_eq!(sandbox.snapshot(), before);
        add(&sandbox, &["--scope", "local"]);
        add(&sandbox, &["--scope", "local", "-C", "packages/b"]);
        sandbox.hookctl(&["undo"]).expect(0, &["stays as it is"]);
        assert!(!sandbox.path(LOCAL).exists() && sandbox.read(EXCLUDE).contains("settings.local.json"));
    }

    #[test]
    fn a_later_line_in_the_exclude_file_does_not_block_undo() {
        let sandbox = Sandbox::new();
        sandbox.git(&["init", "-q"]);
        add(&sandbox, &["--scope", "local"]);
        sandbox.write(EXCLUDE, sandbox.read(EXCLUDE) + "notes.txt\n");
        sandbox.hookctl(&["undo"]).expect(0, &[]);
        assert!(!sandbox.path(LOCAL).exists() && sandbox.read(EXCLUDE).contains("notes.txt"));
    }
}

#[test]
fn a_copy_of_a_deleted_project_does_not_inherit_its_history() {
    let mut sandbox = Sandbox::new();
    add(&sandbox, &[]);
    sandbox.write("../copy/.claude/settings.json", sandbox.read(SETTINGS));
    fs::remove_dir_all(&sandbox.project).unwrap();
    sandbox.project = sandbox.root.join("copy");
    // Without a time of creation, only the contents can tell.
    let can_tell = sandbox.project.metadata().unwrap().created().is_ok();
    assert_eq!(sandbox.list(&["undo", "--list"], "changes").is_empty(), can_tell);
}
