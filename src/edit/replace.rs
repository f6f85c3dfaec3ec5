//! Puts new hooks in the place of old ones.

use anyhow::Result;

use super::add::{insert, matcher_key};
use super::draft::Draft;
use super::remove::take_out;
use super::{Change, NewHook, describe};
use crate::claude::condition;
use crate::settings::{Config, Hook, HookFile, Scope};

/// What happens to the hooks of one file.
#[derive(Default)]
pub(super) struct Replacement<'a> {
    pub changed: Vec<(&'a Hook, NewHook)>,
    pub added: Vec<NewHook>,
    pub removed: Vec<&'a Hook>,
}

impl<'a> Replacement<'a> {
    /// A hook keeps its place in the file unless its matcher changes.
    pub fn apply(self, draft: &mut Draft<'a>, file: &'a HookFile) -> Result<()> {
        let Self { changed, mut added, mut removed } = self;
        let mut in_place = Vec::new();
        for (old, new) in changed {
            if matcher_key(Some(old.matcher_text())) != new.matcher_key() {
                removed.push(old);
                added.push(new);
            } else if !new.is_same(old) || new.handler.is_switched_off() != old.handler.is_switched_off() {
                in_place.push((old, new));
            }
        }
        removed.sort_by_key(|hook| std::cmp::Reverse(hook.index));
        draft.edit(file, |editor| {
            // Routes outlast replacing and appending, and removing from the end of the file backwards.
            let route = |hook: &Hook| editor.route_to(hook.span().start);
            let replaced: Vec<_> = in_place.iter().map(|(old, new)| (route(old), new)).collect();
            let removed: Vec<_> = removed.into_iter().map(route).collect();
            for (route, new) in replaced {
                editor.replace(&route, &new.json)?;
            }
            insert(editor, &added)?;
            removed.into_iter().try_for_each(|route| take_out(editor, route, file))
        })
    }
}

/// Pairs `old` and `new` by event, in order, and adds or removes the rest. A disabled hook stays disabled.
pub fn replace(config: &Config, scope: Scope, old: &[&Hook], new: &[NewHook]) -> Result<Change> {
    let mut draft = Draft::new(config);
    let destination = draft.destination(scope)?;
    // A plugin may have its hooks in its manifest.
    let file = old.first().map_or(destination, |hook| &hook.file);
    let mut replacement = Replacement { removed: old.to_vec(), ..Replacement::default() };
    replacement.removed.retain(|hook| hook.file.path == file.path);
    for hook in new {
        let Some(index) = replacement.removed.iter().position(|old| old.event_name == hook.event.name) else {
            replacement.added.push(hook.clone());
            continue;
        };
        let old = replacement.removed.remove(index);
        let hook = match old.handler.is_switched_off() {
            true => hook.with_field("if", &condition::switched_off(hook.handler.condition()).into())?,
            false => hook.clone(),
        };
        replacement.changed.push((old, hook));
    }
    replacement.apply(&mut draft, file)?;
    let mut change = draft.finish(format!("changed {}", describe(config, old)))?;
    if change.files.is_empty() {
        change.summary = format!("already in {}; nothing changed", config.environment.display(&file.path));
    }
    Ok(change)
}
