//! What hookctl.toml checks no longer: deleted test cases, new ignores, and rules that were turned down.

use serde_json::Value;

use super::side::Side;
use super::{ChangeKind, SettingChange};
use crate::audit::FileLine;
use crate::settings::hookctl_toml::{HookctlToml, Ignore, TestCase};

/// With these keys a case passes where it would have failed.
const LENIENCIES: [&str; 2] = ["expect-failure", "allow-not-run"];

pub fn changes(old: &Side, new: &Side) -> Vec<SettingChange> {
    let project = &new.environment.project;
    let read = |side: &Side| side.files().map(|files| HookctlToml::read(files, project));
    let change = |kind, name: String, line, detail: String| {
        SettingChange::new(kind, name, FileLine { file: HookctlToml::path_in(project), line }, vec![detail])
    };
    let (before, after) = match (read(old).transpose(), read(new).transpose()) {
        (Err(was), Err(is)) if was.to_string() == is.to_string() => return Vec::new(),
        (_, Err(error)) => {
            return vec![change(
                ChangeKind::Changed,
                "hookctl.toml".into(),
                1,
                format!("it cannot be read: {error:#}"),
            )];
        }
        (before, Ok(after)) => (before.ok().flatten().unwrap_or_default(), after.unwrap_or_default()),
    };

    let mut changes = Vec::new();
    let cases: Vec<Value> = after.test.iter().map(|case| fields_of(case.get_ref())).collect();
    for spanned in &before.test {
        let (case, name) = (fields_of(spanned.get_ref()), format!("test {}", spanned.get_ref().name));
        if cases.contains(&case) || cases.iter().any(|other| losses(&case, other).is_empty()) {
            continue;
        }
        changes.push(match after.test.iter().find(|other| other.get_ref().name == spanned.get_ref().name) {
            Some(other) => SettingChange {
                details: losses(&case, &fields_of(other.get_ref())),
                ..change(ChangeKind::Changed, name, after.line_of(other.span()), String::new())
            },
            None => {
                change(ChangeKind::Removed, name, before.line_of(spanned.span()), "this test case was deleted".into())
            }
        });
    }
    for spanned in &after.ignore {
        let (ignore, line) = (spanned.get_ref(), after.line_of(spanned.span()));
        if before.ignore.iter().all(|earlier| reach(earlier.get_ref()) != reach(ignore)) {
            let detail = format!("new ignore of {}: {}", reach(ignore), ignore.reason);
            changes.push(change(ChangeKind::Added, "ignore".into(), line, detail));
        }
    }
    for (rule, level) in &after.rules {
        let (was, is) = (before.rules.get(rule).map(|level| level.get_ref().as_str()), level.get_ref().as_str());
        // Without an earlier level the rule's own held, which may be `error`.
        let is_lower =
            matches!((was, is), (_, "off") | (None | Some("error"), "info" | "warning") | (Some("warning"), "info"));
        if is_lower && was != Some(is) {
            let detail = format!("lint's rule {rule} is now `{is}`");
            changes.push(change(ChangeKind::Changed, format!("rule {rule}"), after.line_of(level.span()), detail));
        }
    }
    changes
}

fn fields_of(case: &TestCase) -> Value {
    serde_json::to_value(case).unwrap_or_default()
}

/// What `old` played or demanded and `new` does not, whatever their names.
fn losses(old: &Value, new: &Value) -> Vec<String> {
    let values = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let mut losses = Vec::new();
    for (key, was) in old.as_object().into_iter().flatten().filter(|(key, was)| *key != "name" && !was.is_null()) {
        let is = values(&new[key]);
        for lost in values(was).into_iter().filter(|value| !is.contains(value)) {
            losses.push(match (was.is_array(), &new[key]) {
                (true, _) | (_, Value::Null) => format!("the case no longer has {key} = {lost}"),
                (false, now) => format!("{key} went from {lost} to {now}"),
            });
        }
    }
    for key in LENIENCIES.into_iter().filter(|key| old[key].is_null() && !new[key].is_null()) {
        losses.push(format!("the case now has {key} = {}", new[key]));
    }
    losses
}

/// "exit-1-for-policy in hooks/*".
fn reach(ignore: &Ignore) -> String {
    let mut words = ignore.rule.clone().unwrap_or_else(|| "every rule".into());
    words.extend(ignore.file.iter().map(|file| format!(" in {file}")));
    words.extend(ignore.hook.iter().map(|hook| format!(" for the hook {hook}")));
    words
}
