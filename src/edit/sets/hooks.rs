//! Finds a set's hooks in the settings, and decides what a new version does to them.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::ownership::{OwnedHook, OwnedSet};
use super::{Kept, KeptReason, Overwrite};
use crate::claude::handler::FIELDS;
use crate::edit::NewHook;
use crate::edit::add::matcher_key;
use crate::edit::paths::{self, Anchor, WrittenPath};
use crate::edit::replace::Replacement;
use crate::script::Language;
use crate::settings::{Config, Hook};

/// A hook that a set has installed, and what has become of it.
pub struct Installed<'a> {
    pub recorded: NewHook,
    /// `None` if it is gone.
    pub present: Option<&'a Hook>,
}

impl Installed<'_> {
    /// What the user has done to it, if it is still there.
    pub fn kept(&self) -> Option<Kept> {
        differences(&self.recorded, self.present?)
    }
}

/// The hooks of one settings file, each in the form in which a set has its own.
pub struct Present<'a> {
    hooks: Vec<(&'a Hook, NewHook)>,
    /// What the file's other sets have installed.
    of_other_sets: Vec<NewHook>,
}

impl<'a> Present<'a> {
    pub fn new<'b>(config: &'a Config, file: &Path, others: impl Iterator<Item = &'b OwnedSet>) -> Result<Self> {
        let in_file = config.hooks.iter().filter(|hook| hook.file.path == file && hook.handler.node.is_object());
        let hooks = in_file.filter_map(|hook| Some((hook, comparable(hook)?))).collect();
        let of_other_sets = others.flat_map(|set| &set.hooks).map(OwnedHook::to_hook).collect::<Result<_>>()?;
        Ok(Self { hooks, of_other_sets })
    }

    fn is_of_other_set(&self, hook: &NewHook) -> bool {
        self.of_other_sets.iter().any(|other| is_alike(other, hook))
    }

    pub fn installed(&self, set: &OwnedSet) -> Result<Vec<Installed<'a>>> {
        let recorded: Vec<NewHook> = set.hooks.iter().map(OwnedHook::to_hook).collect::<Result<_>>()?;
        let could_be_ours = |(hook, present): &&(&Hook, NewHook)| {
            recorded.iter().any(|own| is_alike(own, present))
                || !set.beside.contains(&hook.id) && !self.is_of_other_set(present)
        };
        let (hooks, candidates): (Vec<&Hook>, Vec<NewHook>) = self.hooks.iter().filter(could_be_ours).cloned().unzip();
        let found = pair(&recorded, &candidates, &[is_alike, has_same_action, has_same_script, is_reworded]);
        let present = found.into_iter().map(|index| Some(hooks[index?]));
        Ok(recorded.into_iter().zip(present).map(|(recorded, present)| Installed { recorded, present }).collect())
    }

    /// `own_folder` is how a path into the set's own folder ends.
    pub fn plan(
        &self,
        old: &OwnedSet,
        wanted: &[NewHook],
        own_folder: &str,
        overwrite: Overwrite,
    ) -> Result<HookPlan<'a>> {
        let installed = self.installed(old)?;
        let recorded: Vec<NewHook> = installed.iter().map(|it| it.recorded.clone()).collect();
        let predecessors = pair(wanted, &recorded, &[is_alike, has_same_action, has_same_script, may_be_rewritten]);
        let mut plan = HookPlan::default();
        for (new, predecessor) in wanted.iter().zip(&predecessors) {
            let predecessor = predecessor.map(|index| &installed[index]);
            match predecessor.and_then(|old| Some((old, old.present?))) {
                Some((_, hook)) if differences(new, hook).is_none() => plan.owned.push(OwnedHook::of(new)),
                Some((old, _)) if overwrite == Overwrite::Unedited && old.kept().is_some() => {
                    plan.kept.extend(old.kept());
                    plan.owned.push(OwnedHook::of(&old.recorded));
                }
                Some((old, hook)) if !self.is_of_other_set(&old.recorded) || is_alike(&old.recorded, new) => {
                    plan.replacement.changed.push((hook, new.clone()));
                    plan.owned.push(OwnedHook::of(new));
                }
                _ => {
                    if predecessor.is_some_and(|old| old.present.is_none()) {
                        plan.notes.push(format!("its {} hook was missing", new.event.name));
                    }
                    self.add(&mut plan, new, own_folder, overwrite);
                }
            }
        }
        for (_, old) in installed.iter().enumerate().filter(|(index, _)| !predecessors.contains(&Some(*index))) {
            match old.kept().filter(|_| overwrite == Overwrite::Unedited) {
                _ if self.is_of_other_set(&old.recorded) => {}
                Some(kept) => {
                    plan.kept.push(kept);
                    plan.owned.push(OwnedHook::of(&old.recorded));
                }
                None => plan.replacement.removed.extend(old.present),
            }
        }
        let is_ours = |hook: &Hook| installed.iter().any(|old| old.present.is_some_and(|own| own.id == hook.id));
        for (hook, present) in self.hooks.iter().filter(|(hook, _)| !is_ours(hook)) {
            let is_on_our_event = wanted.iter().chain(&recorded).any(|own| own.event == present.event);
            if is_on_our_event && !wanted.iter().any(|new| is_alike(new, present)) {
                plan.beside.push(hook.id.clone());
            }
        }
        Ok(plan)
    }

    /// A hook that the user already has is not added again, and does not become the set's.
    fn add(&self, plan: &mut HookPlan<'a>, new: &NewHook, own_folder: &str, overwrite: Overwrite) {
        let Some((hook, _)) = self.hooks.iter().find(|(_, present)| is_alike(new, present)) else {
            plan.replacement.added.push(new.clone());
            return plan.owned.push(OwnedHook::of(new));
        };
        match overwrite {
            Overwrite::Unedited => plan.kept.extend(differences(new, hook)),
            Overwrite::Everything => plan.replacement.changed.push((hook, new.clone())),
        }
        if overwrite == Overwrite::Everything || self.is_of_other_set(new) || new.json.contains(own_folder) {
            plan.owned.push(OwnedHook::of(new));
        } else {
            plan.notes.push(format!("{} was there before, and stays yours; --force gives it to the set", hook.id));
        }
    }
}

