//! How one hook differs from its earlier self.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Difference, Kind};
use crate::script;
use crate::settings::{Environment, Format, Hook, State};

/// What a hook is about even when its command is respelt: its script, or else its place.
pub fn subject(hook: &Hook, environment: &Environment) -> Result<PathBuf, (PathBuf, String)> {
    let script = script::files_of(hook, environment).into_iter().next().map(|script| script.path);
    script.ok_or_else(|| (hook.file.path.clone(), hook.matcher_text().to_owned()))
}

type Detail = (Kind, String);

/// `scripts` are the changes to the files that it runs.
pub fn compare(old: &Hook, new: &Hook, scripts: Vec<String>, environment: &Environment) -> Option<Difference> {
    let moved = (old.file.path != new.file.path)
        .then(|| (Kind::Changed, format!("moved from {}", environment.display(&old.file.path))));
    let all = state(old, new)
        .into_iter()
        .chain(matcher(old, new))
        .chain(fields(old, new))
        .chain(moved)
        .chain(scripts.into_iter().map(|change| (Kind::Weakened, change)));
    let (kinds, details): (Vec<Kind>, Vec<String>) = all.unzip();
    Some(Difference { kind: kinds.into_iter().max()?, hook: new.clone(), details })
}

fn state(old: &Hook, new: &Hook) -> Option<Detail> {
    match (old.state.is_live(), &new.state) {
        (true, State::Disabled(why) | State::Dropped(why)) => Some((Kind::Disabled, why.clone())),
        (false, now) if now.is_live() => Some((Kind::Enabled, format!("before, it was {}", old.state.why()?))),
        (true, State::Duplicate { why, is_exact: false }) if old.state != new.state => {
            Some((Kind::Weakened, why.clone()))
        }
        (true, State::Conditional(why)) if old.state == State::Active => Some((Kind::Weakened, why.clone())),
        _ => None,
    }
}

fn matcher(old: &Hook, new: &Hook) -> Option<Detail> {
    let change = (old.matcher_text() != new.matcher_text())
        .then(|| format!("`{}` to `{}`", old.matcher_text(), new.matcher_text()))?;
    let is_narrower = old.compile_matcher().zip(new.compile_matcher()).is_some_and(|((before, event), (after, _))| {
        // A name that matched nothing, such as `bash`, is no loss.
        let is_builtin = !event.matcher_values().is_empty() && !old.matcher_text().contains("mcp");
        let loses_known = before.known_matches(event).any(|value| after.matches(event, value) != Some(true));
        loses_known || !is_builtin && !after.covers(&before, event)
    });
    Some(if is_narrower {
        (Kind::Weakened, format!("narrower matcher: {change}"))
    } else {
        (Kind::Changed, format!("matcher: {change}"))
    })
}

fn fields(old: &Hook, new: &Hook) -> Vec<Detail> {
    let (before, after) = (&old.handler, &new.handler);
    let mut details = Vec::new();
    if old.file.document.source()[old.span()] == new.file.document.source()[new.span()]
        && old.file.format != Format::Frontmatter
    {
        return details;
    }
    if before.action() != after.action() {
        details.push((Kind::Changed, format!("it used to run {}", before.summary())));
    }
    match (before.own_condition(), after.own_condition()) {
        (was, is) if was == is => {}
        (was, "") => details.push((Kind::Changed, format!("no longer limited to `{was}`"))),
        ("", is) => details.push((Kind::Weakened, format!("now runs only if `{is}`"))),
        (was, is) => details.push((Kind::Weakened, format!("its `if` went from `{was}` to `{is}`"))),
    }
    let [shown_before, shown_after] = [before, after].map(|handler| handler.redacted());
    let names: BTreeSet<&str> = [before, after]
        .into_iter()
        .flat_map(|handler| handler.node.members())
        .map(|member| member.key.as_str())
        .collect();
    for name in names.into_iter().filter(|name| !matches!(*name, "if" | "type" | "command" | "args" | "url" | "prompt"))
    {
        if before.get(name).map(|node| node.to_value()) == after.get(name).map(|node| node.to_value()) {
            continue;
        }
        let [was, is] =
            [&shown_before, &shown_after].map(|shown| shown.get(name).map_or("unset".into(), ToString::to_string));
        let is_shorter = || new.event.is_some_and(|event| after.timeout_on(event) < before.timeout_on(event));
        details.push(match name {
            "async" | "asyncRewake" if after.is_async() && !before.is_async() => {
                (Kind::Weakened, "now async, so it cannot block".into())
            }
            "onFailure" if before.blocks_on_failure() => (Kind::Weakened, "no longer blocks when it fails".into()),
            "timeout" if is_shorter() => (Kind::Weakened, format!("shorter timeout: {was} to {is}")),
            _ if was == is => (Kind::Changed, format!("a hidden value in `{name}` changed")),
            _ => (Kind::Changed, format!("{name}: {was} to {is}")),
        });
    }
    details
}
