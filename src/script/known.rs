//! The files met so far, and what has been found out from them. Analyses that share them may run in parallel.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::job::Job;
use super::{Facts, File};
use crate::parallel::lock;
use crate::text::Overlay;

#[derive(Debug, Default)]
pub struct Known {
    files: Mutex<FxHashMap<OsString, Arc<File>>>,
    /// By job, written out. Only kept where the same will be asked again.
    facts: Option<Mutex<FxHashMap<String, Arc<Facts>>>>,
}

impl Known {
    pub fn with_facts() -> Self {
        Self { facts: Some(Mutex::default()), ..Self::default() }
    }

    /// Whether `overlay` has a change to one of the files.
    pub fn is_touched_by(&self, overlay: &Overlay) -> bool {
        let files = lock(&self.files);
        overlay.texts.keys().chain(&overlay.made_executable).any(|path| files.contains_key(normalise(path).as_os_str()))
    }

    /// Those whose text has been read.
    pub fn files_read(&self) -> Vec<Arc<File>> {
        lock(&self.files).values().filter(|file| file.has_been_read()).cloned().collect()
    }
}

/// Where an analysis gets its files from.
#[derive(Clone, Copy, Debug)]
pub struct Scripts<'a> {
    pub overlay: &'a Overlay,
    pub known: &'a Known,
}

impl Scripts<'_> {
    pub(super) fn get(self, path: &Path) -> Arc<File> {
        let path = normalise(path).into_os_string();
        get_or_make(&self.known.files, path, |path| File::at(path.into(), self.overlay))
    }

    pub(super) fn facts(self, job: &Job, analyse: impl FnOnce() -> Facts) -> Arc<Facts> {
        let Some(facts) = &self.known.facts else { return Arc::new(analyse()) };
        get_or_make(facts, format!("{:?}", job.key()), |_| analyse())
    }
}

/// Other threads need not wait while a value is made.
fn get_or_make<Key: std::hash::Hash + Eq, T>(
    map: &Mutex<FxHashMap<Key, Arc<T>>>,
    key: Key,
    make: impl FnOnce(&Key) -> T,
) -> Arc<T> {
    let found = lock(map).get(&key).cloned();
    found.unwrap_or_else(|| {
        let value = Arc::new(make(&key));
        lock(map).entry(key).or_insert(value).clone()
    })
}

/// Drops `.`, and each `..` that does not follow a symbolic link, so that a file has one name.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        if component == Component::ParentDir && normal.file_name().is_some() && !normal.is_symlink() {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}
