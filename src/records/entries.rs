//! Finds the runs of hooks in a transcript's records.
//!
//! Each outcome is recorded in its own way, and a Stop hook's in up to three, which must count once.

use super::hooks::{HookIndex, with_pictures};
use super::item::excerpt;
use super::record::{Attachment, Block, Record};
use super::{Entry, EventKind, Outcome};
use crate::claude::Event;
use crate::claude::outcome::Decision;

const FAILURE_LEAD: &str = "Failed with non-blocking status code: ";
const PROMPT_BLOCKED: &str = "UserPromptSubmit operation blocked by hook:\n";
const PROMPT_STOPPED: &str = "Operation stopped by hook";
const ORIGINAL_PROMPT: &str = "\n\nOriginal prompt: ";
/// These add to a run that is recorded beside them, or say only that one started.
const SUPPLEMENTS: &[&str] =
    &["hook_additional_context", "hook_system_message", "hook_stopped_continuation", "hook_progress"];

/// A hook's record of a kind that hookctl does not know.
pub struct UnknownRecord;

#[derive(Default)]
pub struct EntryReader {
    /// The labels of the Stop hooks that have a record of their own since the last summary.
    recorded_stops: Vec<String>,
}

impl EntryReader {
    /// The entries lack their time, session, hook and subject.
    pub fn read(&mut self, record: &Record, hooks: &HookIndex) -> Result<Vec<Entry>, UnknownRecord> {
        Ok(match (&*record.kind, &*record.subtype) {
            ("attachment", _) => {
                let entry = of_attachment(&record.attachment, hooks)?;
                let stop = entry.as_ref().filter(|entry| entry.event == EventKind::Stop.name());
                self.recorded_stops.extend(stop.and_then(|entry| entry.label.as_deref().map(with_pictures)));
                entry.into_iter().collect()
            }
            ("user", _) if record.is_meta == Some(true) => of_feedback(record, hooks).into_iter().collect(),
            ("user", _) => {
                let results = record.message.content.blocks("tool_result");
                results.filter_map(|result| of_refused_call(record, result, hooks)).collect()
            }
            ("system", "stop_hook_summary") => self.of_summary(record),
            ("system", _) => of_refused_prompt(&record.content.text(), hooks).into_iter().collect(),
            _ => Vec::new(),
        })
    }

    /// The silent Stop hooks. One without a duration has blocked, which is recorded elsewhere, or is async.
    fn of_summary(&mut self, record: &Record) -> Vec<Entry> {
        let mut recorded = std::mem::take(&mut self.recorded_stops);
        let mut entries = Vec::new();
        for info in record.hook_infos.iter().filter(|info| info.duration_ms.is_some()) {
            let label = with_pictures(&info.command);
            match recorded.iter().position(|other| *other == label) {
                Some(index) => drop(recorded.swap_remove(index)),
                None => entries.push(Entry {
                    event: EventKind::Stop.name().into(),
                    firing: record.tool_use_id.given().map(str::to_owned),
                    label: info.command.given().map(str::to_owned),
                    milliseconds: whole(info.duration_ms),
                    ..Entry::default()
                }),
            }
        }
        entries
    }
}

/// The prompt in the record of its block, which is the only one that it has.
pub fn blocked_prompt(text: &str) -> Option<&str> {
    Some(text.strip_prefix(PROMPT_BLOCKED)?.split_once(ORIGINAL_PROMPT)?.1)
}

/// The event and the message of a record such as `PreToolUse:Bash hook error: ...`.
pub fn hook_error(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once(' ')?;
    let message = rest.strip_prefix("hook error: ").or_else(|| rest.strip_prefix("hook blocking error: "))?;
    name.starts_with(EventKind::PreToolUse.name()).then_some((name, message))
}

/// An entry for `name`, which is an event or `EVENT:MATCHED`.
pub fn entry_named(name: &str, outcome: Outcome) -> Entry {
    let (event, matched) = name.split_once(':').map_or((name, None), |(event, value)| (event, Some(value.into())));
    Entry { event: event.into(), matched, outcome, ..Entry::default() }
}

fn whole(milliseconds: Option<f64>) -> Option<u64> {
    milliseconds.filter(|number| *number >= 0.0).map(|number| number.round() as u64)
}

