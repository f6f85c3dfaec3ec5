//! Reading each script file once.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::File;
use crate::text::Files;

#[derive(Clone, Debug, Default)]
pub struct FileCache {
    /// Each file under its own path, and under every other spelling that it was asked for by.
    by_spelling: FxHashMap<OsString, Arc<File>>,
}

impl FileCache {
    /// Each file once.
    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.by_spelling.iter().filter(|(spelling, file)| *spelling == file.path.as_os_str()).map(|(_, file)| file)
    }

    pub fn extend(&mut self, other: Self) {
        self.by_spelling.extend(other.by_spelling);
    }
}

/// Where an analysis gets its files from.
pub struct Loader<'a> {
    pub files: &'a dyn Files,
    pub cache: &'a mut FileCache,
    /// False when only the names of the scripts are wanted.
    pub reads_text: bool,
    /// Whether quotes and variables that are left in a script's path are dealt with as a shell would have.
    pub mends_paths: bool,
    /// Whether code is left out in which `lint` could report nothing, such as bundles and scripts behind a guessed
    /// interpreter.
    pub is_for_findings: bool,
}

impl Loader<'_> {
    pub fn load(&mut self, path: &Path) -> Arc<File> {
        if let Some(file) = self.cache.by_spelling.get(path.as_os_str()) {
            return file.clone();
        }
        let (files, open) = (self.files, if self.reads_text { File::read } else { File::unread });
        let normal = self.normalise(path).into_os_string();
        let known = &mut self.cache.by_spelling;
        let file = known.entry(normal).or_insert_with_key(|normal| Arc::new(open(normal.into(), files))).clone();
        known.insert(path.into(), file.clone());
        file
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
