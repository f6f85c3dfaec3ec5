//! The one way in.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::arena::Arena;
use crate::script::facts::Facts;
use crate::script::interpreter::{self, Budget, Invocation, Job, Trees};
use crate::script::source::{File, FileCache, Loader};
use crate::settings::{Environment, Hook};
use crate::text::{Disk, Files, Presence};

/// The largest public hook that was tried takes a fraction of this.
const FULL_BUDGET: Budget = Budget { steps: 200_000, points: 8192 };
/// For the hooks that are left when those before them have used up a total below. Most scripts still fit.
const SMALL_BUDGET: Budget = Budget { steps: 5_000, points: 256 };
const TOTAL_STEPS: usize = 5_000_000;
/// Counted in pairs, since each write and exit keeps a bit for each point before it.
const TOTAL_POINT_PAIRS: usize = 300_000_000;
/// Beyond this the syntax trees are dropped, and made again where they are needed.
const MAX_TREE_BYTES: usize = 128 << 20;
/// Most projects have less code than this in the scripts that their commands name, and threads would gain nothing.
const BYTES_FOR_ONE_THREAD: u64 = 16_000;
/// With more hooks than this, the threads come out even in any order.
const MAX_SORTED_JOBS: usize = 64;
/// Each thread makes trees of its own, so there are few threads, and none once the trees are larger than this.
const MAX_THREADS: usize = 4;
const MAX_TREE_BYTES_PER_THREAD: usize = 8 << 20;

/// What each hook does, in order. Only command hooks have facts.
pub fn analyse(hooks: &[&Hook], environment: &Environment, files: &dyn Files) -> Vec<Option<Arc<Facts>>> {
    Cache::default().analyse(hooks, environment, files)
}

/// The same for commands that need be no hooks. They must be of one project.
pub fn analyse_jobs(jobs: &[Job], files: &dyn Files) -> Vec<Arc<Facts>> {
    Cache::default().analyse_jobs(jobs, false, files)
}

/// The files that have been read, and what was found out from them. It holds for one project and one `Files`.
#[derive(Debug, Default)]
pub struct Cache {
    files: FileCache,
    /// For `lint`, which leaves out bundles and guesses: they take long, and give no finding that could be mended.
    pub is_for_findings: bool,
    results: FxHashMap<(JobKey, Budget), Analysed>,
}

#[derive(Debug)]
struct Analysed {
    facts: Arc<Facts>,
    points: usize,
    /// The steps that it took, until they have been added to the totals.
    uncounted_steps: usize,
}

impl Analysed {
    fn of(job: &Job, loader: Loader, trees: &Trees, budget: Budget) -> Self {
        let (facts, used) = interpreter::run(job, loader, trees, budget);
        Self { facts: Arc::new(facts), points: used.points, uncounted_steps: used.steps }
    }
}

/// Hooks that run the same on the same event have the same facts.
#[derive(Debug, PartialEq, Eq, Hash)]
struct JobKey {
    command: String,
    args: Option<Vec<String>>,
    is_powershell: bool,
    event: Option<&'static str>,
    plugin: Option<PathBuf>,
    mends_paths: bool,
}

impl JobKey {
    fn of(job: &Job, mends_paths: bool) -> Self {
        let Invocation { command, args, is_powershell } = &job.invocation;
        Self {
            command: command.to_string(),
            args: args.as_ref().map(|args| args.iter().map(ToString::to_string).collect()),
            is_powershell: *is_powershell,
            event: job.event.map(|event| event.name),
            mends_paths,
            plugin: job.roots.plugin.map(Into::into),
        }
    }
}

/// What the hooks of one call have used so far.
#[derive(Default)]
struct Totals {
    steps: usize,
    point_pairs: usize,
}

impl Totals {
    /// Whether they are beyond one of so many equal shares of the limits.
    fn exceed_share(&self, shares: usize) -> bool {
        self.steps > TOTAL_STEPS / shares || self.point_pairs > TOTAL_POINT_PAIRS / shares
    }

    fn add(&mut self, steps: usize, points: usize) {
        self.steps += steps;
        self.point_pairs += points * points;
    }
}

impl Cache {
    /// As [`analyse`], without doing again what an earlier call has done.
    pub fn analyse(
        &mut self,
        hooks: &[&Hook],
        environment: &Environment,
        files: &dyn Files,
    ) -> Vec<Option<Arc<Facts>>> {
        let jobs: Vec<Option<Job>> = hooks.iter().map(|hook| Job::of(hook, environment)).collect();
        let mut facts = self.analyse_jobs(jobs.iter().flatten(), false, files).into_iter();
        jobs.iter().map(|job| job.as_ref().and_then(|_| facts.next())).collect()
    }

    /// The facts of `jobs` if their scripts' paths were quoted rightly.
    pub fn analyse_mended(&mut self, jobs: &[Job], files: &dyn Files) -> Vec<Arc<Facts>> {
        self.analyse_jobs(jobs, true, files)
    }

