//! Fixes that are safe by themselves, but not beside what else their file holds.
//!
//! Mending a comma starts every hook of the file, also one with `"enabled": false`, which Claude Code ignores. No
//! rule has to think of that: this pass looks at the fixes of all of them.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::claude::Event;
use crate::json::Node;
use crate::lint::rules::command::blocking_for_want_of_script;
use crate::lint::rules::file::{has_ignored_limit, is_off_switch};
use crate::lint::{Context, Finding, Place};
use crate::settings::{Effect, Hook, HookFile};
use crate::text::Span;

#[derive(Clone, Copy, PartialEq)]
enum Risk {
    StartsParked,
    StartsBlocking,
    LosesLimit,
    ExposesFault,
}

impl Risk {
    /// To follow the fix's title.
    fn words(self) -> &'static str {
        match self {
            Self::StartsParked => "which can start a hook that is marked as off",
            Self::StartsBlocking => "which can start a hook that blocks every time, because its script is missing",
            Self::LosesLimit => "which starts a hook although Claude Code ignores a field that is to limit it",
            Self::ExposesFault => "after which a mistake in it makes Claude Code skip the file",
        }
    }
}

/// Marks those fixes as unsafe, and adds the reason to their title.
pub fn demote_risky_fixes(findings: &mut [Finding], context: &Context) {
    if !findings.iter().any(has_safe_fix) {
        return;
    }
    let fixable = findings.iter().filter(|finding| has_safe_fix(finding));
    let fixable: FxHashSet<(&Path, usize)> = fixable.map(|it| (it.place.path.as_path(), it.place.span.start)).collect();
    let blocking = blocking_for_want_of_script(context);
    let blocking: FxHashSet<(&Path, usize)> = blocking.iter().map(|it| (it.file.path.as_path(), it.index)).collect();
    let files = context.config.files.iter();
    let hazards: FxHashMap<&Path, Hazards> =
        files.map(|file| (file.path.as_path(), Hazards::of(file, &fixable, &blocking))).collect();
    for finding in findings.iter_mut().filter(|finding| has_safe_fix(finding)) {
        if let (Some(risk), Some(fix)) = (risk_of(finding, &hazards), &mut finding.fix) {
            fix.is_safe = false;
            fix.title = format!("{}, {}", fix.title, risk.words());
        }
    }
}

fn has_safe_fix(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.is_safe)
}

fn risk_of(finding: &Finding, hazards: &FxHashMap<&Path, Hazards>) -> Option<Risk> {
    if !finding.hooks.is_empty() {
        let risk = |hook: &Hook| {
            let risk = *hazards.get(hook.file.path.as_path())?.unwanted.get(&hook.index)?;
            // Mending its command does not make a hook fire.
            let is_in_command = hook.handler.command().is_some_and(|it| it.span.contains(&finding.place.span.start));
            (risk != Risk::StartsBlocking || !is_in_command).then_some(risk)
        };
        return finding.hooks.iter().find_map(risk);
    }
    let here = hazards.get(finding.place.path.as_path())?;
    // A file that Claude Code skips can take the rest of its plugin along.
    let shares_plugin = |other: &&Hazards| other.file.plugin_root() == here.file.plugin_root();
    let held_back = || match here.file.plugin_root() {
        Some(_) => hazards.values().filter(shares_plugin).find_map(|other| other.on_loading),
        None => here.on_loading,
    };
    if !here.file.is_loaded()
        && let Some(risk) = held_back()
    {
        return Some(risk);
    }
    let places = std::iter::once(&finding.place).chain(finding.related.iter().map(|(place, _)| place));
    for reach in places.filter(|place| place.path == here.file.path).map(|place| here.reach_of(place)) {
        let overlaps = |span: &Span| span.start < reach.end && reach.start < span.end;
        if let Some(group) = here.dormant_groups.iter().find(|group| overlaps(&group.span)) {
            return Some(group.risk);
        }
        if here.latent_faults.iter().any(|fault| reach.start <= fault.start && fault.end <= reach.end) {
            return Some(Risk::ExposesFault);
        }
    }
    None
}

/// A group with a hook that Claude Code drops, and that should not run as it is written.
struct DormantGroup {
    span: Span,
    risk: Risk,
}

/// What a fix must not bring to life in one file.
struct Hazards<'a> {
    file: &'a HookFile,
    /// The indexes of the entries that should not start, each with the reason.
    unwanted: FxHashMap<usize, Risk>,
    /// That reason, if one of them runs as soon as the file loads.
    on_loading: Option<Risk>,
    dormant_groups: Vec<DormantGroup>,
    /// Faults without a safe fix, which will void this file once their guard event is read.
    latent_faults: Vec<Span>,
}

impl<'a> Hazards<'a> {
    fn of(file: &'a HookFile, fixable: &FxHashSet<(&Path, usize)>, blocking: &FxHashSet<(&Path, usize)>) -> Self {
        let (mut switched_off, mut guard_events) = (Vec::new(), Vec::new());
        if let Some(root) = &file.document.root {
            survey(root, &mut switched_off, &mut guard_events);
        }
        let mut hazards = Self {
            file,
            unwanted: FxHashMap::default(),
            on_loading: None,
            dormant_groups: Vec::new(),
            latent_faults: Vec::new(),
        };
        for (index, entry) in file.entries.iter().enumerate() {
            if entry.handler.is_switched_off() {
                continue;
            }
            let risk = if switched_off.iter().any(|span| span.contains(&entry.span().start)) {
                Some(Risk::StartsParked)
            } else {
                blocking.contains(&(file.path.as_path(), index)).then_some(Risk::StartsBlocking)
            };
            hazards.unwanted.extend(risk.map(|risk| (index, risk)));
            if entry.dropped.is_none() {
                hazards.on_loading = hazards.on_loading.or(risk);
            } else if let Some(risk) = risk.or_else(|| has_ignored_limit(file, entry).then_some(Risk::LosesLimit)) {
                hazards.dormant_groups.push(DormantGroup { span: entry.group.clone(), risk });
            }
        }
        for fault in file.faults.iter().filter(|fault| fault.effect == Effect::Latent && file.is_loaded()) {
            let is_under_guard = guard_events.iter().any(|span| span.contains(&fault.span.start));
            if is_under_guard && !fixable.contains(&(file.path.as_path(), fault.span.start)) {
                hazards.latent_faults.push(fault.span.clone());
            }
        }
        hazards
    }

    /// The text whose meaning a fix at `place` can change: a key stands for its value too.
    fn reach_of(&self, place: &Place) -> Span {
        for object in self.file.document.path_to(place.span.start) {
            let member = object.all_members().get(object.children_before(place.span.start));
            if let Some(member) = member.filter(|member| member.key_span == place.span) {
                return member.span();
            }
        }
        place.span.clone()
    }
}

/// Finds the objects that have an off switch, and the values of the keys that stand for a guard event.
fn survey(node: &Node, switched_off: &mut Vec<Span>, guard_events: &mut Vec<Span>) {
    if node.members().any(is_off_switch) {
        switched_off.push(node.span.clone());
    }
    for member in node.all_members() {
        let holds_groups = member.node.is_array() || member.node.is_object();
        if holds_groups && member.key != "hooks" && Event::resembling(&member.key).is_some_and(|event| event.is_guard) {
            guard_events.push(member.node.span.clone());
        }
        survey(&member.node, switched_off, guard_events);
    }
    for item in node.items() {
        survey(item, switched_off, guard_events);
    }
}
