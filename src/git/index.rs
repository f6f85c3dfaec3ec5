//! Git's index: the files that the next commit will hold.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::index::entry::{Flags, Mode, Stat, stat};
use gix::index::{Entry, File};

use super::Repository;
use crate::text::{MAX_FILE_BYTES, Text};

impl Repository {
    fn index(&self) -> Option<&File> {
        let read = || {
            let git = self.git();
            let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
            File::at(git.index_path(), git.object_hash(), true, options).ok()
        };
        self.index.get_or_init(read).as_ref()
    }

    pub(super) fn index_entry(&self, path: &Path) -> Option<&Entry> {
        self.index()?.entry_by_path(self.name_of(path)?.as_ref())
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        self.index_entry(path).is_some()
    }

    pub fn tracked_files(&self) -> Vec<PathBuf> {
        let Some(index) = self.index() else { return Vec::new() };
        index.entries().iter().map(|entry| self.root.join(entry.path(index).to_string())).collect()
    }

    /// `None` if the file is not tracked; else whether a clone gets it executable.
    pub fn is_executable_in_index(&self, path: &Path) -> Option<bool> {
        Some(self.index_entry(path)?.mode != Mode::FILE)
    }

    /// A tracked file as git stores it, so with the line ends that a clone starts from.
    pub fn staged_text(&self, path: &Path) -> Option<Text> {
        let entry = self.index_entry(path).filter(|entry| matches!(entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE))?;
        self.blob_size(entry.id).ok().filter(|size| *size <= MAX_FILE_BYTES)?;
        self.blob(entry.id).ok().map(Text::decode)
    }

    /// Marks a file executable in the index, as `git add --chmod=+x` does. A tracked file keeps its staged text.
    pub fn stage_as_executable(&self, path: &Path) -> Result<()> {
        let name = self.name_of(path).context("the file is outside the repository")?.to_string();
        let id = match self.index_entry(path) {
            Some(entry) => entry.id.to_string(),
            None => self.run_git(&["hash-object", "-w", "--no-filters", "--", &name])?.context("git failed")?,
        };
        self.run_git_on_index(&["update-index", "--add", "--cacheinfo", &format!("100755,{id},{name}")])
    }

    /// Takes a file out of the index, and leaves it on the disk.
    pub fn unstage(&self, path: &Path) -> Result<()> {
        let name = self.name_of(path).context("the file is outside the repository")?.to_string();
        self.run_git_on_index(&["update-index", "--force-remove", "--", &name])
    }

    /// Whether the file's size and times are still those that git noted when it last read or wrote it.
    pub(super) fn is_untouched(&self, path: &Path, entry: &Entry) -> bool {
        let metadata = gix::index::fs::Metadata::from_path_no_follow(path).ok();
        let options = stat::Options { use_nsec: entry.stat.mtime.nsecs != 0, trust_ctime: false, ..Default::default() };
        metadata.and_then(|metadata| Stat::from_fs(&metadata).ok()).is_some_and(|now| entry.stat.matches(&now, options))
    }

    /// Whether a sparse checkout leaves out this file, or something in this folder.
    pub(super) fn is_left_out(&self, path: &Path) -> bool {
        let (Some(index), Some(name)) = (self.index(), self.name_of(path)) else { return false };
        let is_skipped = |entry: &Entry| entry.flags.contains(Flags::SKIP_WORKTREE);
        let as_folder = |path: &Path| self.name_of(path).map(|name| format!("{name}/"));
        let below = as_folder(path).and_then(|folder| index.prefixed_entries(folder.as_str().into()));
        // A sparse index has one entry, ending in a slash, for a whole folder.
        let mut above = path.ancestors().filter_map(as_folder);
        index.entry_by_path(name.as_ref()).is_some_and(is_skipped)
            || below.is_some_and(|entries| entries.iter().any(is_skipped))
            || index.is_sparse() && above.any(|folder| index.entry_by_path(folder.as_str().into()).is_some())
    }
}
