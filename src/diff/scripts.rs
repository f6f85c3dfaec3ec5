//! How the scripts of some hooks differ from those of a commit.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::parallel;
use crate::script::{self, Batch, File, Presence};
use crate::settings::git::Revision;
use crate::settings::{Environment, Hook};
use crate::text::{Files, Text};

/// For each hook, a line for each file of it that has changed.
pub fn changes(hooks: &[&Hook], environment: &Environment, revision: &Revision) -> Vec<Vec<String>> {
    let reached = script::files_reached_from(hooks, environment);
    let files: FxHashMap<&Path, &File> = reached.iter().flatten().map(|file| (&*file.path, &**file)).collect();
    let files: Vec<&File> = files.into_values().collect();
    let changes =
        parallel::map(&files, Batch::threads_for(files.len()), |file| Some((&file.path, change(file, revision)?)));
    let changes: FxHashMap<_, _> = changes.into_iter().flatten().collect();
    let line = |file: &File| Some(format!("script {}: {}", changes.get(&file.path)?, environment.display(&file.path)));
    reached.iter().map(|files| files.iter().filter_map(|file| line(file)).collect()).collect()
}

fn change(file: &File, revision: &Revision) -> Option<&'static str> {
    let before = revision.read(&file.path).ok().filter(|_| revision.has(&file.path))?;
    let Ok(now) = Text::read(&file.path) else { return Some("deleted") };
    // Git may have changed the line ends on checkout.
    if !now.as_str().lines().eq(before.as_str().lines()) {
        return Some("changed");
    }
    let was_executable =
        matches!(revision.presence(&file.path), crate::text::Presence::File { is_executable: true, .. });
    let is_executable = matches!(file.presence, Presence::File { is_executable: true, .. });
    (was_executable && !is_executable).then_some("no longer executable")
}
