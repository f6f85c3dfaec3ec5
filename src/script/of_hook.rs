//! Analysing the hooks of a configuration.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::handler::{Analyser, Job, script_files};
use super::{Facts, Invocation, Roots, ScriptFile, Scripts};
use crate::arena::Arena;
use crate::parallel;
use crate::settings::{Environment, Hook};

fn job_of<'a>(hook: &'a Hook, environment: &'a Environment) -> Option<Job<'a>> {
    let roots = Roots { project: &environment.project, plugin: hook.file.plugin_root(), home: &environment.home };
    Some(Job { invocation: Invocation::of(&hook.handler)?, event: hook.event, roots })
}

/// The facts about each hook that is a command hook. Those that run the same on the same event share them.
pub fn analyse<'a>(hooks: &[&'a Hook], environment: &'a Environment, files: &Scripts) -> Vec<Option<Arc<Facts>>> {
    let (mut jobs, mut known) = (Vec::new(), FxHashMap::with_capacity_and_hasher(hooks.len(), Default::default()));
    let mut index_of = |job: Job<'a>| {
        let key = (job.invocation.clone(), job.event.map(|event| event.name), job.roots.plugin);
        *known.entry(key).or_insert_with(|| {
            jobs.push(job);
            jobs.len() - 1
        })
    };
    let indexes: Vec<_> = hooks.iter().map(|hook| job_of(hook, environment).map(&mut index_of)).collect();
    let facts = parallel::share(&jobs, parallel::is_worth_it(jobs.len()), |queue| {
        let for_keeps = Arena::default();
        let mut analyser = Analyser::new(files, &for_keeps);
        queue.serve(|job| Arc::new(analyser.analyse(job)));
    });
    indexes.into_iter().map(|index| Some(facts[index?].clone())).collect()
}

/// The scripts that its command names, found without reading them.
pub fn files_of(hook: &Hook, environment: &Environment) -> Vec<ScriptFile> {
    job_of(hook, environment).map(|job| script_files(&job)).unwrap_or_default()
}

/// Those, and the files that they source, import or start.
pub fn files_reached_from(hook: &Hook, environment: &Environment) -> Vec<PathBuf> {
    let overlay = crate::text::Overlay::default();
    let files = Scripts::new(&overlay);
    let facts = analyse(&[hook], environment, &files);
    let launched = facts
        .iter()
        .flatten()
        .flat_map(|facts| &facts.launches)
        .filter_map(|launch| Some(launch.file.as_ref()?.path.clone()));
    let mut paths: Vec<PathBuf> = launched.chain(files.read_so_far().into_iter().map(|(path, _)| path)).collect();
    paths.sort();
    paths.dedup();
    paths
}
