//! What has changed in a repository's hooks between two states, in a reviewer's words.
//!
//! Both states are loaded, analysed and audited in the same way, each through its own view of the files. A hook is
//! called weakened only if it is a guard and blocks less.

mod changes;
mod checks;
mod fields;
mod guard;
mod hooks;
mod lines;
mod patterns;
pub mod report;
mod scripts;
mod settings;
mod side;
mod submodules;

use anyhow::{Context, Result};

pub use changes::{ChangeKind, Changes, HookChange, Line, ScriptChange, SettingChange};
use side::{Side, View};

use crate::git::{Repository, Revision, WorkTree};
use crate::settings::{Environment, Request, Scope, Source};

/// `names` is `REF`, `A..B` or `A...B`. Without it, the work tree is compared with HEAD.
pub fn changes(environment: &Environment, names: Option<&str>) -> Result<Changes> {
    let repository = Repository::open(&environment.project)?.context("the project is not in a git repository")?;
    let comparison = repository.comparison(names)?;
    let [old_commit, new_commit] = [comparison.old, comparison.new].map(|it| it.map(Revision::with_ignored_files));
    let work_tree = WorkTree::new(&repository, old_commit.as_ref())?;

    let mut request = Request::repository();
    // Personal settings are no part of what is reviewed, unless they have been committed.
    let local = Scope::Local.path(environment);
    let is_committed = old_commit.iter().chain(&new_commit).any(|commit| commit.has(&local));
    let is_local_shared = is_committed || new_commit.is_none() && repository.is_tracked(&local);
    request.sources.retain(|source| is_local_shared || *source != Source::Local);

    let old = Side::load(old_commit.as_ref().map_or(View::Nothing, View::Commit), environment, &request)?;
    let new = Side::load(new_commit.as_ref().map_or(View::WorkTree(&work_tree), View::Commit), environment, &request)?;
    let mut changes =
        Changes { hooks: hooks::changes(&old, &new, &repository), settings: settings::changes(&old, &new) };
    changes.settings.extend(checks::changes(&old, &new));
    changes.settings.extend(submodules::changes(&old, &new));
    repository.check()?;
    Ok(changes)
}
