//! Finds the projects and plugins below a folder, honouring `.gitignore`.
//!
//! The `ignore` crate's own walker is not used: it reads a `.gitignore` that is a link to a device without end.

use std::fs;
use std::path::{Path, PathBuf};

use crate::parallel;
use crate::settings::{IgnoreRules, is_plugin, project};
use crate::text::Overlay;

pub const MARKERS: [&str; 2] = [".claude", ".claude-plugin"];
/// Starting a thread takes as long as listing several folders.
const FOLDERS_PER_THREAD: usize = 16;

pub fn below(top: &Path) -> Vec<PathBuf> {
    let checkout = project::checkout_root(top).unwrap_or(top);
    let above: Vec<&Path> = top.ancestors().skip(1).take_while(|folder| folder.starts_with(checkout)).collect();
    let rules = above.into_iter().rev().fold(IgnoreRules::default(), |rules, folder| rules.entering(folder));
    let (mut found, mut level) = (Vec::new(), vec![(top.to_owned(), rules)]);
    while !level.is_empty() {
        let (projects, folders): (Vec<_>, Vec<_>) =
            parallel::map(&level, level.len() / FOLDERS_PER_THREAD, |(path, rules)| visit(path, rules))
                .into_iter()
                .unzip();
        found.extend(projects.into_iter().flatten());
        level = folders.into_iter().flatten().collect();
    }
    found
}

/// The folder if it is a project, and the folders to visit in it.
fn visit(folder: &Path, outer_rules: &IgnoreRules) -> (Option<PathBuf>, Vec<(PathBuf, IgnoreRules)>) {
    let rules = outer_rules.clone().entering(folder);
    let (mut may_be_project, mut inner) = (false, Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Some(kind) = entry.file_type().ok().filter(|kind| !kind.is_file()) else { continue };
        let (name, path) = (entry.file_name(), entry.path());
        // At the top of a checkout, `.claude` counts even if it is ignored: its files are often tracked anyway.
        if name == ".git" || MARKERS.iter().any(|marker| name == *marker) {
            may_be_project |= name == ".git" || !rules.name(&path, true);
        } else if kind.is_dir() && name != "node_modules" && !rules.name(&path, true) {
            inner.push((path, rules.clone()));
        }
    }
    let is_project = may_be_project && MARKERS.iter().any(|marker| folder.join(marker).is_dir());
    let has_hooks = inner.iter().any(|(path, _)| path.ends_with("hooks"));
    ((is_project || has_hooks && is_plugin(&Overlay::default(), folder)).then(|| folder.to_owned()), inner)
}
