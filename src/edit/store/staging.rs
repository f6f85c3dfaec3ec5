//! With `core.fileMode=false`, as on Windows, `git add` records every new file as not executable. There a shared
//! script is put in git's index as executable, and later `git add`s keep that.

use std::path::Path;

use anyhow::Result;

use super::atomic_write::AtomicWrite;
use crate::edit::Access;
use crate::git::Repository;

/// Call it once the file has been written.
pub fn update_index(write: &AtomicWrite) -> Result<()> {
    let path = &write.target;
    if write.change.after.is_none() {
        return holder_of_uncommitted_script(path).map_or(Ok(()), |repository| repository.unstage(path));
    }
    if write.change.access == Access::ExecutableInGit
        && let Some(repository) = Repository::containing(path)
    {
        repository.stage_as_executable(path)?;
    }
    Ok(())
}

/// The repository in which `path` has been staged in this way and not yet committed.
pub fn holder_of_uncommitted_script(path: &Path) -> Option<Repository> {
    let repository = Repository::containing(path).filter(|repository| !repository.tracks_file_modes())?;
    let is_staged = repository.is_executable_in_index(path) == Some(true);
    let is_committed = repository.last_commit().ok()?.is_some_and(|commit| commit.has(path));
    (is_staged && !is_committed).then_some(repository)
}
