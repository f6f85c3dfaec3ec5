//! Hooks often name their scripts where the author's machine has them: in `~/.claude` for a repository of dotfiles,
//! or by the full path of a checkout. The repository keeps those scripts in its own `.claude`.

use std::io;
use std::path::{Path, PathBuf};

use crate::settings::Environment;
use crate::text::{Disk, Files, Presence, Text};

/// The disk, where the project's `.claude` stands in for what any other `.claude` folder lacks.
#[derive(Debug)]
pub struct WithDotfiles {
    folder: PathBuf,
}

impl WithDotfiles {
    pub fn of(environment: &Environment) -> Self {
        Self { folder: environment.project.join(".claude") }
    }

    fn source_of(&self, path: &Path) -> PathBuf {
        let named = path.ancestors().find(|folder| folder.ends_with(".claude"));
        let copy = named.and_then(|named| path.strip_prefix(named).ok()).map(|inside| self.folder.join(inside));
        copy.filter(|copy| !Disk.exists(path) && Disk.exists(copy)).unwrap_or_else(|| path.to_owned())
    }
}

impl Files for WithDotfiles {
    fn presence(&self, path: &Path) -> Presence {
        Disk.presence(&self.source_of(path))
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        Disk.read(&self.source_of(path))
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        Disk.list(&self.source_of(folder))
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(&self.source_of(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(&self.source_of(path))
    }
}
