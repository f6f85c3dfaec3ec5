//! Every edit and fix, planned on any bytes as the project's settings. The first byte picks the hook to edit.

#![no_main]

use hookctl::edit::{self, Change, NewHook};
use hookctl::settings::{Config, Hook, Scope};
use hookctl_fuzz::{ENVIRONMENT, Project, SETTINGS};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let project = Project::with(&[(SETTINGS, bytes)]);
    project.check_fixes();
    let config = project.config();
    check_add(&config, bytes);
    planned(edit::set_all_enabled(&config, Some(Scope::Project), false));
    let Some(hook) = config.hooks.get(usize::from(choice) % config.hooks.len().max(1)) else { return };
    check_toggle(&config, hook, bytes);
    planned(edit::remove(&config, &[hook]));
    planned(edit::remove(&config, &config.hooks.iter().collect::<Vec<_>>()));
    planned(edit::move_to(&config, hook, Scope::Local));
    let changes = [("timeout", Some(json!(7))), ("if", None), ("matcher", Some(json!("é")))];
    planned(edit::set(&config, hook, &changes.map(|(name, value)| (name.to_owned(), value))));
});

/// An edit may be refused, but not by the editor's own cross-check.
#[track_caller]
fn planned(result: anyhow::Result<Change>) -> Option<Change> {
    let change = result.inspect_err(|error| assert!(!error.to_string().contains("as intended"), "{error}")).ok()?;
    change.diff(&ENVIRONMENT);
    Some(change)
}

fn bytes_after(change: &Change) -> &[u8] {
    change.files[0].after.as_ref().unwrap().bytes()
}

fn check_add(config: &Config, before: &[u8]) {
    let handler = json!({"type": "prompt", "prompt": "é \"new\""});
    let hook = NewHook::new("PreToolUse", Some("Bash".into()), &handler).unwrap();
    let Some(change) = planned(edit::add(config, Scope::Project, &[hook])) else { return };
    // A `null` in the way is the one thing that gets replaced.
    if !change.files.is_empty() && !config.files[0].document.source().contains("null") {
        let mut after = bytes_after(&change).iter();
        assert!(before.iter().all(|byte| after.any(|other| other == byte)), "add did more than insert");
    }
}

fn check_toggle(config: &Config, hook: &Hook, before: &[u8]) {
    let Some(off) = planned(edit::set_enabled(config, &[hook], false)) else { return };
    let disabled = off.preview(config).unwrap();
    let on = planned(edit::set_enabled(&disabled, &[&disabled.hooks[hook.index]], true));
    if !off.files.is_empty() {
        assert_eq!(bytes_after(&on.unwrap()), before, "enable did not undo disable");
    }
}
