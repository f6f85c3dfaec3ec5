//! Where files come from: the disk, the disk with unsaved changes, or a commit (`git::Revision`).
//!
//! Loading, analysis and rules look at files only through [`Files`], so they give the same answers on all three.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;

use super::Text;
use crate::platform;

/// What is at a path, once links are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Missing,
    Folder,
    /// A FIFO, a device, or a path that cannot be looked at.
    Special,
    File {
        is_executable: bool,
        bytes: u64,
    },
}

/// A view of the file system. All paths are absolute.
pub trait Files: Debug + Sync {
    fn presence(&self, path: &Path) -> Presence;

    /// Fails with `NotFound` if nothing is there, and refuses all but regular files within the size limit.
    fn read(&self, path: &Path) -> io::Result<Text>;

    /// What a folder holds, sorted, each with whether it is a folder. Empty if there is no such folder.
    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)>;

    /// Whether `path` itself is a symbolic link, wherever it leads.
    fn is_link(&self, path: &Path) -> bool;

    /// `path` with every link followed. Fails if nothing is there.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn exists(&self, path: &Path) -> bool {
        self.presence(path) != Presence::Missing
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.presence(path), Presence::File { .. })
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.presence(path) == Presence::Folder
    }
}

/// The files as they are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn presence(&self, path: &Path) -> Presence {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => {
                Presence::File { is_executable: platform::is_executable(&metadata), bytes: metadata.len() }
            }
            Ok(metadata) if metadata.is_dir() => Presence::Folder,
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => Presence::Missing,
            _ => Presence::Special,
        }
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        Text::read(path)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir());
            entries.push((path, is_folder));
        }
        entries.sort();
        entries
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        platform::real_path(path)
    }
}

/// The disk, with changes that are not written yet. A new file brings its folders with it.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// Ordered, so that the files of a folder lie together.
    pub texts: BTreeMap<PathBuf, Text>,
    pub made_executable: FxHashSet<PathBuf>,
}

impl Overlay {
    fn changed_at_or_below(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        let from_here = self.texts.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        from_here.map(|(changed, _)| changed).take_while(move |changed| changed.starts_with(path))
    }

    fn has_text_at_or_below(&self, path: &Path) -> bool {
        self.changed_at_or_below(path).next().is_some()
    }
}

impl Files for Overlay {
    fn presence(&self, path: &Path) -> Presence {
        let on_disk = Disk.presence(path);
        let is_executable =
            matches!(on_disk, Presence::File { is_executable: true, .. }) || self.made_executable.contains(path);
        match (self.texts.get(path), on_disk) {
            (Some(text), _) => Presence::File { is_executable, bytes: text.bytes().len() as u64 },
            (None, Presence::File { bytes, .. }) => Presence::File { is_executable, bytes },
            (None, Presence::Missing) if self.has_text_at_or_below(path) => Presence::Folder,
            (None, other) => other,
        }
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        self.texts.get(path).cloned().map_or_else(|| Disk.read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let mut entries = Disk.list(folder);
        for changed in self.changed_at_or_below(folder) {
            if let Some(name) = changed.strip_prefix(folder).ok().and_then(|below| below.iter().next()) {
                let path = folder.join(name);
                let is_folder = path != *changed;
                entries.push((path, is_folder));
            }
        }
        entries.sort();
        entries.dedup();
        entries
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path).or_else(|error| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if self.has_text_at_or_below(path) => Ok(self.real_path(parent)?.join(name)),
            _ => Err(error),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unsaved_file_is_there_with_its_folders() {
        let temporary = tempfile::tempdir().unwrap();
        let root = platform::real_path(temporary.path()).unwrap();
        let (folder, file) = (root.join("new"), root.join("new").join("guard.sh"));
        let mut overlay = Overlay::default();
        overlay.texts.insert(file.clone(), "exit 2".into());
        assert_eq!(overlay.presence(&file), Presence::File { is_executable: false, bytes: 6 });
        assert_eq!(overlay.presence(&folder), Presence::Folder);
        assert_eq!(overlay.presence(&root.join("other")), Presence::Missing);
        assert_eq!(overlay.list(&root), [(folder.clone(), true)]);
        assert_eq!(overlay.list(&folder), [(file.clone(), false)]);
        assert_eq!(overlay.real_path(&file).unwrap(), file);
    }
}
