//! Settings, servers and skills' commands that run or allow more than they did.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hooks::news;
use super::side::Side;
use super::{ChangeKind, SettingChange};
use crate::audit::{self, Effect, FileLine, Item};
use crate::json::Node;
use crate::settings::HookFile;

/// Settings that hold Claude back, so that taking from them widens. The audit knows those that widen by being there.
const RESTRICTIONS: [&str; 12] = [
    "permissions.deny",
    "permissions.ask",
    "permissions.disableBypassPermissionsMode",
    "permissions.disableAutoMode",
    "permissions.blockReadsOutsideWorkingDirectories",
    "permissions.blockWritesOutsideWorkingDirectories",
    "sandbox.enabled",
    "sandbox.filesystem.denyRead",
    "sandbox.filesystem.denyWrite",
    "sandbox.network.deniedDomains",
    "disabledMcpjsonServers",
    "disableSkillShellExecution",
];

pub fn changes(old: &Side, new: &Side) -> Vec<SettingChange> {
    let mut changes = additions(old, new);
    for key in RESTRICTIONS {
        changes.extend(lifted(key, old, new));
    }
    changes
}

fn additions(old: &Side, new: &Side) -> Vec<SettingChange> {
    let mut earlier: FxHashMap<_, Vec<(&Item, &Effect)>> = FxHashMap::default();
    for (item, effect) in old.inventory.effects().filter(|(item, _)| item.hook.is_none()) {
        earlier.entry((&item.name, &effect.target, &effect.value)).or_default().push((item, effect));
    }
    let mut changes: Vec<SettingChange> = Vec::new();
    for (item, effect) in new.inventory.effects().filter(|(item, it)| item.hook.is_none() && it.kind.is_notable()) {
        let had = |(was, earlier): &(&Item, &Effect)| {
            earlier.includes(effect) && (was.obstacle.is_none() || item.obstacle.is_some())
        };
        if earlier.get(&(&item.name, &effect.target, &effect.value)).is_some_and(|effects| effects.iter().any(had)) {
            continue;
        }
        let is_own = |change: &&mut SettingChange| change.name == item.name && change.place.file == item.place.file;
        let detail = if effect.kind == audit::Category::Setting { effect.text.clone() } else { news(effect) };
        let kind = if effect.kind == audit::Category::NotFollowed { ChangeKind::Changed } else { ChangeKind::Widened };
        if let Some(change) = changes.last_mut().filter(is_own) {
            change.kind = change.kind.max(kind);
            let is_first = effect.kind == audit::Category::Setting && item.command.is_some();
            change.details.insert(if is_first { 0 } else { change.details.len() }, detail);
            change.effects.push(effect.clone());
        } else {
            let (name, place) = (item.name.clone(), item.place.clone());
            changes.push(SettingChange { kind, name, place, details: vec![detail], effects: vec![effect.clone()] });
        }
    }
    changes
}

fn lifted(key: &str, old: &Side, new: &Side) -> Option<SettingChange> {
    let kept: FxHashSet<String> = restrictions(key, new).map(|(_, node)| audit::text_of(node)).collect();
    let lost: Vec<_> = restrictions(key, old).filter(|(_, node)| !kept.contains(&audit::text_of(node))).collect();
    let &(file, first) = lost.first()?;
    let detail = |(_, node): &(_, &Node)| match node.as_bool() {
        Some(_) => format!("{key} is no longer on"),
        None => format!("{key} no longer has {}", audit::text_of(node)),
    };
    Some(SettingChange {
        kind: ChangeKind::Widened,
        name: key.to_owned(),
        place: FileLine::in_document(&file.path, &file.document, first.span.start),
        details: lost.iter().map(detail).collect(),
        effects: Vec::new(),
    })
}

/// Those that are in force: a file that Claude Code skips has none.
fn restrictions<'a>(key: &'a str, side: &'a Side) -> impl Iterator<Item = (&'a HookFile, &'a Node)> {
    side.settings_files().iter().filter(|file| file.is_loaded()).flat_map(move |file| {
        let values = audit::value_at(file, key).map(Node::items_or_self).unwrap_or_default();
        values.iter().filter(|node| node.as_bool() != Some(false)).map(move |node| (&**file, node))
    })
}