#[derive(Default)]
pub struct HookPlan<'a> {
    pub replacement: Replacement<'a>,
    /// The set's hooks afterwards.
    pub owned: Vec<OwnedHook>,
    pub beside: Vec<String>,
    pub kept: Vec<Kept>,
    pub notes: Vec<String>,
}

fn comparable(hook: &Hook) -> Option<NewHook> {
    Some(NewHook {
        event: hook.event.filter(|event| event.name == hook.event_name)?,
        matcher: Some(hook.matcher_text().to_owned()),
        json: hook.file.document.source()[hook.span()].to_owned(),
        handler: hook.handler.clone(),
        group_fields: Vec::new(),
    })
}

fn differences(expected: &NewHook, hook: &Hook) -> Option<Kept> {
    let reason = if !comparable(hook).is_some_and(|present| is_alike(expected, &present)) {
        KeptReason::Edited
    } else if hook.handler.is_switched_off() == expected.handler.is_switched_off() {
        return None;
    } else if hook.handler.is_switched_off() {
        KeptReason::Disabled
    } else {
        KeptReason::Edited
    };
    Some(Kept { hook: Some(hook.id.clone()), path: hook.file.path.clone(), reason })
}

type Resemblance = fn(&NewHook, &NewHook) -> bool;

/// For each of `left`, the index of its partner in `right`, which is on the same event. Earlier tests go first.
fn pair(left: &[NewHook], right: &[NewHook], tests: &[Resemblance]) -> Vec<Option<usize>> {
    let mut partners = vec![None; left.len()];
    let mut is_taken = vec![false; right.len()];
    for test in tests {
        for (hook, partner) in left.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner =
                (0..right.len()).find(|&at| !is_taken[at] && hook.event == right[at].event && test(hook, &right[at]));
            if let Some(at) = *partner {
                is_taken[at] = true;
            }
        }
    }
    partners
}

/// The same, but for being disabled and for the unknown fields that Claude Code strips when it edits the file.
pub fn is_alike(a: &NewHook, b: &NewHook) -> bool {
    let value = |hook: &NewHook, name: &str| -> Option<Value> { hook.handler.get(name).map(|node| node.to_value()) };
    let mut names = FIELDS.iter().map(|field| field.name).filter(|name| *name != "if").chain(["type"]);
    a.event == b.event
        && has_same_matcher(a, b)
        && a.handler.own_condition() == b.handler.own_condition()
        && names.all(|name| value(a, name) == value(b, name))
}

fn has_same_matcher(a: &NewHook, b: &NewHook) -> bool {
    matcher_key(a.matcher.as_deref()) == matcher_key(b.matcher.as_deref())
}

fn has_same_action(a: &NewHook, b: &NewHook) -> bool {
    a.handler.action() == b.handler.action()
}

fn has_same_script(a: &NewHook, b: &NewHook) -> bool {
    let others = scripts_of(b);
    scripts_of(a).iter().any(|script| others.contains(script))
}

/// Another script makes it another hook, but an inline command may change into anything.
fn may_be_rewritten(a: &NewHook, b: &NewHook) -> bool {
    has_same_matcher(a, b) && (scripts_of(a).is_empty() || scripts_of(b).is_empty())
}

/// Whether `present` could be `recorded` with its command changed by hand. Another script makes it another hook.
fn is_reworded(recorded: &NewHook, present: &NewHook) -> bool {
    const LEAST_SIMILARITY: f64 = 0.7;
    let (old, new) = (recorded.handler.summary(), present.handler.summary());
    let is_inline = scripts_of(recorded).is_empty();
    let is_similar = || program_of(&old) == program_of(&new) || strsim::sorensen_dice(&old, &new) >= LEAST_SIMILARITY;
    has_same_matcher(recorded, present) && (new.contains(&old) || is_inline && is_similar())
}

/// The first word, with the second if the first only launches that.
fn program_of(line: &str) -> Vec<&str> {
    const LAUNCHERS: [&str; 8] = ["npx", "bunx", "uvx", "npm", "pnpm", "yarn", "uv", "bun"];
    let has_launcher = LAUNCHERS.contains(&line.split(' ').next().unwrap_or_default());
    line.split(' ').filter(|word| *word != "run").take(1 + usize::from(has_launcher)).collect()
}

/// A path from the project counts as the relative one, which `lint --fix` makes into it.
fn scripts_of(hook: &NewHook) -> Vec<WrittenPath> {
    let mut paths = paths::written_paths(hook);
    paths.retain(|path| Language::of_extension(&path.rest).is_some() || path.rest.contains("hooks/"));
    for path in &mut paths {
        path.anchor.take_if(|anchor| *anchor == Anchor::Project);
        path.rest = path.rest.trim_start_matches("./").to_owned();
    }
    paths
}
