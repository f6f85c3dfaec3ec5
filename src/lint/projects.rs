//! Finds the projects and plugins below a folder, honouring `.gitignore`.
//!
//! The `ignore` crate's own walker is not used: it reads a `.gitignore` that is a link to a device without end.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::git::{IgnoreRules, checkout_root};
use crate::settings::is_plugin;
use crate::text::Disk;

pub const MARKERS: [&str; 2] = [".claude", ".claude-plugin"];
/// From this many folders at one depth on, they are listed on all cores.
const MANY_FOLDERS: usize = 64;

pub fn below(top: &Path) -> Vec<PathBuf> {
    below_with_marker_files(top, &[])
}

/// As [`below`], but a folder that holds a file of one of these names is a project too.
pub fn below_with_marker_files(top: &Path, names: &[&str]) -> Vec<PathBuf> {
    walk(top, names).into_iter().filter(|folder| folder.is_project).map(|folder| folder.path).collect()
}

/// As [`below`], and the git checkouts that are no project.
pub fn and_checkouts_below(top: &Path) -> Vec<PathBuf> {
    walk(top, &[]).into_iter().map(|folder| folder.path).collect()
}

/// A project, a checkout or both.
struct Root {
    path: PathBuf,
    is_project: bool,
}

/// A folder that is still to be listed.
struct Pending {
    path: PathBuf,
    outer_rules: IgnoreRules,
}

struct Visit {
    root: Option<Root>,
    subfolders: Vec<Pending>,
}

fn walk(top: &Path, marker_files: &[&str]) -> Vec<Root> {
    let checkout = checkout_root(top).unwrap_or(top);
    let above: Vec<&Path> = top.ancestors().skip(1).take_while(|folder| folder.starts_with(checkout)).collect();
    let outer_rules = above.into_iter().rev().fold(IgnoreRules::default(), |rules, folder| rules.entering(folder));
    let mut roots = Vec::new();
    let mut level = vec![Pending { path: top.to_owned(), outer_rules }];
    while !level.is_empty() {
        let visits: Vec<Visit> = if level.len() < MANY_FOLDERS {
            level.drain(..).map(|folder| visit(folder, marker_files)).collect()
        } else {
            level.par_drain(..).map(|folder| visit(folder, marker_files)).collect()
        };
        for visit in visits {
            roots.extend(visit.root);
            level.extend(visit.subfolders);
        }
    }
    roots
}

fn visit(Pending { path: folder, outer_rules }: Pending, marker_files: &[&str]) -> Visit {
    let rules = outer_rules.entering(&folder);
    let (mut is_checkout, mut has_marker, mut has_marker_file) = (false, false, false);
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        let name = entry.file_name();
        if name == ".git" {
            is_checkout = true;
        } else if MARKERS.iter().any(|marker| name == *marker) {
            has_marker |= !rules.ignores(&entry.path(), true);
        } else if marker_files.iter().any(|marker| name == *marker) {
            has_marker_file = true;
        } else if kind.is_dir() && name != "node_modules" && !rules.ignores(&entry.path(), true) {
            subfolders.push(Pending { path: entry.path(), outer_rules: rules.clone() });
        }
    }
    // At the top of a checkout, `.claude` counts even if it is ignored: its files are often tracked anyway.
    let is_marked = (has_marker || is_checkout) && MARKERS.iter().any(|marker| folder.join(marker).is_dir());
    let has_hooks = subfolders.iter().any(|subfolder| subfolder.path.ends_with("hooks"));
    let is_project = is_marked || has_marker_file || has_hooks && is_plugin(&Disk, &folder);
    Visit { root: (is_project || is_checkout).then_some(Root { path: folder, is_project }), subfolders }
}
