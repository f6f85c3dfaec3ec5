//! A repository of dotfiles keeps in its own `.claude` the scripts that its hooks name in `~/.claude`.

use std::io;
use std::path::{Path, PathBuf};

use crate::settings::Environment;
use crate::text::{Disk, Files, Presence, Text};

/// The disk as it would be with the project's `.claude` copied into the user's, where that lacks a file.
#[derive(Debug)]
pub struct WithDotfiles {
    users: PathBuf,
    projects: PathBuf,
}

impl WithDotfiles {
    pub fn of(environment: &Environment) -> Self {
        Self { users: environment.home.join(".claude"), projects: environment.project.join(".claude") }
    }

    fn source_of(&self, path: &Path) -> PathBuf {
        let copy = path.strip_prefix(&self.users).ok().map(|inside| self.projects.join(inside));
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
