//! Reading each script file once.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::File;
use crate::text::Files;

pub type FileCache = FxHashMap<PathBuf, Arc<File>>;

/// Where an analysis gets its files from.
pub struct Loader<'a> {
    pub files: &'a dyn Files,
    pub cache: &'a mut FileCache,
    /// False when only the names of the scripts are wanted.
    pub reads_text: bool,
    /// Whether quotes and variables that are left in a script's path are dealt with as a shell would have.
    pub mends_paths: bool,
    /// Whether code is left out in which `lint` could report nothing: bundles, and scripts behind a guessed interpreter.
    pub is_for_findings: bool,
}

impl Loader<'_> {
    pub fn load(&mut self, path: &Path) -> Arc<File> {
        let (files, open) = (self.files, if self.reads_text { File::read } else { File::unread });
        let path = self.normalise(path);
        self.cache.entry(path).or_insert_with_key(|path| Arc::new(open(path.clone(), files))).clone()
    }

    /// Drops `.`, and each `..` that does not follow a symbolic link, so that a file has one name.
    fn normalise(&self, path: &Path) -> PathBuf {
        let mut normal = PathBuf::with_capacity(path.as_os_str().len());
        for component in path.components() {
            if component == Component::ParentDir && normal.file_name().is_some() && !self.files.is_link(&normal) {
                normal.pop();
            } else {
                normal.push(component);
            }
        }
        normal
    }
}
