//! Hooks often name their scripts where the author's machine has them: in `~/.claude` for a repository of dotfiles,
//! or by the full path of a checkout. The repository keeps those scripts in its own `.claude`.

use std::io;
use std::path::{Path, PathBuf};

use crate::settings::Environment;
use crate::text::{Files, Presence, Text};

/// A view in which the project's `.claude` stands in for what any other `.claude` folder lacks.
#[derive(Debug)]
pub struct WithDotfiles<'a> {
    inner: &'a dyn Files,
    folder: PathBuf,
}

impl<'a> WithDotfiles<'a> {
    pub fn new(inner: &'a dyn Files, environment: &Environment) -> Self {
        Self { inner, folder: environment.project.join(".claude") }
    }

    fn source_of(&self, path: &Path) -> PathBuf {
        let named = path.ancestors().find(|folder| folder.ends_with(".claude"));
        let copy = named.and_then(|named| path.strip_prefix(named).ok()).map(|inside| self.folder.join(inside));
        copy.filter(|copy| !self.inner.exists(path) && self.inner.exists(copy)).unwrap_or_else(|| path.to_owned())
    }
}

impl Files for WithDotfiles<'_> {
    fn presence(&self, path: &Path) -> Presence {
        self.inner.presence(&self.source_of(path))
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        self.inner.read(&self.source_of(path))
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        self.inner.list(&self.source_of(folder))
    }

    fn is_link(&self, path: &Path) -> bool {
        self.inner.is_link(&self.source_of(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.inner.real_path(&self.source_of(path))
    }
}
