//! How a hook's own entry differs from its earlier self: its state, place, matcher and fields.

use std::collections::BTreeSet;

use serde_json::Value;

use super::ChangeKind;
use super::changes::Detail;
use crate::claude::Handler;
use crate::redact;
use crate::settings::{Environment, Hook, State};

/// These have sentences of their own.
const TOLD_APART: [&str; 6] = ["if", "type", "command", "args", "url", "prompt"];

pub fn differences(old: &Hook, new: &Hook, environment: &Environment) -> Vec<Detail> {
    let mut details: Vec<Detail> = state(old, new).into_iter().collect();
    if old.event_name != new.event_name {
        details.push(Detail::loss(format!("it used to run on {}", old.event_name)));
    }
    if old.file.path != new.file.path {
        details.push(Detail::changed(format!("moved from {}", environment.display(&old.file.path))));
    }
    details.extend(matcher(old, new));
    if old.handler.content() != new.handler.content() {
        if old.handler.action() != new.handler.action() {
            details.push(Detail::changed(format!("it used to run {}", old.handler.summary())));
        }
        details.extend(condition(&old.handler, &new.handler));
        details.extend(other_fields(old, new));
    }
    details
}

fn state(old: &Hook, new: &Hook) -> Option<Detail> {
    match (old.state.is_live(), &new.state) {
        (true, State::Disabled(why) | State::Dropped(why)) => {
            Some(Detail { kind: ChangeKind::Disabled, text: why.clone() })
        }
        (false, now) if now.is_live() => {
            Some(Detail { kind: ChangeKind::Enabled, text: format!("before, it was {}", old.state.why()?) })
        }
        (true, State::Duplicate { why, is_exact: false })
            if !matches!(old.state, State::Duplicate { is_exact: false, .. }) =>
        {
            Some(Detail::loss(why))
        }
        (true, State::Conditional(why)) if old.state == State::Active => Some(Detail::loss(why)),
        _ => None,
    }
}

fn matcher(old: &Hook, new: &Hook) -> Option<Detail> {
    if old.matcher_text() == new.matcher_text() {
        return None;
    }
    let is_narrower = old.compile_matcher().zip(new.compile_matcher()).is_some_and(|((before, event), (after, _))| {
        // A name that matched nothing, such as `bash`, is no loss.
        let is_builtin = !event.matcher_values().is_empty() && !old.matcher_text().contains("mcp");
        let loses_known = before.known_matches(event).any(|value| after.matches(event, value) != Some(true));
        loses_known || !is_builtin && !after.covers(&before, event)
    });
    let change = format!("`{}` to `{}`", old.matcher_text(), new.matcher_text());
    Some(match is_narrower {
        true => Detail::loss(format!("narrower matcher: {change}")),
        false => Detail::changed(format!("matcher: {change}")),
    })
}

fn condition(before: &Handler, after: &Handler) -> Option<Detail> {
    Some(match (before.own_condition(), after.own_condition()) {
        (was, is) if was == is => return None,
        (was, "") => Detail::changed(format!("no longer limited to `{was}`")),
        ("", is) => Detail::loss(format!("now runs only if `{is}`")),
        (was, is) if is_wider(is, was) => Detail::changed(format!("its `if` went from `{was}` to `{is}`")),
        (was, is) => Detail::loss(format!("its `if` went from `{was}` to `{is}`")),
    })
}

/// Whether one rule plainly matches all that another does, as `Bash(git *)` does for `Bash(git push *)`.
fn is_wider(rule: &str, other: &str) -> bool {
    let start = rule.strip_suffix("*)").filter(|start| !start.contains('*')).map(|start| start.replace(':', " "));
    start.is_some_and(|start| other.replace(':', " ").starts_with(&start)) || other.starts_with(&format!("{rule}("))
}

fn other_fields(old: &Hook, new: &Hook) -> Vec<Detail> {
    let (before, after) = (&old.handler, &new.handler);
    let members = before.node.members().chain(after.node.members());
    let names: BTreeSet<&str> = members.map(|member| member.key.as_str()).collect();
    let mut details = Vec::new();
    for name in names.into_iter().filter(|name| !TOLD_APART.contains(name)) {
        let [was, is] = [before, after].map(|handler| handler.get(name).map(|node| node.to_value()));
        if was == is {
            continue;
        }
        let [was, is] = [was, is].map(shown);
        let is_shorter = || new.event.is_some_and(|event| after.timeout_on(event) < before.timeout_on(event));
        details.push(match name {
            "async" | "asyncRewake" if after.is_async() && !before.is_async() => {
                Detail::loss("now async, so it cannot block")
            }
            "onFailure" if before.blocks_on_failure() => Detail::loss("no longer blocks when it fails"),
            "once" if after.node.get_bool(name) == Some(true) && new.file.plugin_root().is_some() => {
                Detail::loss("now runs only once")
            }
            "timeout" if is_shorter() => Detail::loss(format!("shorter timeout: {was} to {is}")),
            _ if was == is => Detail::changed(format!("a hidden value in `{name}` changed")),
            _ => Detail::changed(format!("{name}: {was} to {is}")),
        });
    }
    details
}

fn shown(value: Option<Value>) -> String {
    let Some(mut value) = value else { return "unset".into() };
    redact::json(&mut value);
    value.to_string()
}
