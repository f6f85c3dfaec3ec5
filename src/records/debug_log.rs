//! The log that `claude --debug` writes. Unlike a transcript it has every run of a command hook, and its time.

use std::io;
use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::entries::entry_named;
use super::hooks::{HookIndex, with_pictures};
use super::item::excerpt;
use super::lines::Lines;
use super::{Entry, Outcome};
use crate::claude::Event;
use crate::claude::event::Exit2;

/// A block is put in the transcript when the slowest hook beside it has ended, usually within ten minutes.
const LONGEST_LAG: SignedDuration = SignedDuration::from_mins(11);
const LONGEST_LEAD: SignedDuration = SignedDuration::from_secs(1);
/// How far back the run may be that a line adds to.
const NEIGHBOURS: usize = 64;

#[derive(Default)]
pub struct DebugLog {
    /// By time.
    runs: Vec<Entry>,
    /// For each run, whether the transcript has it too.
    is_claimed: Vec<bool>,
}

impl DebugLog {
    pub fn read(path: &Path, session: &str, hooks: &HookIndex) -> io::Result<Self> {
        let (mut lines, mut runs) = (Lines::open(path, 0)?, Vec::new());
        let session: Arc<str> = session.into();
        while let Some(line) = lines.next()? {
            let Some((time, message)) = split_line(line.bytes) else { continue };
            match run_in(&message) {
                Some(run) => {
                    runs.push(Entry { time, session: session.clone(), hook: hooks.identify(&run, None), ..run })
                }
                None => drop(add_to_run(&message, &mut runs)),
            }
        }
        runs.sort_by_key(|run| run.time);
        Ok(Self { is_claimed: vec![false; runs.len()], runs })
    }

    /// Finds the run that a transcript's `entry` is about, so that it counts once, and takes what it knows.
    pub fn complete(&mut self, entry: &mut Entry, hooks: &HookIndex) {
        let start = self.runs.partition_point(|run| entry.time.duration_since(run.time) > LONGEST_LAG);
        let end = self.runs.partition_point(|run| run.time.duration_since(entry.time) <= LONGEST_LEAD);
        let candidates = (start..end).filter(|&index| !self.is_claimed[index] && may_be(entry, &self.runs[index]));
        let distance = |run: &Entry| (!is_same_hook(entry, run), run.time.duration_since(entry.time).abs());
        let Some(index) = candidates.min_by_key(|&index| distance(&self.runs[index])) else { return };
        self.is_claimed[index] = true;
        let run = &self.runs[index];
        (entry.time, entry.milliseconds) = (run.time, run.milliseconds);
        if entry.outcome == Outcome::Timeout {
            entry.text.clone_from(&run.text);
        }
        if entry.hook.is_none() {
            entry.label.clone_from(&run.label);
            entry.hook = hooks.identify(run, None);
        }
    }

    /// The runs that the transcript lacks.
    pub fn unclaimed(self) -> impl Iterator<Item = Entry> {
        self.runs.into_iter().zip(self.is_claimed).filter(|(_, is_claimed)| !is_claimed).map(|(run, _)| run)
    }
}

/// The lines have no ID in common with the transcript.
fn may_be(entry: &Entry, run: &Entry) -> bool {
    let is_same_firing = entry.event == run.event && (entry.matched.is_none() || entry.matched == run.matched);
    is_same_firing
        && match (entry.milliseconds, &entry.label) {
            // A `statusMessage` may be all that the entry has.
            (Some(_), _) => {
                entry.milliseconds == run.milliseconds && (entry.hook.is_none() || is_same_hook(entry, run))
            }
            // Under `onFailure`, a run that failed is recorded as a block.
            (None, Some(_)) => {
                (entry.outcome == Outcome::Ok) == (run.outcome == Outcome::Ok) && is_same_hook(entry, run)
            }
            // A nameless failure or success is an http or async hook's, which the log lacks.
            (None, None) => entry.outcome == run.outcome && matches!(run.outcome, Outcome::Blocked | Outcome::Timeout),
        }
}

