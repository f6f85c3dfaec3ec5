//! The script files of a hook, for commands other than `lint`.

use std::path::PathBuf;

use super::{Invocation, Roots, ScriptFile, Scripts, analyse, script_files};
use crate::settings::{Environment, Hook};
use crate::text::Overlay;

fn roots<'a>(hook: &'a Hook, environment: &'a Environment) -> Roots<'a> {
    Roots { project: &environment.project, plugin: hook.file.plugin_root(), home: &environment.home }
}

/// The scripts that its command names, found without reading them.
pub fn files_of(hook: &Hook, environment: &Environment) -> Vec<ScriptFile> {
    Invocation::of(&hook.handler)
        .map(|invocation| script_files(&invocation, roots(hook, environment)))
        .unwrap_or_default()
}

/// Those, and the files that they source, import or start.
pub fn files_reached_from(hook: &Hook, environment: &Environment) -> Vec<PathBuf> {
    let overlay = Overlay::default();
    let files = Scripts::new(&overlay);
    let facts = Invocation::of(&hook.handler)
        .map(|invocation| analyse(&invocation, hook.event, roots(hook, environment), &files));
    let launched =
        facts.into_iter().flat_map(|facts| facts.launches).filter_map(|launch| Some(launch.file?.path.clone()));
    let mut paths: Vec<PathBuf> = launched.chain(files.read_so_far().into_iter().map(|(path, _)| path)).collect();
    paths.sort();
    paths.dedup();
    paths
}
