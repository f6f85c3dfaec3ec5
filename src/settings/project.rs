//! Which folder is the project, and which the repository.

use std::path::{Path, PathBuf};

use super::Environment;
use super::plugin::MANIFEST;
use crate::text::{Files, with_slashes};

/// The nearest folder with `.claude/`, not past the git root and not the home; else the git root; else the nearest
/// plugin; else `start`.
pub fn find(files: &dyn Files, start: &Path, home: &Path) -> PathBuf {
    let below_home = || start.ancestors().take_while(|folder| *folder != home);
    let found = below_home().find(|folder| files.is_folder(&folder.join(".claude")) || has_git(files, folder));
    found.or_else(|| below_home().find(|folder| files.is_file(&folder.join(MANIFEST)))).unwrap_or(start).to_owned()
}

fn has_git(files: &dyn Files, folder: &Path) -> bool {
    files.exists(&folder.join(".git"))
}

/// The nearest folder at or above `start` that has a `.git`.
pub(super) fn top_of_checkout<'a>(files: &dyn Files, start: &'a Path) -> Option<&'a Path> {
    start.ancestors().find(|folder| has_git(files, folder))
}

/// The checkout's root; for a linked worktree, the main checkout's.
pub fn repository_root(files: &dyn Files, start: &Path) -> Option<PathBuf> {
    let root = top_of_checkout(files, start)?;
    match common_git_dir(files, root) {
        None => Some(root.to_owned()),
        Some(common) => common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned),
    }
}

/// The git folder that a linked worktree shares, if the links between them go both ways.
fn common_git_dir(files: &dyn Files, worktree: &Path) -> Option<PathBuf> {
    let follow = |folder: &Path, file: &str, prefix: &str| {
        let text = files.read(&folder.join(file)).ok()?;
        files.real_path(&folder.join(text.as_str().strip_prefix(prefix)?.trim())).ok()
    };
    let own = follow(worktree, ".git", "gitdir:")?;
    if follow(&own, "gitdir", "")? != files.real_path(&worktree.join(".git")).ok()? {
        return None;
    }
    follow(&own, "commondir", "")
}

/// Whether the user has accepted Claude Code's trust dialog for the project.
pub fn is_trusted(files: &dyn Files, environment: &Environment) -> bool {
    let is_moved = environment.config_dir != environment.home.join(".claude");
    let state_file = if is_moved { &environment.config_dir } else { &environment.home }.join(".claude.json");
    let folder = repository_root(files, &environment.project).unwrap_or_else(|| environment.project.clone());
    let Ok(text) = files.read(&state_file) else { return false };
    let state: serde_json::Value = serde_json::from_str(text.as_str()).unwrap_or_default();
    // On Windows too, the key has forward slashes.
    state["projects"][with_slashes(&folder)]["hasTrustDialogAccepted"] == true
}