    fn analyse_jobs<'j>(
        &mut self,
        jobs: impl IntoIterator<Item = &'j Job<'j>>,
        mends_paths: bool,
        files: &dyn Files,
    ) -> Vec<Arc<Facts>> {
        let jobs: Vec<&Job> = jobs.into_iter().collect();
        self.analyse_ahead(&jobs, mends_paths, files);
        let (mut all, mut totals) = (Vec::new(), Totals::default());
        while all.len() < jobs.len() {
            let arena = Arena::default();
            let trees = Trees::new(&arena);
            while all.len() < jobs.len() && arena.allocated_bytes() <= MAX_TREE_BYTES {
                all.push(self.facts_of(jobs[all.len()], mends_paths, files, &trees, &mut totals));
            }
        }
        all
    }

    /// Fills the cache on several threads. Which budget a hook gets is still decided in order, by `facts_of`.
    fn analyse_ahead(&mut self, jobs: &[&Job], mends_paths: bool, files: &dyn Files) {
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for &job in jobs {
            let key = (JobKey::of(job, mends_paths), FULL_BUDGET);
            if !self.results.contains_key(&key) && seen.insert(key) {
                pending.push(job);
            }
        }
        if pending.len() < 2 {
            return;
        }
        if pending.len() <= MAX_SORTED_JOBS {
            let mut sized: Vec<_> = pending.iter().map(|job| (script_bytes(job, files), *job)).collect();
            if sized.iter().map(|(bytes, _)| bytes).sum::<u64>() <= BYTES_FOR_ONE_THREAD {
                return;
            }
            // The largest first, so that no thread is left with one at the end.
            sized.sort_by_key(|(bytes, _)| Reverse(*bytes));
            pending = sized.into_iter().map(|(_, job)| job).collect();
        }
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let next = AtomicUsize::new(0);
        let work = || {
            let arena = Arena::default();
            let trees = Trees::new(&arena);
            let (mut cache, mut totals, mut results) = (self.files.clone(), Totals::default(), Vec::new());
            while !totals.exceed_share(threads)
                && arena.allocated_bytes() <= MAX_TREE_BYTES_PER_THREAD
                && let Some(job) = pending.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let is_for_findings = self.is_for_findings;
                let loader = Loader { files, cache: &mut cache, reads_text: true, mends_paths, is_for_findings };
                let analysed = Analysed::of(job, loader, &trees, FULL_BUDGET);
                totals.add(analysed.uncounted_steps, analysed.points);
                results.push(((JobKey::of(job, mends_paths), FULL_BUDGET), analysed));
            }
            (cache, results)
        };
        let mut other_shares: Vec<_> = (1..threads).map(|_| None).collect();
        let own_share = rayon::in_place_scope(|scope| {
            for share in &mut other_shares {
                scope.spawn(|_| *share = Some(work()));
            }
            work()
        });
        for (cache, results) in other_shares.into_iter().flatten().chain([own_share]) {
            self.files.extend(cache);
            self.results.extend(results);
        }
    }

    fn facts_of(
        &mut self,
        job: &Job,
        mends_paths: bool,
        files: &dyn Files,
        trees: &Trees,
        totals: &mut Totals,
    ) -> Arc<Facts> {
        let budget = if totals.exceed_share(1) { SMALL_BUDGET } else { FULL_BUDGET };
        let analysed = self.results.entry((JobKey::of(job, mends_paths), budget)).or_insert_with(|| {
            let is_for_findings = self.is_for_findings;
            let loader = Loader { files, cache: &mut self.files, reads_text: true, mends_paths, is_for_findings };
            Analysed::of(job, loader, trees, budget)
        });
        // Shared facts count for each hook, since the rules go through them for each.
        totals.add(std::mem::take(&mut analysed.uncounted_steps), analysed.points);
        analysed.facts.clone()
    }

    /// The scripts and modules whose text has been read.
    pub fn files_read(&self) -> Vec<Arc<File>> {
        self.files.files().filter(|file| file.text().is_some()).cloned().collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    pub path: PathBuf,
    pub exists: bool,
}

/// The scripts on the disk that its command names, found without reading them.
pub fn files_of(hook: &Hook, environment: &Environment) -> Vec<ScriptFile> {
    let Some(job) = Job::of(hook, environment) else { return Vec::new() };
    let mut found = Vec::new();
    for file in named_scripts(&job, &Disk) {
        let file = ScriptFile { path: file.path.clone(), exists: file.is_file() };
        if !found.contains(&file) {
            found.push(file);
        }
    }
    found
}

fn script_bytes(job: &Job, files: &dyn Files) -> u64 {
    let bytes = |file: Arc<File>| if let Presence::File { bytes, .. } = file.presence { bytes } else { 0 };
    named_scripts(job, files).map(bytes).sum()
}

fn named_scripts(job: &Job, files: &dyn Files) -> impl Iterator<Item = Arc<File>> {
    let cache = &mut FileCache::default();
    let loader = Loader { files, cache, reads_text: false, mends_paths: false, is_for_findings: false };
    let (facts, _) = interpreter::run(job, loader, &Trees::new(&Arena::default()), FULL_BUDGET);
    facts.launches.into_iter().filter_map(|launch| launch.file)
}
