//! One of the two states that are compared.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::audit::{self, Inventory, Item, WithDotfiles};
use crate::git::{Revision, Submodule, WorkTree};
use crate::script::Facts;
use crate::settings::{Environment, Hook, HookFile, Request};
use crate::text::Files;

const DATA_EXTENSIONS: [&str; 8] = ["txt", "list", "json", "yaml", "yml", "toml", "conf", "csv"];

#[derive(Clone, Copy)]
pub enum View<'a> {
    /// Before the first commit.
    Nothing,
    Commit(&'a Revision<'a>),
    WorkTree(&'a WorkTree<'a>),
}

pub struct Side<'a> {
    view: View<'a>,
    files: Option<WithDotfiles<'a>>,
    pub environment: &'a Environment,
    pub inventory: Inventory,
    /// By folder. Listing one anew for each of its scripts would take quadratic time.
    data_files: RefCell<FxHashMap<PathBuf, Vec<PathBuf>>>,
}

/// A hook as one side has it.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub hook: &'a Hook,
    pub item: &'a Item,
    pub side: &'a Side<'a>,
}

impl<'a> Version<'a> {
    pub fn facts(self) -> Option<&'a Facts> {
        self.item.facts.as_deref()
    }
}

impl<'a> Side<'a> {
    pub fn load(view: View<'a>, environment: &'a Environment, request: &Request) -> Result<Self> {
        let files = match view {
            View::Nothing => None,
            View::Commit(commit) => Some(WithDotfiles::new(commit, environment)),
            View::WorkTree(work_tree) => Some(WithDotfiles::new(work_tree, environment)),
        };
        let inventory = match &files {
            Some(files) => audit::audit(files, environment, request)?,
            None => Inventory::empty(&environment.project),
        };
        Ok(Self { view, files, environment, inventory, data_files: RefCell::default() })
    }

    pub fn files(&self) -> Option<&dyn Files> {
        Some(self.files.as_ref()?)
    }

    pub fn data_files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let is_data =
            |path: &PathBuf| path.extension().is_some_and(|it| DATA_EXTENSIONS.iter().any(|data| it == *data));
        let list =
            || self.files().into_iter().flat_map(|it| it.list(folder)).map(|(path, _)| path).filter(is_data).collect();
        self.data_files.borrow_mut().entry(folder.to_owned()).or_insert_with(list).clone()
    }

    pub fn submodule_holding(&self, path: &Path) -> Option<Submodule> {
        match self.view {
            View::Nothing => None,
            View::Commit(commit) => commit.submodule_holding(path),
            View::WorkTree(work_tree) => work_tree.submodule_holding(path),
        }
    }

    pub fn hooks(&'a self) -> Vec<Version<'a>> {
        let version = |item: &'a Item| Some(Version { hook: item.hook.as_ref()?, item, side: self });
        self.inventory.items.iter().filter_map(version).collect()
    }

    pub fn settings_files(&self) -> &[Arc<HookFile>] {
        &self.inventory.settings
    }
}
