//! Analysing many hooks, on as many threads as they are worth.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::analyser::Analyser;
use super::job::Job;
use super::{Facts, Scripts};
use crate::arena::Arena;
use crate::parallel::{self, Queue};
use crate::settings::{Environment, Hook};

/// A few usual scripts take less than this, and no second thread would pay.
const TIME_ALONE: Duration = Duration::from_micros(600);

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
        let job_of_hook = hooks.iter().map(|hook| Job::of(hook, environment).map(&mut index_of)).collect();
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
