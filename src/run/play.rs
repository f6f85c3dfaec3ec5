//! Runs the hooks that fire: the managed ones side by side, then all others.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Payload, Verdict, http, launch, process, select, verdict};
use crate::claude::handler::Kind;
use crate::claude::outcome::{Ending, Outcome, Reply, judge};
use crate::json::{MASK, mask_secrets};
use crate::parallel::lock;
use crate::settings::{Config, Hook, Source};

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
    /// Values of `env` and of headers, the longest first.
    secrets: Vec<String>,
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
    },
}

impl Step {
    pub fn outcome(&self) -> Option<&Outcome> {
        if let Fate::Ran { outcome, .. } = &self.fate { Some(outcome) } else { None }
    }
}

pub fn play(config: &Config, payload: Payload, options: &Options) -> Result<Playback> {
    let mut steps = select::select(config, &payload, options);
    let mut verdict = None;
    if !options.is_dry_run {
        let is_first = |step: &Step| step.hook.file.source == Source::Managed && payload.event.runs_policy_first();
        run_all(steps.iter_mut().filter(|step| is_first(step)), config, &payload, &options.stop)?;
        let mut passed_on = payload.clone();
        if let Some(input) = verdict::rewritten_input(&steps).filter(|_| payload.event.name == "PreToolUse") {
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
    Ok(Playback { secrets: secrets(config, &steps), payload, steps, verdict })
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
    let next = || lock(&queue).pop().filter(|_| !stop.load(Ordering::Relaxed));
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
    let timeout = Duration::from_secs_f64(hook.handler.timeout_on(payload.event).min(MAX_TIMEOUT_SECONDS));
    let reply = if hook.handler.kind() == Some(Kind::Http) {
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
    let outcome = Box::new(judge(payload.event, &hook.handler, hook.file.source == Source::Plugin, &reply));
    Fate::Ran { reply, time: started.elapsed(), outcome }
}

fn secrets(config: &Config, steps: &[Step]) -> Vec<String> {
    let of_headers = steps.iter().flat_map(|step| {
        let (headers, values) = http::headers(&step.hook, config);
        headers.into_iter().map(|(_, value)| value).chain(values)
    });
    let mut all: Vec<String> = config.switches().env().into_values().chain(of_headers).collect();
    // Hiding every "1" and "true" would garble the output and protect nothing.
    all.retain(|value| value.len() >= 4 && !matches!(value.as_str(), "true" | "false"));
    all.extend(all.clone().iter().map(|value| crate::json::quote(value).trim_matches('"').to_owned()));
    all.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
    all.dedup();
    all
}

impl Playback {
    /// A hook's own words without the secrets that it was given.
    pub fn hide_secrets(&self, text: &str) -> String {
        mask_secrets(&self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK)))
    }
}
