//! What rules can look at.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use crate::claude::{Event, Matcher, Version};
use crate::settings::git::Repository;
use crate::settings::{Config, Fault, Hook, HookFile, project};
use crate::text::{Overlay, Text};

pub struct Context<'a> {
    pub config: &'a Config,
    /// Scripts must be read through this: while fixing, it holds the edits that are not written yet.
    pub overlay: &'a Overlay,
    /// The oldest Claude Code that the team runs, if it has said.
    pub oldest_version: Option<Version>,
    /// `--base`
    pub base: Option<&'a str>,
    pub(super) analysis: OnceCell<Analysis<'a>>,
    /// By folder.
    repositories: RefCell<FxHashMap<OsString, Option<Rc<Repository>>>>,
    matchers: OnceCell<FxHashMap<(&'static str, &'a str), Matcher>>,
}

impl<'a> Context<'a> {
    pub fn new(
        config: &'a Config,
        overlay: &'a Overlay,
        oldest_version: Option<Version>,
        base: Option<&'a str>,
    ) -> Self {
        Self {
            config,
            overlay,
            oldest_version,
            base,
            analysis: OnceCell::new(),
            repositories: RefCell::default(),
            matchers: OnceCell::new(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &'a HookFile> + use<'a> {
        self.config.files.iter().map(|file| &**file)
    }

    pub fn faults(&self) -> impl Iterator<Item = (&'a HookFile, &'a Fault)> + use<'a> {
        self.files().flat_map(|file| file.faults.iter().map(move |fault| (file, fault)))
    }

    /// Every hook that is not switched off, loaded or not, so that one run reports all problems.
    pub fn hooks(&self) -> impl Iterator<Item = &'a Hook> + use<'a> {
        self.config.hooks.iter().filter(|hook| !hook.handler.is_switched_off())
    }

    /// The same, for those on a known event.
    pub fn hooks_with_event(&self) -> impl Iterator<Item = (&'a Hook, &'static Event)> + use<'a> {
        self.hooks().filter_map(|hook| Some((hook, hook.event?)))
    }

    /// The compiled matcher of one of [`Self::hooks_with_event`].
    pub fn matcher(&self, hook: &'a Hook) -> &Matcher {
        let all = self.matchers.get_or_init(|| {
            let mut all = FxHashMap::default();
            for (hook, event) in self.hooks_with_event() {
                all.entry((event.name, hook.matcher_text()))
                    .or_insert_with(|| Matcher::new(hook.matcher_text(), event));
            }
            all
        });
        hook.event.and_then(|event| all.get(&(event.name, hook.matcher_text()))).unwrap_or(&Matcher::TooComplex)
    }

    /// The git checkout that `path` lies in. Opening one takes a while, so ask late.
    pub fn repository(&self, path: &Path) -> Option<Rc<Repository>> {
        let folder = path.parent()?;
        let mut known = self.repositories.borrow_mut();
        if let Some(repository) = known.get(folder.as_os_str()) {
            return repository.clone();
        }
        let root = project::checkout_root(folder);
        let open =
            |root: &Path| known.entry(root.into()).or_insert_with(|| Repository::containing(root).map(Rc::new)).clone();
        let repository = root.and_then(open);
        known.insert(folder.into(), repository.clone());
        repository
    }

    /// The scripts that rules have read, whose `hookctl: ignore` comments count.
    pub fn scripts_read(&self) -> Vec<(PathBuf, Arc<Text>)> {
        self.analysis.get().map(Analysis::scripts_read).unwrap_or_default()
    }
}
