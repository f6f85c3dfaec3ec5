//! The distinct events to replay, gathered in bounded memory.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::Choice;
use crate::claude::outcome::Decision;
use crate::records::{Coverage, Decider, Detail, EventKind, Item, PastEvent, Query, Scanner, excerpt};
use crate::run::{SESSION_FIELDS, Sample};
use crate::settings::Config;

/// Of all payloads together. Past it the oldest go, as they do past the limit on their number.
const MAX_PAYLOAD_BYTES: usize = 40 << 20;
/// These say which model was at work, not what it did.
const MODEL_FIELDS: &[&str] = &["effort", "model", "context_window"];

pub struct Limits {
    pub max_events: usize,
    /// The start of one event's ID.
    pub only: Option<String>,
}

/// Events that differ only in their session and time.
pub struct Distinct {
    /// What the user calls it by.
    pub id: String,
    pub kind: EventKind,
    pub tool: Option<String>,
    pub subject: Option<String>,
    pub cwd: PathBuf,
    /// Those of today's hooks that match it.
    pub hook_ids: Vec<String>,
    /// As JSON, which takes a fraction of the memory of a tree.
    pub payload: String,
    /// One for each way in which it has turned out.
    pub pasts: Vec<Past>,
}

pub struct Past {
    /// Of the latest.
    pub time: Timestamp,
    pub count: usize,
    pub decision: Option<Decision>,
    pub by_other_hook: ByOtherHook,
}

/// Whether a past decision was made by one of today's hooks that is not replayed, and so may still be made.
#[derive(Clone, Copy, PartialEq)]
pub enum ByOtherHook {
    No,
    Perhaps,
    Yes,
}

impl Past {
    fn of(event: &PastEvent, choice: &Choice) -> Self {
        let by_other_hook = match &event.decided_by {
            _ if event.decision == Some(Decision::None) => ByOtherHook::No,
            Decider::Hook(hook) if hook.state.is_live() && !choice.has(&hook.id) => ByOtherHook::Yes,
            Decider::Unnamed if event.hooks.iter().any(|hook| !choice.has(&hook.id)) => ByOtherHook::Perhaps,
            _ => ByOtherHook::No,
        };
        Self { time: event.time, count: 1, decision: event.decision, by_other_hook }
    }
}

#[derive(Default)]
pub struct Collection {
    /// The latest first.
    pub events: Vec<Distinct>,
    /// How many of the chosen kinds were recorded, whether or not a chosen hook matches them.
    pub recorded: usize,
    /// Those left out for being too old for the limit.
    pub beyond_limit: usize,
    /// Those left out because their payload is not fully recorded, or too large.
    pub not_rebuilt: usize,
    pub coverage: Coverage,
}

impl Distinct {
    fn time(&self) -> Timestamp {
        self.pasts.iter().map(|past| past.time).max().unwrap_or_default()
    }

    pub fn count(&self) -> usize {
        self.pasts.iter().map(|past| past.count).sum()
    }

    /// The event as a person would write it in a test case.
    pub fn sample(&self, config: &Config) -> serde_json::Result<Sample> {
        let mut fields: Map<String, Value> = serde_json::from_str(&self.payload)?;
        fields.retain(|name, value| match name.as_str() {
            "cwd" => self.cwd != config.environment.project,
            "permission_mode" => value != "default",
            name => name != "tool_name" && !MODEL_FIELDS.contains(&name),
        });
        let take = |object: &mut Map<String, Value>, name| Some(object.shift_remove(name)?.as_str()?.to_owned());
        let mut sample = Sample { tool: self.tool.clone(), prompt: take(&mut fields, "prompt"), ..Sample::default() };
        if let Some(Value::Object(input)) = fields.get_mut("tool_input") {
            sample.command =
                input.get("command").is_some_and(Value::is_string).then(|| take(input, "command")).flatten();
        }
        fields.retain(|name, value| name != "tool_input" || value.as_object().is_none_or(|input| !input.is_empty()));
        Ok(Sample { event: Some(self.kind.name().into()), fields, ..sample })
    }
}

impl Collection {
    pub fn read(config: &Config, query: &Query, choice: &Choice, limits: &Limits) -> Self {
        let (mut collection, mut kept) = (Self::default(), Kept::default());
        let detail = if choice.events.contains(&EventKind::PostToolUse) { Detail::Responses } else { Detail::Payloads };
        collection.coverage = Scanner::new(config, query).scan(detail, |item| {
            let Item::Event(mut past) = item else { return };
            if !choice.events.contains(&past.kind) {
                return;
            }
            collection.recorded += 1;
            if !past.hooks.iter().any(|hook| choice.has(&hook.id)) {
                return;
            }
            let Some(payload) = past.payload.take() else { return collection.not_rebuilt += 1 };
            let id = id_of(&payload);
            if limits.only.as_ref().is_none_or(|start| id.starts_with(start)) {
                kept.add(id, Past::of(&past, choice), past, payload);
            }
            while kept.by_id.len() > limits.max_events || kept.bytes > MAX_PAYLOAD_BYTES {
                collection.beyond_limit += kept.take_oldest().map_or(0, |event| event.count());
            }
        });
        collection.events = std::iter::from_fn(|| kept.take_oldest()).collect();
        collection.events.reverse();
        collection
    }
}

#[derive(Default)]
struct Kept {
    by_id: FxHashMap<String, Distinct>,
    by_time: BTreeSet<(Timestamp, String)>,
    bytes: usize,
}

impl Kept {
    fn add(&mut self, id: String, outcome: Past, past: PastEvent, payload: Map<String, Value>) {
        let event = self.by_id.entry(id.clone()).or_insert_with(|| {
            let payload = Value::Object(payload).to_string();
            self.bytes += payload.len();
            Distinct {
                id: id.clone(),
                kind: past.kind,
                tool: past.kind.event().has_tool().then(|| past.matched.into()),
                subject: past.subject.as_deref().and_then(excerpt),
                cwd: past.cwd,
                hook_ids: past.hooks.iter().map(|hook| hook.id.clone()).collect(),
                payload,
                pasts: Vec::new(),
            }
        });
        self.by_time.remove(&(event.time(), id.clone()));
        let is_same = |it: &&mut Past| (it.decision, it.by_other_hook) == (outcome.decision, outcome.by_other_hook);
        match event.pasts.iter_mut().find(is_same) {
            Some(same) => (same.count, same.time) = (same.count + 1, same.time.max(outcome.time)),
            None => event.pasts.push(outcome),
        }
        self.by_time.insert((event.time(), id));
    }

    fn take_oldest(&mut self) -> Option<Distinct> {
        let event = self.by_id.remove(&self.by_time.pop_first()?.1)?;
        self.bytes -= event.payload.len();
        Some(event)
    }
}

fn id_of(payload: &Map<String, Value>) -> String {
    let mut hasher = DefaultHasher::new();
    for (name, value) in payload {
        if !SESSION_FIELDS.contains(&name.as_str()) && !MODEL_FIELDS.contains(&name.as_str()) {
            (name, value).hash(&mut hasher);
        }
    }
    format!("{:016x}", hasher.finish())
}
