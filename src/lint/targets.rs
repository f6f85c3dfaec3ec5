//! From paths to the projects that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Target;
use super::projects::{self, MARKERS};
use super::target::{is_script, real_or_same};
use crate::git::checkout_root;
use crate::settings::{Environment, Request, Source, is_plugin};
use crate::text::{Disk, Files, absolute};

/// What is asked of one project.
enum Asked {
    Everything,
    Only(Vec<PathBuf>),
}

/// For the paths given to `lint`. Without any, the one target is what `request` asks for in the current project.
pub fn targets(
    environment: &Environment,
    request: Request,
    paths: &[PathBuf],
    is_recursive: bool,
) -> Result<Vec<Target>> {
    if let Some(folder) = request.plugin_dirs.iter().find(|folder| !folder.is_dir()) {
        bail!("--plugin-dir {} is no folder", environment.display(folder));
    }
    if paths.is_empty() && !is_recursive {
        return Ok(vec![Target { environment: environment.clone(), request, only: Vec::new() }]);
    }
    let mut projects: BTreeMap<PathBuf, Asked> = BTreeMap::new();
    for given in if paths.is_empty() { std::slice::from_ref(&environment.cwd) } else { paths } {
        let path = absolute(&environment.cwd, given);
        let metadata = path.metadata().with_context(|| format!("cannot read {}", given.display()))?;
        let is_marker = MARKERS.iter().any(|marker| path.ends_with(marker));
        let root = owning_project(&path, environment);
        if is_recursive && metadata.is_dir() && !is_marker {
            projects.extend(projects::below(&path).into_iter().map(|root| (root, Asked::Everything)));
        } else if root == path || is_marker {
            projects.insert(root, Asked::Everything);
        } else {
            let mut roots = vec![root];
            // A script may be run from further out, and from the current project.
            if is_script(&path) {
                roots = projects_around(&path, environment, &Disk);
                roots.push(environment.project.clone());
            }
            for root in roots {
                if let Asked::Only(only) = projects.entry(root).or_insert(Asked::Only(Vec::new())) {
                    only.push(path.clone());
                }
            }
        }
    }
    Ok(projects.into_iter().map(|(root, asked)| target(&root, asked, environment)).collect())
}

fn target(root: &Path, asked: Asked, environment: &Environment) -> Target {
    let only = match asked {
        Asked::Everything => Vec::new(),
        Asked::Only(paths) => paths,
    };
    let config_dir = real_or_same(&environment.config_dir, &Disk);
    let is_personal = |path: &Path| real_or_same(path, &Disk).starts_with(&config_dir);
    let may_be_run_by_user = |path: &Path| root == environment.project && is_script(path);
    let mut request = Request::repository();
    if is_personal(&root.join(".claude")) || only.iter().any(|path| is_personal(path) || may_be_run_by_user(path)) {
        request.sources.push(Source::User);
    }
    Target { environment: Environment { cwd: root.to_owned(), ..environment.in_project(root) }, request, only }
}

/// The targets whose hooks a file may be part of: the session's own, and each project or plugin that holds the file.
pub fn targets_around(path: &Path, environment: &Environment, files: &dyn Files) -> Vec<Target> {
    let mut session = Target::of_session(environment);
    if path.starts_with(&environment.managed_dir) {
        session.request.sources.push(Source::Managed);
    }
    let mut targets = vec![session];
    for root in projects_around(path, environment, files) {
        let root = real_or_same(&root, files);
        // The session has the user's hooks already.
        if root != environment.project && root != environment.home {
            targets.push(target(&root, Asked::Everything, environment));
        }
    }
    targets
}

/// The nearest project or plugin at or above `path`; else its checkout; else its folder.
fn owning_project(path: &Path, environment: &Environment) -> PathBuf {
    let folder = folder_of(path, &Disk);
    let nearest = projects_around(path, environment, &Disk).into_iter().next();
    nearest.unwrap_or_else(|| checkout_root(folder).unwrap_or(folder).to_owned())
}

/// The projects and plugins at or above `path`, within its checkout, the nearest first.
fn projects_around(path: &Path, environment: &Environment, files: &dyn Files) -> Vec<PathBuf> {
    let folder = folder_of(path, files);
    let top = checkout_root(folder);
    let mut found = Vec::new();
    for candidate in folder.ancestors().take_while(|candidate| top.is_none_or(|top| candidate.starts_with(top))) {
        // The home's `.claude` is the user's, and owns only what is in it.
        let owns =
            |marker: PathBuf| files.is_folder(&marker) && (candidate != environment.home || path.starts_with(marker));
        if MARKERS.iter().any(|marker| owns(candidate.join(marker))) || is_plugin(files, candidate) {
            found.push(candidate.to_owned());
        }
    }
    found
}

fn folder_of<'a>(path: &'a Path, files: &dyn Files) -> &'a Path {
    if files.is_folder(path) { path } else { path.parent().unwrap_or(path) }
}
