//! The script files of a hook, for commands other than `lint`.

use std::path::PathBuf;
use std::sync::Arc;

use super::analyser::Analyser;
use super::job::Job;
use super::{Batch, Facts, File, Known, Scripts};
use crate::arena::Arena;
use crate::parallel;
use crate::settings::{Environment, Hook};
use crate::text::Overlay;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    pub path: PathBuf,
    pub exists: bool,
}

/// The scripts that its command names, found without reading them.
pub fn files_of(hook: &Hook, environment: &Environment) -> Vec<ScriptFile> {
    let (overlay, known, for_keeps) = (Overlay::default(), Known::default(), Arena::default());
    let mut analyser = Analyser::new(Scripts { overlay: &overlay, known: &known }, &for_keeps);
    analyser.follows_files = false;
    let launches = Job::of(hook, environment).into_iter().flat_map(|job| analyser.analyse(&job).launches);
    let mut found = Vec::new();
    for file in launches.filter_map(|launch| launch.file) {
        let file = ScriptFile { path: file.path.clone(), exists: file.is_file() };
        if !found.contains(&file) {
            found.push(file);
        }
    }
    found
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

/// What each hook does, in order. Only command hooks have facts.
pub fn analyse(hooks: &[&Hook], environment: &Environment, _files: &dyn crate::text::Files) -> Vec<Option<Arc<Facts>>> {
    let (overlay, batch) = (Overlay::default(), Batch::new(hooks, environment));
    let files = Scripts { overlay: &overlay, known: &Known::default() };
    batch.facts(files).map(|facts| facts.cloned()).collect()
}
