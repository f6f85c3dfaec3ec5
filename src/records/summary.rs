//! Adds the records up, hook by hook.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;

use super::hooks::{can_run, with_pictures};
use super::timings::Waiting;
use super::{Coverage, Detail, Entry, EventKind, Item, Outcome, Query, Scanner, Timings};
use crate::claude::Event;
use crate::settings::{Config, Hook};

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Which runs count. The default is all.
#[derive(Clone, Default)]
pub struct Filter {
    /// The start of an ID.
    pub hook: Option<String>,
    pub event: Option<&'static Event>,
    pub outcomes: Vec<Outcome>,
}

impl Filter {
    pub fn admits(&self, entry: &Entry) -> bool {
        self.admits_hook(&entry.event, entry.hook.as_deref())
            && (self.outcomes.is_empty() || self.outcomes.contains(&entry.outcome))
    }

    fn admits_hook(&self, event: &str, hook: Option<&Hook>) -> bool {
        self.event.is_none_or(|wanted| wanted.name == event)
            && self.hook.as_ref().is_none_or(|id| hook.is_some_and(|hook| hook.id.starts_with(id)))
    }
}

/// The latest of the entries that it is given.
pub struct Latest {
    limit: usize,
    admits_ok: bool,
    /// By time, and then by the order in which they came.
    kept: BTreeMap<(Timestamp, usize), Entry>,
    offered: usize,
}

impl Latest {
    pub fn entries(limit: usize) -> Self {
        Self { limit, admits_ok: true, kept: BTreeMap::new(), offered: 0 }
    }

    /// Only blocks, failures and timeouts.
    pub fn problems(limit: usize) -> Self {
        Self { admits_ok: false, ..Self::entries(limit) }
    }

    pub fn add(&mut self, entry: Entry) {
        if self.admits_ok || entry.outcome != Outcome::Ok {
            self.offered += 1;
            self.kept.insert((entry.time, self.offered), entry);
        }
        if self.kept.len() > self.limit {
            self.kept.pop_first();
        }
    }

    /// The oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.kept.values()
    }

    /// How many earlier ones there were.
    pub fn omitted(&self) -> usize {
        self.offered - self.kept.len()
    }
}

/// One of today's hooks, one that is gone, or all runs on an event that name no hook.
#[derive(Default)]
pub struct Row {
    pub event: String,
    pub hook: Option<Arc<Hook>>,
    /// What the records call a hook that is not one of today's.
    pub label: Option<String>,
    pub records: usize,
    pub blocks: usize,
    pub failures: usize,
    pub timeouts: usize,
    pub timings: Timings,
    /// How many recorded events it matches. `None` where transcripts do not show the event, or the matcher is unknown.
    pub matched: Option<usize>,
    pub last_problem: Option<Entry>,
}

impl Row {
    fn new(event: &str, hook: Option<&Arc<Hook>>, label: Option<&String>) -> Self {
        Self {
            event: event.to_owned(),
            hook: hook.cloned(),
            label: label.filter(|_| hook.is_none()).cloned(),
            matched: hook.filter(|hook| can_run(hook)).and(EventKind::named(event)).map(|_| 0),
            ..Self::default()
        }
    }

    /// Whether there may have been runs that the times leave out.
    pub fn is_partly_timed(&self) -> bool {
        self.matched.is_none_or(|matched| self.timings.runs() < matched.max(self.records))
    }

    fn add(&mut self, entry: &Entry) {
        self.records += 1;
        match entry.outcome {
            Outcome::Ok => {}
            Outcome::Blocked => self.blocks += 1,
            Outcome::Failed => self.failures += 1,
            Outcome::Timeout => self.timeouts += 1,
        }
        if let Some(milliseconds) = entry.milliseconds {
            self.timings.add(milliseconds);
        }
        if entry.outcome != Outcome::Ok && self.last_problem.as_ref().is_none_or(|last| last.time <= entry.time) {
            self.last_problem = Some(entry.clone());
        }
    }
}

pub struct Summary {
    /// The costliest first.
    pub rows: Vec<Row>,
    pub latest: Latest,
    /// In milliseconds.
    pub waited: u64,
    /// By event: the blocks, failures and timeouts that name no hook, whether or not the filter admits them.
    pub nameless: BTreeMap<String, usize>,
    pub coverage: Coverage,
}

impl Summary {
    pub fn read(config: &Config, query: &Query, filter: &Filter, mut latest: Latest) -> Self {
        let (mut rows, mut waiting, mut nameless) = (Rows::default(), Waiting::default(), BTreeMap::new());
        for hook in config.select(&Default::default()) {
            if can_run(hook) && filter.admits_hook(&hook.event_name, Some(hook)) {
                rows.of_hook(&Arc::new(hook.clone()));
            }
        }
        let coverage = Scanner::new(config, query).scan(Detail::Subjects, |item| match item {
            Item::Event(past) => {
                for hook in past.hooks.iter().filter(|hook| filter.admits_hook(past.kind.name(), Some(hook))) {
                    *rows.of_hook(hook).matched.get_or_insert(0) += 1;
                }
            }
            Item::Run(entry) => {
                if entry.label.is_none() && entry.outcome != Outcome::Ok {
                    *nameless.entry(entry.event.to_string()).or_default() += 1;
                }
                if filter.admits(&entry) {
                    rows.of_entry(&entry).add(&entry);
                    waiting.add(&entry);
                    latest.add(entry);
                }
            }
        });
        let mut rows = rows.all;
        // A hook may well have records of other outcomes.
        rows.retain(|row| row.records > 0 || filter.outcomes.is_empty());
        rows.sort_by_cached_key(|row| Reverse((row.timings.total(), row.blocks + row.failures + row.timeouts)));
        Self { rows, latest, waited: waiting.total(), nameless, coverage }
    }

    /// The last seven days of this project, without single entries.
    pub fn recent(config: &Config) -> Self {
        let query = Query { since: Timestamp::now() - RECENT, until: None, session: None, all_projects: false };
        Self::read(config, &query, &Filter::default(), Latest::entries(0))
    }
}

#[derive(Default)]
struct Rows {
    all: Vec<Row>,
    /// Two projects can have hooks with one ID, so each ID has its files, with the index of the row.
    by_id: FxHashMap<String, Vec<(PathBuf, usize)>>,
    /// By event and label.
    of_others: FxHashMap<(String, Option<String>), usize>,
}

impl Rows {
    fn of_hook(&mut self, hook: &Arc<Hook>) -> &mut Row {
        let same_file = |(path, _): &&(PathBuf, usize)| path.as_os_str() == hook.file.path.as_os_str();
        if let Some(&(_, index)) = self.by_id.get(&hook.id).and_then(|files| files.iter().find(same_file)) {
            return &mut self.all[index];
        }
        self.by_id.entry(hook.id.clone()).or_default().push((hook.file.path.clone(), self.all.len()));
        self.all.push_mut(Row::new(hook.event.map_or(&hook.event_name, |event| event.name), Some(hook), None))
    }

    fn of_entry(&mut self, entry: &Entry) -> &mut Row {
        if let Some(hook) = &entry.hook {
            return self.of_hook(hook);
        }
        let key = (entry.event.to_string(), entry.label.as_deref().map(with_pictures));
        let index = *self.of_others.entry(key).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Row::new(&entry.event, None, entry.label.as_ref()));
        }
        &mut self.all[index]
    }
}
