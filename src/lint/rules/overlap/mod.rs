//! Hooks that get in one another's way, mostly across files.

mod competing_rewrites;
mod merging_fixes;
mod runs_twice;
mod weakened_duplicate;

pub(super) use merging_fixes::demote_merging_fixes;

use crate::claude::Event;
use crate::lint::Context;
use crate::lint::Rule;
use crate::settings::Hook;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::Hash;

pub static RULES: &[&Rule] = &[&weakened_duplicate::RULE, &runs_twice::RULE, &competing_rewrites::RULE];

/// Keeps the work linear: a hook is compared with this many others of its key.
const MAX_COMPARED: usize = 32;

/// Pairs each hook with the first before it that has the same key and event, can fire with it, and `clashes`.
fn overlapping<'a, Key: Hash + Eq>(
    hooks: impl Iterator<Item = (Key, &'a Hook, &'static Event)>,
    context: &Context<'a>,
    clashes: impl Fn(&Hook, &Hook) -> bool,
) -> Vec<(&'a Hook, &'a Hook, &'static Event)> {
    let (mut earlier, mut pairs) = (FxHashMap::<_, SmallVec<[&Hook; 2]>>::default(), Vec::new());
    earlier.reserve(context.config.hooks.len());
    for (key, hook, event) in hooks {
        let others = earlier.entry((key, event.name)).or_default();
        let other = others.iter().find(|other| context.can_both_fire(other, hook, event) && clashes(other, hook));
        pairs.extend(other.map(|&other| (other, hook, event)));
        if others.len() < MAX_COMPARED {
            others.push(hook);
        }
    }
    pairs
}
