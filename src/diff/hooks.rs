//! Pairs the hooks of two states, and says how each pair differs.

use rustc_hash::FxHashMap;

use super::changes::Detail;
use super::scripts::{self, Scripts};
use super::side::{Side, Version};
use super::{ChangeKind, HookChange, fields, guard};
use crate::audit::{self, Effect};
use crate::git::Repository;
use crate::settings::Hook;
use crate::settings::successor::{self, Link};

/// Comparing each hook that is gone with each new one is quadratic.
const MAX_SOUGHT_RENAMES: usize = 50;

pub fn changes(old: &Side, new: &Side, repository: &Repository) -> Vec<HookChange> {
    let Pairing { pairs, gone, added } = pair(&old.hooks(), &new.hooks());
    let mut scripts = Scripts::new(repository);
    let mut changes: Vec<HookChange> =
        pairs.into_iter().filter_map(|(old, new)| compare(old, new, &mut scripts)).collect();
    for Version { hook, .. } in gone {
        let (details, effects, scripts) = Default::default();
        changes.push(HookChange { kind: ChangeKind::Removed, hook: hook.clone(), details, effects, scripts });
    }
    for Version { hook, item, .. } in added {
        let effects: Vec<Effect> = item.effects.iter().filter(|effect| effect.kind.is_notable()).cloned().collect();
        let details = hook.state.why().map(str::to_owned).into_iter().chain(effects.iter().map(news)).collect();
        changes.push(HookChange { kind: ChangeKind::Added, hook: hook.clone(), details, effects, scripts: Vec::new() });
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.kind));
    changes
}

struct Pairing<'a> {
    pairs: Vec<(Version<'a>, Version<'a>)>,
    gone: Vec<Version<'a>>,
    added: Vec<Version<'a>>,
}

/// By their text, and then by that of their scripts, which tells a renamed script from another one.
fn pair<'a>(old: &[Version<'a>], new: &[Version<'a>]) -> Pairing<'a> {
    let hooks = |versions: &[Version<'a>]| versions.iter().map(|version| version.hook).collect::<Vec<&Hook>>();
    let by_id = |versions: &[Version<'a>]| -> FxHashMap<_, Version<'a>> {
        versions.iter().map(|version| (key(version.hook), *version)).collect()
    };
    let succession = successor::pair(&hooks(old), &hooks(new));
    let (old, new) = (by_id(old), by_id(new));
    let mut gone: Vec<Version> = succession.gone.iter().map(|hook| old[&key(hook)]).collect();
    let mut added: Vec<Version> = succession.added.iter().map(|hook| new[&key(hook)]).collect();
    let mut pairs = Vec::new();
    for pair in succession.pairs {
        let (before, after) = (old[&key(pair.old)], new[&key(pair.new)]);
        if pair.link == Link::SamePlace && scripts::are_renamed(before, after) == Some(false) {
            gone.push(before);
            added.push(after);
        } else {
            pairs.push((before, after));
        }
    }
    if gone.len().max(added.len()) <= MAX_SOUGHT_RENAMES {
        gone.retain(|before| {
            let is_successor = |after: &Version| {
                after.hook.event_name == before.hook.event_name && scripts::are_renamed(*before, *after) == Some(true)
            };
            let Some(index) = added.iter().position(is_successor) else { return true };
            pairs.push((*before, added.remove(index)));
            false
        });
    }
    Pairing { pairs, gone, added }
}

/// What tells a hook from the others of its side.
fn key(hook: &Hook) -> (&std::path::Path, usize, &str) {
    (&hook.file.path, hook.index, &hook.id)
}

fn compare(old: Version, new: Version, scripts: &mut Scripts) -> Option<HookChange> {
    let mut details = fields::differences(old.hook, new.hook, new.side.environment);
    let files = scripts.differences(old, new);
    if details.is_empty() && files.details.is_empty() {
        return None;
    }
    details.extend(files.details);
    details.extend(guard::differences(old, new, &files.changes));
    let effects = new_effects(&old.item.effects, &new.item.effects, old.hook.handler.is_switched_off());
    details.extend(effects.iter().map(|effect| Detail::changed(news(effect))));

    if !guard::is_guard(old) {
        for detail in details.iter_mut().filter(|detail| detail.kind == ChangeKind::Weakened) {
            detail.kind = ChangeKind::Changed;
        }
    }
    details.sort_by_key(|detail| std::cmp::Reverse(detail.kind));
    Some(HookChange {
        kind: details[0].kind,
        hook: new.hook.clone(),
        details: details.into_iter().map(|detail| detail.text).collect(),
        effects,
        scripts: files.changes,
    })
}

fn new_effects(old: &[Effect], new: &[Effect], was_switched_off: bool) -> Vec<Effect> {
    let is_new = |effect: &&Effect| was_switched_off || !old.iter().any(|earlier| earlier.includes(effect));
    new.iter().filter(is_new).cloned().collect()
}

/// As in "now contacts example.org".
pub fn news(effect: &Effect) -> String {
    match effect.kind {
        audit::Category::NotFollowed => format!("not followed: {}", effect.text),
        _ => format!("now {}", effect.text),
    }
}
