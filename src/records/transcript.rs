//! Reads one transcript, at one go or as it grows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde_json::error::Category;

use super::entries::EntryReader;
use super::events::{Detail, EventReader};
use super::hooks::HookIndex;
use super::item::excerpt;
use super::lines::{Line, Lines};
use super::payload::Context;
use super::record::{Record, decode};
use super::sniff::{Glance, glance};
use super::{Coverage, Decider, Entry, Item, Outcome};
use crate::claude::outcome::Decision;

/// What all files of one scan add to.
#[derive(Default)]
pub struct Ledger {
    pub coverage: Coverage,
    /// The hashes of the records' IDs. A forked session starts with copies of another's records. They are spread
    /// over several sets because a single one, each time it grows, leaves tens of megabytes with the allocator.
    seen: [FxHashSet<u64>; 32],
}

impl Ledger {
    pub fn shares_records_with(&self, other: &Self) -> bool {
        self.seen.iter().zip(&other.seen).any(|(own, other)| !own.is_disjoint(other))
    }

    pub fn absorb(&mut self, other: Self) {
        self.coverage.add(&other.coverage);
        for (own, other) in self.seen.iter_mut().zip(other.seen) {
            own.extend(other);
        }
    }

    fn is_copy(&mut self, record: &Record) -> bool {
        let mut hasher = DefaultHasher::new();
        record.uuid.hash(&mut hasher);
        let hash = hasher.finish();
        !record.uuid.is_empty() && !self.seen[hash as usize % self.seen.len()].insert(hash)
    }
}

pub struct Transcript {
    session: Arc<str>,
    detail: Detail,
    /// How much of the file has been read.
    offset: u64,
    entries: EntryReader,
    events: EventReader,
    /// The latest block, which the next record may tell more about.
    held: Option<Entry>,
}

impl Transcript {
    pub fn new(context: Context, detail: Detail) -> Self {
        let session = context.session_id.as_str().into();
        let events = EventReader::new(context, detail);
        Self { session, detail, offset: 0, entries: EntryReader::default(), events, held: None }
    }

    /// Reads what has not been read yet. If the file `may_grow`, a last line without an end is left for next time.
    pub fn read_on(
        &mut self,
        hooks: &HookIndex,
        may_grow: bool,
        ledger: &mut Ledger,
        emit: &mut dyn FnMut(Item),
    ) -> io::Result<()> {
        let path = &self.events.context.own_path;
        if path.metadata()?.len() < self.offset {
            self.offset = 0;
        }
        let mut lines = Lines::open(path, self.offset)?;
        while let Some(line) = lines.next()?.filter(|line| line.has_end || !may_grow) {
            self.offset += line.length;
            ledger.coverage.bytes += line.length;
            self.read_line(&line, hooks, ledger, emit);
            self.events.settled(false).map(Item::Event).for_each(&mut *emit);
        }
        self.held.take().into_iter().map(Item::Run).for_each(&mut *emit);
        self.events.settled(!may_grow).map(Item::Event).for_each(emit);
        Ok(())
    }

    pub fn into_context(self) -> Context {
        self.events.context
    }

    fn read_line(&mut self, line: &Line, hooks: &HookIndex, ledger: &mut Ledger, emit: &mut dyn FnMut(Item)) {
        match glance(line.bytes) {
            Glance::Success(id) if self.detail < Detail::Responses => self.events.succeed(id, None),
            Glance::Success(_) | Glance::Parse => match serde_json::from_str(&decode(line.bytes)) {
                Ok(record) => self.read_record(&record, !line.is_shortened, hooks, ledger, emit),
                Err(error) if error.classify() == Category::Data => ledger.coverage.unknown_records += 1,
                Err(_) => ledger.coverage.damaged_lines += 1,
            },
            Glance::Irrelevant => {}
            Glance::Unknown => ledger.coverage.unknown_records += 1,
            Glance::Damaged => ledger.coverage.damaged_lines += 1,
        }
    }

    fn read_record(
        &mut self,
        record: &Record,
        is_whole: bool,
        hooks: &HookIndex,
        ledger: &mut Ledger,
        emit: &mut dyn FnMut(Item),
    ) {
        self.events.context.update(record);
        if !matches!(&*record.kind, "user" | "assistant" | "attachment" | "system") || ledger.is_copy(record) {
            return;
        }
        let (Ok(time), Ok(entries)) = (record.timestamp.parse::<Timestamp>(), self.entries.read(record, hooks)) else {
            ledger.coverage.unknown_records += 1;
            return;
        };
        self.events.read(record, time, is_whole);
        for entry in entries {
            let entry = self.link(Entry { time, session: self.session.clone(), ..entry }, hooks);
            let finished = match &mut self.held {
                _ if entry.outcome != Outcome::Blocked => Some(entry),
                Some(held) if is_same_block(held, &entry) => {
                    join(held, entry);
                    None
                }
                held => held.replace(entry),
            };
            finished.into_iter().map(Item::Run).for_each(&mut *emit);
        }
        if *record.kind == *"assistant" {
            self.held.take().into_iter().map(Item::Run).for_each(emit);
        }
    }

    /// Gives `entry` its hook and subject, and its event the decision.
    fn link(&mut self, mut entry: Entry, hooks: &HookIndex) -> Entry {
        let past = self.events.of_entry(&entry);
        entry.hook = hooks.identify(&entry, past.as_deref());
        let Some(past) = past else { return entry };
        entry.subject = past.subject.as_deref().filter(|_| !past.kind.is_stop()).and_then(excerpt);
        let decision = if entry.outcome == Outcome::Blocked { Decision::Block } else { entry.decision };
        let is_stronger = Some(decision) > past.decision || Some(decision) == past.decision && entry.label.is_some();
        if past.kind.name() == entry.event && decision != Decision::None && is_stronger {
            past.decision = Some(decision);
            past.decided_by = match (&entry.hook, &entry.label) {
                (Some(hook), _) => Decider::Hook(hook.clone()),
                (None, Some(_)) => Decider::Gone,
                (None, None) => Decider::Unnamed,
            };
        }
        entry
    }
}

/// A JSON block can leave two records, of which one lacks the hook or the message.
fn is_same_block(first: &Entry, second: &Entry) -> bool {
    fn agree<T: PartialEq>(first: &Option<T>, second: &Option<T>) -> bool {
        first.is_none() || second.is_none() || first == second
    }
    let complement = first.label.is_some() != second.label.is_some() || first.text.is_some() != second.text.is_some();
    first.event == second.event
        && complement
        && agree(&first.firing, &second.firing)
        && agree(&first.label, &second.label)
        && agree(&first.text, &second.text)
}

fn join(first: &mut Entry, second: Entry) {
    first.firing = first.firing.take().or(second.firing);
    first.label = first.label.take().or(second.label);
    first.hook = first.hook.take().or(second.hook);
    first.text = first.text.take().or(second.text);
}
