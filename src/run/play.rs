//! Runs the hooks that fire: the managed ones side by side, then all others.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Breakdown, Payload, Verdict, http, launch, learn_credentials, process, select, verdict};
use crate::claude::handler::HandlerKind;
use crate::claude::outcome::{Ending, Outcome, Reply, judge};
use crate::claude::time_limit::SESSION_END_VARIABLE;
use crate::settings::hookctl_toml::Failure;
use crate::settings::{Config, Hook, HookFile, Source, State};

/// Each takes three pipes, and a process commonly may hold 256 or 1,024.
const MAX_AT_ONCE: usize = 64;
/// Over a year, and far from overflowing the clock.
const MAX_TIMEOUT_SECONDS: f64 = 1e8;
const SAMPLE_TRANSCRIPT: &str = r#"{"type":"user","message":{"role":"user","content":"Fix the failing test"}}
{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}}
"#;

#[derive(Clone, Default)]
pub struct Options {
    /// Select, and run nothing.
    pub is_dry_run: bool,
    /// Consider just the hook with this ID.
    pub only: Option<String>,
    /// The skills and agents whose hooks count.
    pub in_use: Vec<String>,
    /// Setting it ends every hook.
    pub stop: Arc<AtomicBool>,
}

pub struct Playback {
    pub payload: Payload,
    /// Every hook of the event, in the order of the merge.
    pub steps: Vec<Step>,
    /// `None` after a dry run.
    pub verdict: Option<Verdict>,
    /// The files that name the event, and that are so broken that no hook of it could be read.
    pub unread_files: Vec<String>,
}

pub struct Step {
    pub hook: Hook,
    pub fate: Fate,
}

pub enum Fate {
    /// It does not fire, for this reason.
    Skipped(String),
    /// It fires in Claude Code but cannot be run here, for this reason.
    NotRun(String),
    WouldRun,
    Ran {
        reply: Reply,
        time: Duration,
        outcome: Box<Outcome>,
        breakdown: Option<Breakdown>,
    },
}

impl Step {
    pub fn outcome(&self) -> Option<&Outcome> {
        if let Fate::Ran { outcome, .. } = &self.fate { Some(outcome) } else { None }
    }

    /// A hook that Claude Code does not load is broken too, though it is never started.
    pub fn breakdown(&self) -> Option<Breakdown> {
        if let Fate::Ran { breakdown, .. } = &self.fate {
            return breakdown.clone();
        }
        let evidence = match (self.hook.file.problem(), &self.hook.state) {
            (Some(problem), _) => format!("Claude Code skips its file: {problem}"),
            // One of an unknown type has been parked.
            (None, State::Dropped(why)) if self.hook.handler.kind().is_some() => format!("it is not loaded: {why}"),
            _ => return None,
        };
        Some(Breakdown { failure: Failure::CannotStart, evidence })
    }

    /// Whether the hooks that do not run first wait for this one.
    fn runs_first(&self, payload: &Payload) -> bool {
        self.hook.file.source == Source::Managed && payload.event.policy_runs_first
    }
}

impl Playback {
    /// How long Claude Code would wait. Hooks that run side by side count once, and async ones not at all.
    pub fn waited(&self) -> Duration {
        let (mut first, mut others) = (Duration::ZERO, Duration::ZERO);
        for step in self.steps.iter().filter(|step| !step.hook.handler.is_async()) {
            if let Fate::Ran { time, .. } = step.fate {
                let longest = if step.runs_first(&self.payload) { &mut first } else { &mut others };
                *longest = time.max(*longest);
            }
        }
        first + others
    }
}

