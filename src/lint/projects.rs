//! Finds the projects and plugins below a folder, honouring `.gitignore`.
//!
//! The `ignore` crate's own walker is not used: it reads a `.gitignore` that is a link to a device without end.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::parallel;
use crate::settings::{is_plugin, project};
use crate::text::{Overlay, Text};

pub const MARKERS: [&str; 2] = [".claude", ".claude-plugin"];
/// Starting a thread takes as long as listing several folders.
const FOLDERS_PER_THREAD: usize = 16;

pub fn below(top: &Path) -> Vec<PathBuf> {
    let checkout = project::checkout_root(top).unwrap_or(top);
    let above: Vec<&Path> = top.ancestors().skip(1).take_while(|folder| folder.starts_with(checkout)).collect();
    let rules = above.into_iter().rev().fold(Rules::default(), |rules, folder| rules.entering(folder));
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
fn visit(folder: &Path, outer_rules: &Rules) -> (Option<PathBuf>, Vec<(PathBuf, Rules)>) {
    let rules = outer_rules.entering(folder);
    let (mut may_be_project, mut inner) = (false, Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Some(kind) = entry.file_type().ok().filter(|kind| !kind.is_file()) else { continue };
        let (name, path) = (entry.file_name(), entry.path());
        // At the top of a checkout, `.claude` counts even if it is ignored: its files are often tracked anyway.
        if name == ".git" || MARKERS.iter().any(|marker| name == *marker) {
            may_be_project |= name == ".git" || !rules.ignores(&path);
        } else if kind.is_dir() && name != "node_modules" && !rules.ignores(&path) {
            inner.push((path, rules.clone()));
        }
    }
    let is_project = may_be_project && MARKERS.iter().any(|marker| folder.join(marker).is_dir());
    let has_hooks = inner.iter().any(|(path, _)| path.ends_with("hooks"));
    ((is_project || has_hooks && is_plugin(&Overlay::default(), folder)).then(|| folder.to_owned()), inner)
}

/// The ignore files that apply in a folder, the strongest last.
#[derive(Clone, Default)]
struct Rules(Vec<Arc<Gitignore>>);

impl Rules {
    fn entering(&self, folder: &Path) -> Self {
        let read = |name: &str| {
            let text = Text::read(&folder.join(name)).ok()?;
            let mut builder = GitignoreBuilder::new(folder);
            // Git too passes over a line that is no pattern.
            text.as_str().lines().for_each(|line| drop(builder.add_line(None, line)));
            builder.build().ok().map(Arc::new)
        };
        Self(self.0.iter().cloned().chain([".git/info/exclude", ".gitignore"].into_iter().filter_map(read)).collect())
    }

    fn ignores(&self, folder: &Path) -> bool {
        let mut verdicts = self.0.iter().rev().map(|rules| rules.matched(folder, true));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
