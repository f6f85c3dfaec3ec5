//! The files that are open in the editor, and the file system as it would be if they were saved.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};
use rustc_hash::FxHashMap;

use super::positions::Positions;
use crate::settings::Source;
use crate::text::{Files, Overlay, Presence, Text};

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub content: String,
    /// Those whose hooks it may be part of.
    pub projects: Vec<ProjectKey>,
}

/// Tells apart what is linted: a folder may be linted with and without managed settings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProjectKey {
    pub folder: PathBuf,
    pub sources: Vec<Source>,
}

impl Document {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.content = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let span = Positions::new(&self.content).span(part.range);
                self.content.replace_range(span, &part.text);
            }
        }
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions::after_bom(&self.content)
    }

    pub fn text(&self) -> Text {
        Text::decode(self.content.clone().into_bytes())
    }
}

/// The disk with the editor's texts in place of the saved ones. It notes which of them are looked at.
#[derive(Debug)]
pub struct View<'a> {
    disk: &'a dyn Files,
    /// By the name that [`crate::lint::real_or_same`] gives.
    unsaved: &'a Overlay,
    seen: Mutex<Seen>,
}

/// From the paths by which open files were asked for to their names.
pub type Seen = FxHashMap<PathBuf, PathBuf>;

impl<'a> View<'a> {
    pub fn new(disk: &'a dyn Files, unsaved: &'a Overlay) -> Self {
        Self { disk, unsaved, seen: Mutex::default() }
    }

    pub fn into_seen(self) -> Seen {
        self.seen.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name of the open file that `path` leads to.
    fn open_name(&self, path: &Path) -> Option<PathBuf> {
        let is_open = |name: &Path| self.unsaved.texts.contains_key(name);
        let name = if is_open(path) { path.to_owned() } else { self.disk.real_path(path).ok()? };
        if !is_open(&name) {
            return None;
        }
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), name.clone());
        Some(name)
    }
}

impl Files for View<'_> {
    fn presence(&self, path: &Path) -> Presence {
        self.unsaved.presence(self.open_name(path).as_deref().unwrap_or(path))
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        match self.open_name(path) {
            Some(name) => self.unsaved.read(&name),
            None => self.disk.read(path),
        }
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        self.unsaved.list(folder)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.unsaved.real_path(path)
    }
}
