//! What the rules have read and worked out, which the next round of fixes can use again.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::parallel::lock;
use crate::script::Known;
use crate::settings::git::Repository;
use crate::settings::project;

#[derive(Default)]
pub struct Memory {
    pub(super) scripts: Known,
    /// By folder.
    repositories: Mutex<FxHashMap<OsString, Option<Arc<Repository>>>>,
}

impl Memory {
    /// The git checkout that `folder` lies in.
    pub(super) fn repository(&self, folder: &Path) -> Option<Arc<Repository>> {
        let mut known = lock(&self.repositories);
        if let Some(repository) = known.get(folder.as_os_str()) {
            return repository.clone();
        }
        let root = project::checkout_root(folder);
        let open = |root: &Path| {
            known.entry(root.into()).or_insert_with(|| Repository::containing(root).map(Arc::new)).clone()
        };
        let repository = root.and_then(open);
        known.insert(folder.into(), repository.clone());
        repository
    }
}