fn is_same_hook(entry: &Entry, run: &Entry) -> bool {
    let command = |entry: &Entry| entry.label.as_deref().map(with_pictures);
    match (&entry.hook, &run.hook) {
        (Some(one), Some(other)) => one.id == other.id,
        _ => command(entry) == command(run),
    }
}

/// `TIME [LEVEL] MESSAGE`, where a message of several lines is a JSON string. Only those about hooks are returned.
fn split_line(line: &[u8]) -> Option<(Timestamp, String)> {
    let (time, rest) = str::from_utf8(line).ok()?.split_once(" [")?;
    let (_, message) = rest.split_once("] ")?;
    if !message.trim_start_matches('"').starts_with("Hook") && !message.contains("] completed with status ") {
        return None;
    }
    Some((time.parse().ok()?, serde_json::from_str(message).unwrap_or_else(|_| message.to_owned())))
}

/// `Hooks: PreToolUse:Bash [COMMAND] (plugin ID) finished with status 0 (27ms)`, or
/// `SessionEnd:other [COMMAND] completed with status 1`.
fn run_in(message: &str) -> Option<Entry> {
    let (name, rest) = message.trim_start_matches("Hooks: ").split_once(" [")?;
    let (command, mut ending) = rest.rsplit_once("] ")?;
    let mut run = entry_named(name, Outcome::Ok);
    let event = Event::named(&run.event)?;
    if let Some((plugin, rest)) = ending.strip_prefix("(plugin ").and_then(|rest| rest.split_once(") ")) {
        (run.plugin, ending) = (Some(plugin.to_owned()), rest);
    }
    if let Some((rest, time)) = ending.strip_suffix("ms)").and_then(|rest| rest.rsplit_once(" (")) {
        (run.milliseconds, ending) = (time.parse().ok(), rest);
    }
    run.outcome = match ending.split_once(" with status ").map(|(_, status)| status) {
        Some("0") => Outcome::Ok,
        Some("2") if event.can_block() || event.exit_2 == Exit2::TellsModel => Outcome::Blocked,
        Some(_) => Outcome::Failed,
        None if ending.starts_with("timed out") => Outcome::Timeout,
        None if ending == "failed to start" => Outcome::Failed,
        None => return None,
    };
    run.text = (run.outcome != Outcome::Ok).then(|| ending.to_owned());
    Some(Entry { label: Some(command.to_owned()), ..run })
}

/// The lines that follow a run's: `Hook EVENT (COMMAND) returned permissionDecision: deny (reason: ...)` names it, and
/// `Hook NAME (EVENT) success:` with stdout, or `Hook NAME (EVENT) error:` with stderr, is about the latest.
fn add_to_run(message: &str, runs: &mut [Entry]) -> Option<()> {
    let (name, rest) = message.strip_prefix("Hook ")?.split_once(" (")?;
    let mut recent =
        runs.iter_mut().rev().take(NEIGHBOURS).filter(|run| name.split(':').next() == Some(run.event.as_str()));
    if let Some((_, stdout)) = rest.split_once(") success:\n") {
        let (run, output) = (recent.next()?, serde_json::from_str::<serde_json::Value>(stdout).ok()?);
        if output["decision"] == "block" && Event::named(&run.event)?.reads_decision {
            (run.outcome, run.text) = (Outcome::Blocked, output["reason"].as_str().and_then(excerpt));
        }
    } else if let Some((command, reason)) = rest.split_once(") returned permissionDecision: deny") {
        let run = recent.find(|run| run.label.as_deref() == Some(command))?;
        run.outcome = Outcome::Blocked;
        run.text = reason.strip_prefix(" (reason: ").and_then(|reason| excerpt(reason.strip_suffix(')')?));
    } else {
        let (_, stderr) = rest.split_once(") error: status code ")?.1.split_once("stderr:\n")?;
        recent.next().filter(|run| run.outcome != Outcome::Ok)?.text = excerpt(stderr);
    }
    Some(())
}
