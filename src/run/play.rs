//! Runs the hooks that fire, side by side.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Payload, Verdict, http, launch, process, select};
use crate::claude::handler::Kind;
use crate::claude::outcome::{Ending, Outcome, Reply, judge};
use crate::json::{MASK, mask_secrets};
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

pub fn play(config: &Config, payload: Payload, options: &Options) -> Result<Playback> {
    let mut steps = select::select(config, &payload, options);
    let mut firing: Vec<&mut Step> = steps.iter_mut().filter(|step| matches!(step.fate, Fate::WouldRun)).collect();
    if !options.is_dry_run && !firing.is_empty() {
        let scratch =
            tempfile::Builder::new().prefix("hookctl").tempdir().context("cannot create a temporary folder")?;
        let input = input_line(&payload, scratch.path())?;
        let helpers = firing.len().min(MAX_AT_ONCE) - 1;
        firing.reverse();
        let queue = Mutex::new(firing);
        let next = || {
            queue.lock().unwrap_or_else(PoisonError::into_inner).pop().filter(|_| !options.stop.load(Ordering::Relaxed))
        };
        let work = || {
            while let Some(step) = next() {
                step.fate = run_one(&step.hook, config, &payload, &input, scratch.path(), &options.stop);
            }
        };
        std::thread::scope(|scope| {
            (0..helpers).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        ensure!(!options.stop.load(Ordering::Relaxed), "interrupted; the hooks that were running have been ended");
    }
    let verdict = (!options.is_dry_run).then(|| Verdict::of(&payload, &steps));
    Ok(Playback { secrets: secrets(config, &steps), payload, steps, verdict })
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
