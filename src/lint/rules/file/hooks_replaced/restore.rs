//! Putting lost hooks back beside the new ones.

use crate::edit::member;
use crate::json::quote;
use crate::lint::rules::file::Rewriter;
use crate::settings::{Hook, HookFile};
use crate::text::Splice;

/// `lost` are hooks of `old`, in the order of that file.
pub fn splices(lost: &[&Hook], old: &HookFile, file: &HookFile) -> Option<Vec<Splice>> {
    let (from, to) = (Rewriter::of(old)?, Rewriter::of(file)?);
    let root = file.document.root.as_ref().filter(|root| root.is_object())?;
    let hooks = root.get("hooks");
    let (mut splices, mut new_events) = (Vec::new(), Vec::new());
    for of_event in lost.chunk_by(|a, b| a.event_name == b.event_name) {
        let groups = of_event.chunk_by(|a, b| a.group == b.group).map(|group| group_of(group, &from));
        let groups: Vec<String> = groups.collect::<Option<_>>()?;
        let event = &of_event[0].event_name;
        match hooks.and_then(|hooks| hooks.get(event)) {
            Some(array) if array.is_array() => splices.push(to.append(array, &groups)),
            Some(_) => return None,
            None => new_events.push(member(event, &format!("[{}]", groups.join(",")))),
        }
    }
    if !new_events.is_empty() {
        splices.push(match hooks {
            Some(hooks) if hooks.is_object() => to.append(hooks, &new_events),
            Some(_) => return None,
            None => to.add_member(root, "hooks", &format!("{{{}}}", new_events.join(","))),
        });
    }
    Some(splices)
}

fn group_of(hooks: &[&Hook], from: &Rewriter) -> Option<String> {
    let handlers: Vec<&str> = hooks.iter().map(|hook| from.copy(&hook.handler.node)).collect::<Option<_>>()?;
    let mut members = Vec::new();
    if hooks[0].matcher.is_some() {
        members.push(member("matcher", &quote(hooks[0].matcher_text())));
    }
    members.push(member("hooks", &format!("[{}]", handlers.join(","))));
    Some(format!("{{{}}}", members.join(",")))
}
