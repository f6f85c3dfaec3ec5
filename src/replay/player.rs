//! Plays the events side by side, and compares the verdicts with the past.

use std::cmp::Reverse;
use std::sync::atomic::Ordering;

use anyhow::Result;
use rayon::prelude::*;

use super::collection::{ByOtherHook, Past};
use super::{Choice, Distinct};
use crate::claude::outcome::{Decision, Outcome};
use crate::records::{Timings, excerpt};
use crate::run::{Breakdown, Fate, Options, Payload, Playback, play};
use crate::settings::{Config, Hook};

pub struct Results<'a> {
    /// Those that were played, the latest first.
    pub events: Vec<Replayed<'a>>,
    /// The costliest first.
    pub hooks: Vec<HookResult<'a>>,
    pub is_interrupted: bool,
}

pub struct Replayed<'a> {
    pub event: &'a Distinct,
    pub now: Decision,
    /// The hook that decides now, and what it says.
    pub decided_by: Option<String>,
    pub reason: Option<String>,
    runs: Vec<Run>,
}

struct Run {
    id: String,
    milliseconds: u64,
    decision: Decision,
    breakdown: Option<Breakdown>,
}

/// Each distinct event counts once here.
pub struct HookResult<'a> {
    pub hook: &'a Hook,
    pub timings: Timings,
    pub blocks: usize,
    pub failures: Vec<(&'a Distinct, Breakdown)>,
    /// Events on which it was not run, because it might have found another script in their folder.
    pub in_other_folders: usize,
}

impl Replayed<'_> {
    /// Whether the verdict is known to differ from `past`.
    pub fn differs_from(&self, past: &Past) -> bool {
        past.decision.is_some_and(|then| self.now > then || self.now < then && past.by_other_hook == ByOtherHook::No)
    }
}

impl Results<'_> {
    pub fn has_findings(&self) -> bool {
        self.hooks.iter().any(|hook| !hook.failures.is_empty())
            || self.events.iter().any(|played| played.event.pasts.iter().any(|past| played.differs_from(past)))
    }
}

/// Calls `progress` after each event. When `options.stop` is set, it returns what has been played so far.
pub fn replay<'a>(
    config: &Config,
    choice: &'a Choice,
    events: &'a [Distinct],
    options: &Options,
    progress: impl Fn() + Sync,
) -> Result<Results<'a>> {
    let is_stopped = || options.stop.load(Ordering::Relaxed);
    let play = |event: &'a Distinct| {
        if is_stopped() {
            return Ok(None);
        }
        let playback = play_one(config, choice, event, options);
        progress();
        if is_stopped() { Ok(None) } else { Ok(summarise(event, &playback?)) }
    };
    let played: Vec<Option<Replayed>> = events.par_iter().with_max_len(1).map(play).collect::<Result<_>>()?;
    let played: Vec<Replayed> = played.into_iter().flatten().collect();
    let mut hooks = Vec::new();
    for chosen in &choice.chosen {
        let is_elsewhere = |event: &&Distinct| {
            event.hook_ids.contains(&chosen.hook.id) && !chosen.may_run_in(&event.cwd, &config.environment.project)
        };
        let in_other_folders = events.iter().filter(is_elsewhere).count();
        hooks.push(HookResult { in_other_folders, ..result_of(&chosen.hook, &played) });
    }
    hooks.sort_by_key(|result| Reverse(result.timings.total()));
    Ok(Results { events: played, hooks, is_interrupted: is_stopped() })
}

/// Plays `event` to the chosen hooks, and to no others.
pub fn play_one(config: &Config, choice: &Choice, event: &Distinct, options: &Options) -> Result<Playback> {
    let may_run = |hook: &Hook| {
        choice.chosen.iter().any(|it| it.hook.id == hook.id && it.may_run_in(&event.cwd, &config.environment.project))
    };
    let mut narrowed = config.clone();
    narrowed.hooks.retain(may_run);
    let in_use = narrowed.hooks.iter().filter_map(|hook| Some(hook.file.owner.as_ref()?.name.clone())).collect();
    let payload = Payload { event: event.kind.event(), json: serde_json::from_str(&event.payload)? };
    play(&narrowed, payload, &Options { in_use, ..options.clone() })
}

/// `None` if no hook ran.
fn summarise<'a>(event: &'a Distinct, playback: &Playback) -> Option<Replayed<'a>> {
    let now = playback.verdict.as_ref()?.decision;
    let mut replayed = Replayed { event, now, decided_by: None, reason: None, runs: Vec::new() };
    for step in &playback.steps {
        let Fate::Ran { time, outcome, breakdown, .. } = &step.fate else { continue };
        let decision = decision_of(outcome);
        if !playback.payload.event.can_be_refused() {
            replayed.now = replayed.now.max(decision);
        }
        if decision != Decision::None && decision == replayed.now && replayed.decided_by.is_none() {
            replayed.decided_by = Some(step.hook.id.clone());
            replayed.reason = outcome.reason.as_ref().or(outcome.context.first()).and_then(|text| excerpt(text));
        }
        let (id, milliseconds) = (step.hook.id.clone(), time.as_millis() as u64);
        replayed.runs.push(Run { id, milliseconds, decision, breakdown: breakdown.clone() });
    }
    (!replayed.runs.is_empty()).then_some(replayed)
}

/// After a tool has run nothing can be refused, but Claude Code records an objection as a block.
fn decision_of(outcome: &Outcome) -> Decision {
    if outcome.gives_feedback { Decision::Block } else { outcome.decision }
}

fn result_of<'a>(hook: &'a Hook, played: &[Replayed<'a>]) -> HookResult<'a> {
    let mut result =
        HookResult { hook, timings: Timings::default(), blocks: 0, failures: Vec::new(), in_other_folders: 0 };
    for replayed in played {
        for run in replayed.runs.iter().filter(|run| run.id == hook.id) {
            result.timings.add(run.milliseconds);
            result.blocks += usize::from(run.decision == Decision::Block);
            result.failures.extend(run.breakdown.clone().map(|breakdown| (replayed.event, breakdown)));
        }
    }
    result
}
