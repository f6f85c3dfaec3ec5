//! Settings, servers and skills' commands that run or allow more than they did.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hooks::news;
use super::side::Side;
use super::{ChangeKind, SettingChange, scripts};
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

/// Settings that limit by being there, whatever their value, since the default allows everything.
const LIMITS: [&str; 3] = ["allowedHttpHookUrls", "httpHookAllowedEnvVars", "sandbox.allowUnsandboxedCommands"];

pub fn changes(old: &Side, new: &Side) -> Vec<SettingChange> {
    let mut changes = additions(old, new);
    changes.retain(|change| !LIMITS.contains(&change.name.as_str()) || values(&change.name, old).next().is_some());
    add_edited_scripts(&mut changes, old, new);
    changes.extend(LIMITS.into_iter().filter_map(|key| dropped_limit(key, old, new)));
    changes.extend(dropped_plugins(old, new));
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
            let change = SettingChange::new(kind, &item.name, item.place.clone(), vec![detail]);
            changes.push(SettingChange { effects: vec![effect.clone()], ..change });
        }
    }
    changes
}

/// The scripts of the helpers, servers and skills' commands that were there before.
fn add_edited_scripts(changes: &mut Vec<SettingChange>, old: &Side, new: &Side) {
    let earlier: FxHashSet<_> = old.inventory.items.iter().map(|item| (&item.name, &item.place.file)).collect();
    let is_known = |item: &&Item| item.hook.is_none() && earlier.contains(&(&item.name, &item.place.file));
    for item in new.inventory.items.iter().filter(is_known) {
        let files = item.facts.iter().flat_map(|facts| facts.files());
        let edited =
            files.filter(|file| file.is_file()).filter_map(|file| scripts::change(old, &file.path, new, &file.path));
        for script in edited.filter(|script| !script.lines.is_empty()) {
            let own = changes.iter().position(|change| change.name == item.name && change.place == item.place);
            let own = own.unwrap_or_else(|| {
                changes.push(SettingChange::new(ChangeKind::Changed, &item.name, item.place.clone(), Vec::new()));
                changes.len() - 1
            });
            changes[own].details.push(format!("script changed: {}", new.environment.display(&script.path)));
            changes[own].scripts.push(script.into());
        }
    }
}

fn dropped_limit(key: &str, old: &Side, new: &Side) -> Option<SettingChange> {
    let (file, node) = values(key, old).find(|(_, node)| node.as_bool() != Some(true))?;
    let detail = format!("{key} is gone, and without it there is no limit");
    let is_gone = values(key, new).next().is_none();
    is_gone.then(|| SettingChange::new(ChangeKind::Widened, key, place_of(file, node), vec![detail]))
}

/// One that is set to `false` is among the additions.
fn dropped_plugins(old: &Side, new: &Side) -> Vec<SettingChange> {
    const KEY: &str = "enabledPlugins";
    let mut changes = Vec::new();
    for (file, plugins) in values(KEY, old) {
        for plugin in plugins.members().filter(|plugin| plugin.node.as_bool() == Some(true)) {
            if values(KEY, new).all(|(_, plugins)| plugins.get(&plugin.key).is_none()) {
                let detail = format!("{} is no longer enabled, so its hooks stop, guards included", plugin.key);
                changes.push(SettingChange::new(ChangeKind::Disabled, KEY, place_of(file, &plugin.node), vec![detail]));
            }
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
    Some(SettingChange::new(ChangeKind::Widened, key, place_of(file, first), lost.iter().map(detail).collect()))
}

fn restrictions<'a>(key: &'a str, side: &'a Side) -> impl Iterator<Item = (&'a HookFile, &'a Node)> {
    let items = values(key, side).flat_map(|(file, value)| value.items_or_self().iter().map(move |item| (file, item)));
    items.filter(|(_, item)| item.as_bool() != Some(false))
}

/// Those that are in force: a file that Claude Code skips has none.
fn values<'a>(key: &'a str, side: &'a Side) -> impl Iterator<Item = (&'a HookFile, &'a Node)> {
    let loaded = side.settings_files().iter().filter(|file| file.is_loaded());
    loaded.filter_map(move |file| Some((&**file, audit::value_at(file, key)?)))
}

fn place_of(file: &HookFile, node: &Node) -> FileLine {
    FileLine::in_document(&file.path, &file.document, node.span.start)
}
