//! Keeps personal files out of git through `.git/info/exclude`, which changes nothing that the team shares.

use std::path::Path;

use anyhow::Result;

use super::{Change, line_file, walk};
use crate::git::Repository;
use crate::text::Text;

/// Every rule that hookctl writes starts so, and covers each package of a repository.
const RULE_START: &str = "**/.claude/";

/// `path` is a file directly in a `.claude` folder.
pub fn keep_out_of_git(change: &mut Change, path: &Path) -> Result<()> {
    let Some(repository) = Repository::containing(path).filter(|repository| !repository.is_ignored(path)) else {
        return Ok(());
    };
    let rule = format!("{RULE_START}{}", path.file_name().unwrap_or_default().display());
    line_file::add_line(change, &repository.private_ignore_file(), &rule)
}

pub fn is_exclude_file(path: &Path) -> bool {
    path.ends_with("info/exclude")
}

/// Whether hookctl's rules in `exclude` hide a file besides those that are `going`. True if that cannot be known.
pub fn hides_other_files(exclude: &Path, going: &[&Path]) -> bool {
    const MAX_ENTRIES: usize = 20_000;
    let Some(git_folder) = exclude.ancestors().nth(2).filter(|folder| folder.ends_with(".git")) else { return true };
    // Linked worktrees share the file.
    if git_folder.join("worktrees").exists() {
        return true;
    }
    let rules = Text::read(exclude).unwrap_or_default();
    let names: Vec<&str> = rules.as_str().lines().filter_map(|rule| rule.strip_prefix(RULE_START)).collect();
    let is_hidden = |file: &Path| names.iter().any(|name| file.ends_with(Path::new(".claude").join(name)));
    let checkout = git_folder.parent().unwrap_or(git_folder);
    let found = walk::files_in(checkout, &[".git", "node_modules", "target", ".venv"], MAX_ENTRIES);
    found.is_none_or(|files| files.iter().any(|file| is_hidden(file) && !going.contains(&file.as_path())))
}
