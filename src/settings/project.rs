//! Which folder is the project, and which the repository.

use std::path::{Path, PathBuf};

use super::Environment;
use crate::platform::real_path;
use crate::text::{Text, read_bytes};

/// The nearest folder with `.claude/`, not past the git root and not the home; else the git root; else the nearest
/// plugin; else `start`.
pub fn find(start: &Path, home: &Path) -> PathBuf {
    let below_home = || start.ancestors().take_while(|folder| *folder != home);
    let found = below_home().find(|folder| folder.join(".claude").is_dir() || has_git(folder));
    found
        .or_else(|| below_home().find(|folder| folder.join(super::plugin::MANIFEST).is_file()))
        .unwrap_or(start)
        .to_owned()
}

fn has_git(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The nearest folder at or above `start` that has a `.git`.
pub fn checkout_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| has_git(folder))
}

/// The checkout's root; for a linked worktree, the main checkout's.
pub fn repository_root(start: &Path) -> Option<PathBuf> {
    let root = checkout_root(start)?;
    match common_git_dir(root) {
        None => Some(root.to_owned()),
        Some(common) => common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned),
    }
}

/// The git folder that a linked worktree shares, if the links between them go both ways.
fn common_git_dir(worktree: &Path) -> Option<PathBuf> {
    let follow = |folder: &Path, file: &str, prefix: &str| {
        let text = Text::read(&folder.join(file)).ok()?;
        real_path(&folder.join(text.as_str().strip_prefix(prefix)?.trim())).ok()
    };
    let own = follow(worktree, ".git", "gitdir:")?;
    (follow(&own, "gitdir", "")? == real_path(&worktree.join(".git")).ok()?).then(|| follow(&own, "commondir", ""))?
}

/// Whether the user has accepted Claude Code's trust dialog for the project.
pub fn is_trusted(environment: &Environment) -> bool {
    let is_moved = environment.config_dir != environment.home.join(".claude");
    let state_file = if is_moved { &environment.config_dir } else { &environment.home }.join(".claude.json");
    let key = repository_root(&environment.project).unwrap_or_else(|| environment.project.clone());
    let state = read_bytes(&state_file).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    state.is_some_and(|state| state["projects"][&*key.to_string_lossy()]["hasTrustDialogAccepted"] == true)
}
