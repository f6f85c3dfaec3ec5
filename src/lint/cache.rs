//! What the rules have read and worked out during one run.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::git::{Repository, checkout_root};
use crate::script;

#[derive(Default)]
pub struct Cache {
    pub(super) scripts: RefCell<script::Cache>,
    /// Holds the trees of `Context::shell_tree`.
    pub(super) arena: Arena,
    /// By folder.
    repositories: RefCell<FxHashMap<OsString, Option<Arc<Repository>>>>,
}

impl Cache {
    /// The git checkout that `folder` lies in.
    pub(super) fn repository(&self, folder: &Path) -> Option<Arc<Repository>> {
        let mut known = self.repositories.borrow_mut();
        if let Some(repository) = known.get(folder.as_os_str()) {
            return repository.clone();
        }
        let root = checkout_root(folder);
        let open = |root: &Path| {
            known.entry(root.into()).or_insert_with(|| Repository::containing(root).map(Arc::new)).clone()
        };
        let repository = root.and_then(open);
        known.insert(folder.into(), repository.clone());
        repository
    }
}
