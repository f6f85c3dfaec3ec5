//! Streams the records that a query asks for.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::debug_log::DebugLog;
use super::hooks::HookIndex;
use super::payload::Context;
use super::sessions::{Session, agent_type};
use super::transcript::{Ledger, Transcript};
use super::{Coverage, Detail, Entry, Item, Query};
use crate::settings::{Config, Environment};
use crate::text::Disk;

/// Some file systems keep a file's time only this exactly.
const CLOCK_GRAIN: SignedDuration = SignedDuration::from_secs(3);

/// Sessions of this size together are read side by side. Their items wait in memory for their turn.
const BATCH_BYTES: u64 = 24 << 20;
/// Few records are shorter.
const RECORD_BYTES: u64 = 400;

pub struct Scanner<'a> {
    config: &'a Config,
    query: &'a Query,
    ledger: Ledger,
    /// By project.
    indexes: FxHashMap<PathBuf, Arc<HookIndex>>,
    /// The transcripts being followed, and when they were last looked at.
    followed: FxHashMap<PathBuf, Transcript>,
    last_poll: Option<Timestamp>,
}

impl<'a> Scanner<'a> {
    pub fn new(config: &'a Config, query: &'a Query) -> Self {
        let own = (config.environment.project.clone(), Arc::new(HookIndex::new(config)));
        let indexes = FxHashMap::from_iter([own]);
        Self { config, query, ledger: Ledger::default(), indexes, followed: FxHashMap::default(), last_poll: None }
    }

    /// Gives `emit` every item, one session after another.
    pub fn scan(mut self, detail: Detail, mut emit: impl FnMut(Item)) -> Coverage {
        let environment = &self.config.environment;
        let sessions = self.query.sessions(environment, &mut self.ledger.coverage);
        let mut rest = sessions.as_slice();
        while !rest.is_empty() {
            // Items with payloads are as large as the files, so those are only ever streamed.
            let length = if detail == Detail::Subjects { batch_length(rest) } else { 1 };
            let mut readers = Vec::new();
            for session in &rest[..length] {
                let hooks = self.hooks_of(session);
                readers.push(SessionReader { session, hooks, query: self.query, environment, detail });
            }
            rest = &rest[length..];
            if let [reader] = readers.as_slice() {
                reader.read(&mut self.ledger, &mut emit);
                continue;
            }
            let results: Vec<(Vec<Item>, Ledger)> = readers.par_iter().map(SessionReader::read_alone).collect();
            for (reader, (items, ledger)) in readers.iter().zip(results) {
                if self.ledger.shares_records_with(&ledger) {
                    // A fork, whose copies can be told only with the sessions before it.
                    reader.read(&mut self.ledger, &mut emit);
                } else {
                    self.ledger.absorb(ledger);
                    items.into_iter().for_each(&mut emit);
                }
            }
        }
        self.ledger.coverage
    }

    /// Gives `emit` the runs that were added to the transcripts since the last call; the first time, all.
    pub fn poll(&mut self, mut emit: impl FnMut(Entry)) {
        let (query, environment) = (self.query, &self.config.environment);
        let changed_since = self.last_poll.replace(Timestamp::now()).map_or(query.since, |time| time - CLOCK_GRAIN);
        let changed = Query { since: changed_since, ..query.clone() };
        for session in changed.sessions(environment, &mut self.ledger.coverage) {
            let hooks = self.hooks_of(&session);
            for path in &session.files {
                let start = || Transcript::new(context_of(&session, path, environment), Detail::Subjects);
                let transcript = self.followed.entry(path.clone()).or_insert_with(start);
                let mut pass_on = |item| match item {
                    Item::Run(entry) if query.includes(entry.time) => emit(entry),
                    _ => {}
                };
                // A file that cannot be read now is tried again when it next changes.
                let _ = transcript.read_on(&hooks, true, &mut self.ledger, &mut pass_on);
            }
        }
    }

    /// Across projects, a session's records are tied to the hooks of the folder that it was started in.
    fn hooks_of(&mut self, session: &Session) -> Arc<HookIndex> {
        let Config { environment, request, .. } = self.config;
        let project = session.start.as_ref().filter(|_| self.query.all_projects).unwrap_or(&environment.project);
        let load = || {
            let there = Environment { cwd: project.clone(), ..environment.in_project(project) };
            Arc::new(HookIndex::new(Config::load(&Disk, &there, request).as_ref().unwrap_or(self.config)))
        };
        self.indexes.entry(project.clone()).or_insert_with(load).clone()
    }
}

/// How many of the first sessions fit in a batch; at least one.
fn batch_length(sessions: &[Session]) -> usize {
    let mut bytes = 0;
    for (index, session) in sessions.iter().enumerate() {
        bytes += size_of_session(session);
        if bytes > BATCH_BYTES {
            return index.max(1);
        }
    }
    sessions.len()
}

fn size_of_session(session: &Session) -> u64 {
    session.files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
}

struct SessionReader<'a> {
    session: &'a Session,
    hooks: Arc<HookIndex>,
    query: &'a Query,
    environment: &'a Environment,
    detail: Detail,
}

impl SessionReader<'_> {
    fn read(&self, ledger: &mut Ledger, emit: &mut dyn FnMut(Item)) {
        let Self { session, hooks, query, environment, detail } = self;
        let mut debug_log = self.debug_log(&mut ledger.coverage);
        let mut pass_on = |item| match item {
            Item::Run(mut entry) => {
                debug_log.complete(&mut entry, hooks);
                if query.includes(entry.time) {
                    emit(Item::Run(entry));
                }
            }
            Item::Event(mut past) if query.includes(past.time) => {
                past.hooks = hooks.matching(&past);
                emit(Item::Event(past));
            }
            Item::Event(_) => {}
        };
        let mut modes_by_prompt = FxHashMap::default();
        for path in &session.files {
            let context = Context { modes_by_prompt, ..context_of(session, path, environment) };
            let mut transcript = Transcript::new(context, *detail);
            match transcript.read_on(hooks, false, ledger, &mut pass_on) {
                Ok(()) => ledger.coverage.files += 1,
                Err(_) => ledger.coverage.unreadable_files += 1,
            }
            modes_by_prompt = transcript.into_context().modes_by_prompt;
        }
        debug_log.unclaimed().filter(|run| query.includes(run.time)).map(Item::Run).for_each(emit);
        ledger.coverage.sessions += 1;
    }

    /// As if there were no other session.
    fn read_alone(&self) -> (Vec<Item>, Ledger) {
        // Growing the list step by step would take twice its memory.
        let mut items = Vec::with_capacity((size_of_session(self.session) / RECORD_BYTES) as usize);
        let mut ledger = Ledger::default();
        self.read(&mut ledger, &mut |item| items.push(item));
        (items, ledger)
    }

    fn debug_log(&self, coverage: &mut Coverage) -> DebugLog {
        let id = &self.session.id;
        let path = self.environment.config_dir.join("debug").join(format!("{id}.txt"));
        let read =
            if path.is_file() { DebugLog::read(&path, id, &self.hooks) } else { Err(ErrorKind::NotFound.into()) };
        match &read {
            Ok(_) => coverage.debug_logs += 1,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => coverage.unreadable_files += 1,
        }
        read.unwrap_or_default()
    }
}

fn context_of(session: &Session, path: &Path, environment: &Environment) -> Context {
    Context {
        session_id: session.id.clone(),
        transcript_path: session.transcript.clone(),
        own_path: path.to_owned(),
        agent_type: agent_type(path).unwrap_or_default(),
        home: environment.home.clone(),
        ..Context::default()
    }
}