pub fn play(config: &Config, payload: Payload, options: &Options) -> Result<Playback> {
    learn_credentials(config);
    let mut steps = select::select(config, &payload, options);
    let mut verdict = None;
    if !options.is_dry_run {
        let is_first = |step: &Step| step.runs_first(&payload);
        run_all(steps.iter_mut().filter(|step| is_first(step)), config, &payload, &options.stop)?;
        let mut passed_on = payload.clone();
        if let Some(input) = verdict::rewritten_input(&steps).filter(|_| payload.event.passes_on_rewrite) {
            passed_on.json["tool_input"] = input;
            let anew = select::select(config, &passed_on, options);
            steps.iter_mut().zip(anew).filter(|(step, _)| !is_first(step)).for_each(|(step, new)| *step = new);
        }
        let objector = steps.iter().find(|step| step.outcome().is_some_and(|outcome| outcome.objects));
        if let Some(id) = objector.map(|step| step.hook.id.clone()) {
            for step in steps.iter_mut().filter(|step| !is_first(step) && !matches!(step.fate, Fate::Skipped(_))) {
                step.fate = Fate::Skipped(format!("the managed hook {id} runs first, and it has objected"));
            }
        }
        run_all(steps.iter_mut(), config, &passed_on, &options.stop)?;
        verdict = Some(Verdict::of(&payload, &steps));
    }
    let unread_files = unread_files(config, &payload, &steps);
    Ok(Playback { payload, steps, verdict, unread_files })
}

fn unread_files(config: &Config, payload: &Payload, steps: &[Step]) -> Vec<String> {
    let is_unread = |file: &&Arc<HookFile>| {
        !file.document.errors.is_empty()
            && file.document.source().contains(payload.event.name)
            && steps.iter().all(|step| step.hook.file.path != file.path)
    };
    config.files.iter().filter(is_unread).map(|file| config.environment.display(&file.path)).collect()
}

/// Runs those of `steps` that are waiting to.
fn run_all<'a>(
    steps: impl DoubleEndedIterator<Item = &'a mut Step>,
    config: &Config,
    payload: &Payload,
    stop: &AtomicBool,
) -> Result<()> {
    let waiting: Vec<&mut Step> = steps.filter(|step| matches!(step.fate, Fate::WouldRun)).rev().collect();
    let Some(more_threads) = waiting.len().min(MAX_AT_ONCE).checked_sub(1) else { return Ok(()) };
    let scratch = tempfile::Builder::new().prefix("hookctl").tempdir().context("cannot create a temporary folder")?;
    let input = input_line(payload, scratch.path())?;
    let queue = Mutex::new(waiting);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop().filter(|_| !stop.load(Ordering::Relaxed));
    let work = || {
        while let Some(step) = next() {
            step.fate = run_one(&step.hook, config, payload, &input, scratch.path(), stop);
        }
    };
    std::thread::scope(|scope| {
        (0..more_threads).for_each(|_| drop(scope.spawn(work)));
        work();
    });
    ensure!(!stop.load(Ordering::Relaxed), "interrupted; the hooks that were running have been ended");
    Ok(())
}

/// Hooks may read the transcript, so the made-up one has to exist.
fn input_line(payload: &Payload, scratch: &Path) -> Result<String> {
    let mut json = payload.json.clone();
    if payload.has_sample_transcript() {
        let path = scratch.join("transcript.jsonl");
        std::fs::write(&path, SAMPLE_TRANSCRIPT)?;
        json["transcript_path"] = path.to_string_lossy().into();
    }
    Ok(format!("{json}\n"))
}

fn run_one(hook: &Hook, config: &Config, payload: &Payload, input: &str, scratch: &Path, stop: &AtomicBool) -> Fate {
    let started = Instant::now();
    let seconds = config.time_limit(hook, payload.event, std::env::var(SESSION_END_VARIABLE).ok().as_deref());
    let timeout = Duration::from_secs_f64(seconds.min(MAX_TIMEOUT_SECONDS));
    let reply = if hook.handler.kind() == Some(HandlerKind::Http) {
        http::post(hook, config, input, timeout, stop)
    } else {
        let run = |command| {
            process::run(command, input, timeout, stop)
                .map_err(|error| format!("it could not be started: {}", error.kind()))
        };
        launch::command(hook, config, payload, scratch)
            .and_then(run)
            .unwrap_or_else(|reason| Ending::Failed(reason).into())
    };
    let time = started.elapsed();
    let outcome = Box::new(judge(payload.event, &hook.handler, hook.file.source == Source::Plugin, &reply));
    let breakdown = Breakdown::of(&hook.handler, &reply, &outcome);
    Fate::Ran { reply, time, outcome, breakdown }
}
