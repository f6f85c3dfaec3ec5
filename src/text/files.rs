//! Where files come from: the disk, the disk with unsaved changes, or a commit.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Text;

pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Text>;

    /// What a folder holds, sorted, each with whether it is a folder. Empty if there is no such folder.
    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)>;
}

/// The disk, with changes that are not written yet. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub texts: FxHashMap<PathBuf, Text>,
    pub made_executable: FxHashSet<PathBuf>,
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.texts.get(path).cloned().map_or_else(|| Text::read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| {
            let path = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir());
            (path, is_folder)
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        entries
    }
}
