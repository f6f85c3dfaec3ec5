//! What rules can look at.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::{Cache, Options};
use crate::claude::{Event, Matcher, Version};
use crate::git::Repository;
use crate::platform::Platform;
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, Fault, Hook, HookFile};
use crate::shell::{self, Script};
use crate::text::{Files, Text};

pub struct Context<'a> {
    pub config: &'a Config,
    /// Rules look at files only through this: it may be a commit, or hold text that is not saved yet.
    pub fs: &'a dyn Files,
    /// The oldest Claude Code that the team runs, if it has said.
    pub oldest_version: Option<Version>,
    /// The systems that the team works on. Empty if it has not said.
    pub platforms: Vec<Platform>,
    /// `--base`
    pub base: Option<&'a str>,
    options: &'a Options,
    pub(super) cache: &'a Cache,
    pub(super) analysis: OnceCell<Analysis<'a>>,
    matchers: OnceCell<FxHashMap<(&'static str, &'a str), Matcher>>,
    shell_trees: RefCell<FxHashMap<&'a str, &'a Script<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(
        config: &'a Config,
        fs: &'a dyn Files,
        cache: &'a Cache,
        options: &'a Options,
        team: &HookctlToml,
    ) -> Self {
        Self {
            config,
            fs,
            oldest_version: options.oldest_version.or(team.min_claude_version),
            platforms: team.platforms.clone(),
            base: options.base.as_deref(),
            options,
            cache,
            analysis: OnceCell::new(),
            matchers: OnceCell::new(),
            shell_trees: RefCell::default(),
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

    /// The syntax tree of shell code, made once for all the rules that judge how it is spelt.
    pub fn shell_tree(&self, code: &str) -> &'a Script<'a> {
        if let Some(tree) = self.shell_trees.borrow().get(code) {
            return tree;
        }
        let arena = &self.cache.arena;
        let tree = shell::parse_with_lf(code, arena);
        self.shell_trees.borrow_mut().insert(arena.alloc_str(code), tree);
        tree
    }

    /// What the file held before its last change, if the caller of `lint` has said.
    pub fn earlier_text(&self, path: &Path) -> Option<&'a Text> {
        self.options.earlier_texts.get(path)
    }

    /// Whether the files are a commit's, so that each is tracked and has the mode that a clone gets.
    pub fn is_commit(&self) -> bool {
        self.options.is_for_base
    }

    /// The git checkout that `path` lies in. Opening one takes a while, so ask late.
    pub fn repository(&self, path: &Path) -> Option<Arc<Repository>> {
        self.cache.repository(path.parent()?)
    }
}
