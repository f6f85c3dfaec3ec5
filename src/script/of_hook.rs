//! Analysing the hooks of a configuration.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::handler::{Analyser, Job, script_files};
use super::{Facts, File, Invocation, Known, Roots, ScriptFile, Scripts};
use crate::arena::Arena;
use crate::parallel::{self, Queue};
use crate::settings::{Environment, Hook};
use crate::text::Overlay;

/// A few usual scripts take less than this, and no second thread would pay.
const TIME_ALONE: Duration = Duration::from_micros(600);

fn job_of<'a>(hook: &'a Hook, environment: &'a Environment) -> Option<Job<'a>> {
    let roots = Roots { project: &environment.project, plugin: hook.file.plugin_root(), home: &environment.home };
    Some(Job { invocation: Invocation::of(&hook.handler)?, event: hook.event, roots })
}

/// The analyses of some hooks, with which several threads may help.
pub struct Batch<'a> {
    /// Hooks that run the same on the same event share one.
    jobs: Vec<Job<'a>>,
    job_of_hook: Vec<Option<usize>>,
    queue: Queue<Arc<Facts>>,
}

impl<'a> Batch<'a> {
    pub fn new(hooks: &[&'a Hook], environment: &'a Environment) -> Self {
        let mut jobs = Vec::with_capacity(hooks.len());
        let mut known = FxHashMap::with_capacity_and_hasher(hooks.len(), Default::default());
        let mut index_of = |job: Job<'a>| {
            *known.entry(job.key()).or_insert_with(|| {
                jobs.push(job);
                jobs.len() - 1
            })
        };
        let job_of_hook = hooks.iter().map(|hook| job_of(hook, environment).map(&mut index_of)).collect();
        Self { queue: Queue::new(jobs.len()), jobs, job_of_hook }
    }

    /// How many threads so many hooks are worth. Starting one takes as long as several analyses.
    pub fn threads_for(hooks: usize) -> usize {
        hooks / 8
    }

    /// Analyses until nothing is left to take. If the scripts turn out to be long, it starts more threads.
    pub fn help(&self, files: Scripts) {
        let serve = |goes_on: &dyn Fn() -> bool| {
            let for_keeps = Arena::default();
            let mut analyser = Analyser::new(files, &for_keeps);
            self.queue.serve(goes_on, |job| files.facts(&self.jobs[job], || analyser.analyse(&self.jobs[job])));
        };
        let started = Instant::now();
        serve(&|| started.elapsed() < TIME_ALONE || self.queue.left() < 2);
        if self.queue.left() > 0 {
            parallel::on_threads(self.queue.left(), || serve(&|| true));
        }
    }

    /// For each hook, in order. Only command hooks have any.
    pub fn facts(&self, files: Scripts) -> impl Iterator<Item = Option<&Arc<Facts>>> {
        let alone = move |job| Arc::new(Analyser::new(files, &Arena::default()).analyse(job));
        self.job_of_hook.iter().map(move |&job| job.map(|job| self.queue.output(job, || alone(&self.jobs[job]))))
    }
}

/// The scripts that its command names, found without reading them.
pub fn files_of(hook: &Hook, environment: &Environment) -> Vec<ScriptFile> {
    job_of(hook, environment).map(|job| script_files(&job)).unwrap_or_default()
}

/// For each hook those, and the files that they source, import or start.
pub fn files_reached_from(hooks: &[&Hook], environment: &Environment) -> Vec<Vec<Arc<File>>> {
    let (overlay, batch) = (Overlay::default(), Batch::new(hooks, environment));
    let files = Scripts { overlay: &overlay, known: &Known::default() };
    parallel::on_threads(Batch::threads_for(hooks.len()), || batch.help(files));
    let reached = |facts: &Arc<Facts>| {
        let launched = facts.launches.iter().filter_map(|launch| launch.file.as_ref());
        let mut all: Vec<_> = launched.chain(&facts.modules).cloned().collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all.dedup_by(|a, b| Arc::ptr_eq(a, b));
        all
    };
    batch.facts(files).map(|facts| facts.map(reached).unwrap_or_default()).collect()
}