fn of_attachment(attachment: &Attachment, hooks: &HookIndex) -> Result<Option<Entry>, UnknownRecord> {
    let Attachment { kind, stdout, stderr, .. } = attachment;
    if !kind.contains("hook_") || SUPPLEMENTS.contains(&&**kind) {
        return Ok(None);
    }
    let name = attachment.hook_name.given().or(attachment.hook_event.given()).ok_or(UnknownRecord)?;
    let mut entry = Entry {
        firing: attachment.tool_use_id.given().map(str::to_owned),
        label: attachment.command.given().map(str::to_owned),
        milliseconds: whole(attachment.duration_ms),
        ..entry_named(name, Outcome::Ok)
    };
    match &**kind {
        "hook_success" => (entry.decision, entry.text) = (decision_in(stdout), excerpt(stdout).or(excerpt(stderr))),
        "hook_non_blocking_error" | "hook_error_during_execution" => {
            entry.outcome = Outcome::Failed;
            let named = entry.label.as_ref().and_then(|label| stderr.strip_prefix(&format!("[{label}]: ")));
            let message = named.unwrap_or(stderr).trim_start_matches(FAILURE_LEAD);
            entry.text = match attachment.exit_code {
                Some(status @ 1..) if stderr.starts_with(FAILURE_LEAD) => excerpt(&format!("exit {status}: {message}")),
                _ => excerpt(message),
            };
            let url = stderr.strip_prefix("HTTP ").and_then(|rest| rest.split_once(" from "));
            entry.label = entry.label.or(url.map(|(_, url)| url.trim().to_owned()));
        }
        // The user has interrupted it, which says nothing about the hook.
        "hook_cancelled" if attachment.timed_out == Some(false) => return Ok(None),
        "hook_cancelled" => {
            entry.outcome = Outcome::Timeout;
            entry.text = attachment.timed_out.is_none().then(|| "timed out, or was interrupted".into());
        }
        "hook_blocking_error" => {
            entry.label = attachment.blocking_error.command.given().map(str::to_owned);
            entry = blocked(entry, &attachment.blocking_error.blocking_error, hooks);
        }
        "hook_permission_decision" if *attachment.decision == *"deny" => entry.outcome = Outcome::Blocked,
        "hook_permission_decision" => entry.text = excerpt(&attachment.decision),
        "async_hook_response" if attachment.exit_code.is_none_or(|status| status == 0) => entry.text = excerpt(stdout),
        "async_hook_response" => {
            entry.outcome = Outcome::Failed;
            let status = attachment.exit_code.unwrap_or_default();
            entry.text = excerpt(format!("async, exit {status}: {}", stderr.trim()).trim_end_matches(": "));
        }
        _ => return Err(UnknownRecord),
    }
    Ok(Some(entry))
}

fn decision_in(stdout: &str) -> Decision {
    let parse = || {
        let mut output: serde_json::Value = serde_json::from_str(stdout).ok()?;
        serde_json::from_value(output.pointer_mut("/hookSpecificOutput/permissionDecision")?.take()).ok()
    };
    stdout.contains("permissionDecision").then(parse).flatten().unwrap_or_default()
}

/// A PreToolUse block leaves only the tool's error.
fn of_refused_call(record: &Record, result: &Block, hooks: &HookIndex) -> Option<Entry> {
    let text = result.content.text();
    let decision = record.permission_decision.as_ref();
    // A tool's own output can look like anything.
    if result.is_error != Some(true) || decision.is_some_and(|it| *it.source != *"hook" || *it.decision != *"reject") {
        return None;
    }
    let unframed = || Some((decision?.reason_code.strip_prefix("hook:")?, &*text));
    let (name, message) = hook_error(&text).or_else(unframed)?;
    let entry = Entry { firing: result.tool_use_id.given().map(str::to_owned), ..entry_named(name, Outcome::Blocked) };
    Some(blocked(entry, message, hooks))
}

fn of_refused_prompt(text: &str, hooks: &HookIndex) -> Option<Entry> {
    let entry = || entry_named(EventKind::UserPromptSubmit.name(), Outcome::Blocked);
    if text.starts_with(PROMPT_STOPPED) {
        return Some(Entry { text: excerpt(text), ..entry() });
    }
    let message = text.strip_prefix(PROMPT_BLOCKED)?.split(ORIGINAL_PROMPT).next()?;
    Some(blocked(entry(), message, hooks))
}

/// What Claude is told when a hook keeps it from stopping.
fn of_feedback(record: &Record, hooks: &HookIndex) -> Option<Entry> {
    let text = record.message.content.text();
    let (name, rest) = text.split_once(' ')?;
    let (event, message) = (Event::named(name)?, rest.strip_prefix("hook feedback:\n")?);
    let name = event.in_agent.filter(|_| record.is_in_subagent()).unwrap_or(event.name);
    Some(blocked(entry_named(name, Outcome::Blocked), message, hooks))
}

/// Fills `entry` in from the message of a block: `[COMMAND]: STDERR` after exit 2, or the bare reason of its JSON.
fn blocked(mut entry: Entry, message: &str, hooks: &HookIndex) -> Entry {
    let trailer =
        message.trim_end().strip_suffix(" plugin.").and_then(|it| it.rsplit_once("This hook comes from the "));
    let mut message = trailer.map_or(message, |(message, _)| message);
    entry.plugin = trailer.map(|(_, plugin)| plugin.to_owned());
    if let Some(inner) = message.strip_prefix('[') {
        // The command may hold `]: ` too, and a reason may start with a tag of its own, such as `[policy]: `.
        let splits = || inner.match_indices("]: ").take(16).map(|(at, mark)| (&inner[..at], &inner[at + mark.len()..]));
        let is_known =
            |(command, _): &(&str, &str)| entry.label.as_deref() == Some(command) || hooks.knows(&entry.event, command);
        let looks_like_exit_2 = |(command, stderr): &(&str, &str)| {
            command.contains(['/', '\\', '$', '>'])
                || stderr.ends_with('\n')
                || stderr.ends_with("No stderr output")
                || stderr.contains("because onFailure")
        };
        if let Some((command, stderr)) = splits().find(is_known).or_else(|| splits().next().filter(looks_like_exit_2)) {
            (entry.label, message) = (Some(command.to_owned()), stderr);
        }
    }
    Entry { outcome: Outcome::Blocked, text: excerpt(message), ..entry }
}
