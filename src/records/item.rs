//! What the records are read into.

use std::path::PathBuf;
use std::sync::Arc;

use compact_str::CompactString;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::claude::Event;
use crate::claude::outcome::Decision;
use crate::settings::Hook;

/// Of each text that is kept for showing.
const MAX_TEXT_BYTES: usize = 4 << 10;

pub enum Item {
    Run(Entry),
    Event(PastEvent),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Ok,
    Blocked,
    Failed,
    Timeout,
}

/// One recorded run of a hook.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// When it ended.
    pub time: Timestamp,
    pub session: Arc<str>,
    /// As recorded, so it may be an event that hookctl does not know.
    pub event: CompactString,
    /// The tool, or whatever else matchers were tried on.
    pub matched: Option<CompactString>,
    /// Shared by the runs of one firing. On a tool event it is the call's ID.
    pub firing: Option<String>,
    /// What the record calls the hook: its command, URL or `statusMessage`.
    pub label: Option<String>,
    /// The plugin that the record names, as `name@marketplace`.
    pub plugin: Option<String>,
    /// Today's hook of that label.
    pub hook: Option<Arc<Hook>>,
    pub outcome: Outcome,
    /// What its JSON said about a tool call that it did not block.
    pub decision: Decision,
    pub milliseconds: Option<u64>,
    /// The command, file or prompt concerned.
    pub subject: Option<String>,
    /// What the hook said.
    pub text: Option<String>,
}

/// The events that a transcript shows whether or not a hook left a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    SubagentStop,
    Stop,
}

impl EventKind {
    pub const ALL: [Self; 6] = [
        Self::UserPromptSubmit,
        Self::PreToolUse,
        Self::PostToolUse,
        Self::PostToolUseFailure,
        Self::SubagentStop,
        Self::Stop,
    ];

    pub fn name(self) -> &'static str {
        ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStop", "Stop"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn event(self) -> &'static Event {
        Event::named(self.name()).expect("each kind is in the event table")
    }

    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }
}

/// An event that fired.
#[derive(Clone, Debug)]
pub struct PastEvent {
    pub time: Timestamp,
    pub kind: EventKind,
    /// The tool, or the type of the subagent that stops.
    pub matched: CompactString,
    pub call_id: String,
    /// The command, file or prompt; on a stop, Claude's last message.
    pub subject: Option<String>,
    pub cwd: PathBuf,
    /// What the hooks decided, if the records say.
    pub decision: Option<Decision>,
    pub decided_by: Decider,
    /// Today's hooks whose matcher and `if` it meets.
    pub hooks: Vec<Arc<Hook>>,
    /// What hooks got on stdin. `None` if it was not asked for, or the record lacks a part of it.
    pub payload: Option<Map<String, Value>>,
}

/// The hook that made a decision.
#[derive(Clone, Debug)]
pub enum Decider {
    Unnamed,
    /// It is named, and not one of today's.
    Gone,
    Hook(Arc<Hook>),
}

/// How much was read, and how much could not be.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub sessions: usize,
    pub files: usize,
    pub debug_logs: usize,
    pub bytes: u64,
    /// Lines that are cut off, or no JSON.
    pub damaged_lines: usize,
    /// Records of a kind or shape that hookctl does not know, and that may be about hooks.
    pub unknown_records: usize,
    pub unreadable_files: usize,
}

impl Coverage {
    pub(super) fn add(&mut self, other: &Self) {
        self.sessions += other.sessions;
        self.files += other.files;
        self.debug_logs += other.debug_logs;
        self.bytes += other.bytes;
        self.damaged_lines += other.damaged_lines;
        self.unknown_records += other.unknown_records;
        self.unreadable_files += other.unreadable_files;
    }

    pub fn skipped(&self) -> usize {
        self.damaged_lines + self.unknown_records + self.unreadable_files
    }
}

/// `text` for showing: trimmed and bounded. It is cut between words, so that no half of a credential is left.
pub fn excerpt(text: &str) -> Option<String> {
    let text = text.trim();
    if text.len() <= MAX_TEXT_BYTES {
        return (!text.is_empty()).then(|| text.to_owned());
    }
    let start = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    Some(format!("{}…", start.trim_end_matches(|c: char| !c.is_whitespace())))
}
