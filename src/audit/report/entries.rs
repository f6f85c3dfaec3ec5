//! Folds the effects of one kind into few entries, so that a report fits on a screen. JSON has each on its own.

use std::cmp::Reverse;
use std::hash::Hash;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::audit::classify::{UNKNOWN_CODE, UNREAD_PACKAGE};
use crate::audit::summary::some_of;
use crate::audit::{Category, Effect, Item, Needs, settings};

/// How many of a long list of gaps or allow rules are named, and how many files in one folder.
const MAX_NAMED: usize = 4;
/// These hold the folders of many programs.
const SHARED_FOLDERS: [&str; 5] = ["~/.claude/", "~/.config/", "~/.cache/", "~/.local/share/", "~/.local/state/"];

/// An effect with the item that has it.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub item: &'a Item,
    pub effect: &'a Effect,
}

impl Found<'_> {
    /// Effects are only folded if they take effect under the same conditions.
    fn conditions(self) -> (bool, Needs) {
        (self.item.obstacle.is_some(), self.item.needs)
    }
}

pub struct Entry<'a> {
    pub text: String,
    /// Never empty.
    pub found: Vec<Found<'a>>,
    /// How many things the text names, which is how many lines are worth giving.
    pub named: usize,
}

pub fn fold(mut found: Vec<Found>) -> Vec<Entry> {
    found.sort_by_key(|found| (found.conditions(), Reverse(found.effect.sends.len())));
    let busy = take_busy_folders(&mut found);
    // An effect that several scripts have is told once, at its first place; a host, where most is sent to it.
    let same = groups(&found, |one| (&widest_of(*one, &found).text, one.conditions()));
    let alike = groups(&same, |same| (shared_text(same[0].effect), own_file(same[0].effect), same[0].conditions()));
    let entries = alike.into_iter().map(|alike| listing(alike.into_iter().flatten().map(|found| **found).collect()));
    entries.chain(busy).collect()
}

/// The first of `all` that does everything that `one` does.
fn widest_of<'a>(one: Found<'a>, all: &[Found<'a>]) -> &'a Effect {
    if one.effect.kind != Category::Network {
        return one.effect;
    }
    let is_wider = |other: &&Found| other.conditions() == one.conditions() && other.effect.includes(one.effect);
    all.iter().find(is_wider).map_or(one.effect, |widest| widest.effect)
}

/// The text of an effect up to the subject that it ends in.
fn shared_text(effect: &Effect) -> &str {
    effect.value.as_deref().and_then(|value| effect.text.strip_suffix(value)).unwrap_or(&effect.text)
}

/// The file whose effects it may be listed with. Packages are listed together wherever they are used.
fn own_file(effect: &Effect) -> Option<&Path> {
    (!effect.text.starts_with(UNREAD_PACKAGE)).then_some(&effect.place.file)
}

/// One entry for effects that differ only in who has them, or in the subject that their texts end in.
fn listing(found: Vec<Found>) -> Entry {
    let Found { item, effect: first } = found[0];
    let mut subjects = distinct(found.iter().filter_map(|found| found.effect.value.as_deref()));
    subjects.sort_by_key(|subject| !settings::is_sweeping(subject));
    let named = match first.kind {
        Category::NotFollowed if first.text.starts_with(UNKNOWN_CODE) => 1,
        Category::NotFollowed => MAX_NAMED,
        _ if item.name == settings::ALLOW => MAX_NAMED + subjects.iter().filter(|it| settings::is_sweeping(it)).count(),
        // Elsewhere the last of a list can matter as much as the first.
        _ => subjects.len().max(1),
    };
    let text = match shared_text(first) {
        start if start == first.text => start.to_owned(),
        start => format!("{start}{}", some_of(&subjects, named)),
    };
    Entry { text, found, named }
}

/// Takes out the writes to each folder in which a program keeps many files, and gives one entry for each.
fn take_busy_folders<'a>(found: &mut Vec<Found<'a>>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut taken = FxHashSet::default();
    for in_folder in groups(found, |found| (own_folder(found.effect), found.conditions())) {
        let paths = distinct(in_folder.iter().map(|found| &found.effect.target)).len();
        if let Some(folder) = own_folder(in_folder[0].effect).filter(|_| paths > MAX_NAMED) {
            taken.insert((folder, in_folder[0].conditions()));
            let text = format!("changes {paths} files or sets of files in {folder}");
            entries.push(Entry { text, found: in_folder.into_iter().copied().collect(), named: 1 });
        }
    }
    found.retain(|found| own_folder(found.effect).is_none_or(|folder| !taken.contains(&(folder, found.conditions()))));
    entries
}

/// `~/.tool` for a write to `~/.tool/logs/today`, and `~/.config/tool` for one to `~/.config/tool/state`.
fn own_folder(effect: &Effect) -> Option<&str> {
    let path = effect.target.as_deref().filter(|_| effect.kind == Category::WritesOutside)?;
    let start = SHARED_FOLDERS.into_iter().chain(["~/"]).find(|start| path.starts_with(start))?.len();
    Some(&path[..start + path[start..].find('/')?])
}

/// The values with equal keys together, in the order in which the keys first occur.
pub fn groups<'a, T, Key: Hash + Eq>(values: &'a [T], key: impl Fn(&'a T) -> Key) -> Vec<Vec<&'a T>> {
    let mut indexes = FxHashMap::default();
    let mut groups: Vec<Vec<&T>> = Vec::new();
    for value in values {
        let index = *indexes.entry(key(value)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(value);
    }
    groups
}

pub fn distinct<T: Hash + Eq + Copy>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    values.filter(|value| seen.insert(*value)).collect()
}
