//! Streams the records that a query asks for.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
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

pub struct Scanner<'a> {
    config: &'a Config,
    query: &'a Query,
    ledger: Ledger,
    /// By project.
    indexes: FxHashMap<PathBuf, Rc<HookIndex>>,
    /// The transcripts being followed, and when they were last looked at.
    followed: FxHashMap<PathBuf, Transcript>,
    last_poll: Option<Timestamp>,
}

impl<'a> Scanner<'a> {
    pub fn new(config: &'a Config, query: &'a Query) -> Self {
        let own = (config.environment.project.clone(), Rc::new(HookIndex::new(config)));
        let indexes = FxHashMap::from_iter([own]);
        Self { config, query, ledger: Ledger::default(), indexes, followed: FxHashMap::default(), last_poll: None }
    }

    /// Gives `emit` every item, one session after another.
    pub fn scan(mut self, detail: Detail, mut emit: impl FnMut(Item)) -> Coverage {
        let query = self.query;
        for session in query.sessions(&self.config.environment, &mut self.ledger.coverage) {
            let hooks = self.hooks_of(&session);
            let mut debug_log = self.debug_log(&session, &hooks);
            let mut pass_on = |item| match item {
                Item::Run(mut entry) => {
                    debug_log.complete(&mut entry, &hooks);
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
                let context = Context { modes_by_prompt, ..context_of(&session, path, &self.config.environment) };
                let mut transcript = Transcript::new(context, detail);
                match transcript.read_on(&hooks, false, &mut self.ledger, &mut pass_on) {
                    Ok(()) => self.ledger.coverage.files += 1,
                    Err(_) => self.ledger.coverage.unreadable_files += 1,
                }
                modes_by_prompt = transcript.into_context().modes_by_prompt;
            }
            debug_log.unclaimed().filter(|run| query.includes(run.time)).map(Item::Run).for_each(&mut emit);
            self.ledger.coverage.sessions += 1;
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
    fn hooks_of(&mut self, session: &Session) -> Rc<HookIndex> {
        let Config { environment, request, .. } = self.config;
        let project = session.start.as_ref().filter(|_| self.query.all_projects).unwrap_or(&environment.project);
        let load = || {
            let there = Environment { cwd: project.clone(), ..environment.in_project(project) };
            Rc::new(HookIndex::new(Config::load(&Disk, &there, request).as_ref().unwrap_or(self.config)))
        };
        self.indexes.entry(project.clone()).or_insert_with(load).clone()
    }

    fn debug_log(&mut self, session: &Session, hooks: &HookIndex) -> DebugLog {
        let path = self.config.environment.config_dir.join("debug").join(format!("{}.txt", session.id));
        let read =
            if path.is_file() { DebugLog::read(&path, &session.id, hooks) } else { Err(ErrorKind::NotFound.into()) };
        match &read {
            Ok(_) => self.ledger.coverage.debug_logs += 1,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => self.ledger.coverage.unreadable_files += 1,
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
