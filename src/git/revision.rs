//! A commit as a view of the file system.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gix::ObjectId;
use gix::object::tree::EntryKind;

use super::Repository;
use crate::text::{Disk, Files, MAX_FILE_BYTES, Presence, Text, too_large};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// The machine as it would be with one commit checked out: paths inside the checkout come from the commit, and all
/// others from the disk, as do `.git` and the insides of submodules.
///
/// [`Files`] has no way to say that git lacks an object, so call [`Self::check`] before trusting what was read.
#[derive(Debug)]
pub struct Revision<'a> {
    repository: &'a Repository,
    /// What the user called the commit.
    name: String,
    tree: ObjectId,
    keeps_ignored_files: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Submodule {
    pub folder: PathBuf,
    pub commit: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    kind: EntryKind,
    id: ObjectId,
}

pub(super) type Folder = BTreeMap<OsString, Entry>;

/// Where a path leads.
enum Location {
    Committed(PathBuf, Entry),
    OnDisk(PathBuf),
    Missing,
}

/// How far a path could be followed in one go.
enum Step {
    Arrived(Location),
    /// A link or a `..` has turned it into this path.
    Redirected(PathBuf),
}

impl<'a> Revision<'a> {
    pub(super) fn of_commit(repository: &'a Repository, commit: ObjectId, name: &str) -> Result<Self> {
        let tree = repository.git().find_commit(commit).and_then(|commit| Ok(commit.tree_id()?.detach()));
        let tree = tree.map_err(|error| repository.unreadable(&format!("the commit {name}"), &error))?;
        Ok(Self { repository, name: name.to_owned(), tree, keeps_ignored_files: false })
    }

    /// With the disk's ignored files too, such as what a build has made. Checking out the commit would leave them.
    pub fn with_ignored_files(self) -> Self {
        Self { keeps_ignored_files: true, ..self }
    }

    /// The submodule that `path` lies in.
    pub fn submodule_holding(&self, path: &Path) -> Option<Submodule> {
        let mut reached = self.repository.root.clone();
        let mut entry = Entry { kind: EntryKind::Tree, id: self.tree };
        for name in path.strip_prefix(&self.repository.root).ok()? {
            entry = *self.folder(&reached, entry)?.get(name)?;
            reached.push(name);
            if entry.kind == EntryKind::Commit {
                return Some(Submodule { folder: reached, commit: entry.id.to_string() });
            }
        }
        None
    }

    /// See [`Repository::check`].
    pub fn check(&self) -> Result<()> {
        self.repository.check()
    }

    /// Whether the commit itself has `path`.
    pub fn has(&self, path: &Path) -> bool {
        matches!(self.locate(path), Location::Committed(..))
    }

    /// The hash of what the commit has at `path`.
    pub(super) fn id_of(&self, path: &Path) -> Option<ObjectId> {
        match self.locate(path) {
            Location::Committed(_, entry) => Some(entry.id),
            _ => None,
        }
    }

    /// Notes a failure for [`Self::check`].
    fn noting<T>(&self, path: &Path, result: Result<T>) -> io::Result<T> {
        result.map_err(|cause| {
            let name = self.repository.name_of(path).filter(|name| !name.is_empty()).unwrap_or("the files".into());
            let failure = self.repository.unreadable(&format!("{name} of {}", self.name), &cause).to_string();
            io::Error::other(self.repository.first_failure.get_or_init(|| failure).clone())
        })
    }

    fn folder(&self, path: &Path, entry: Entry) -> Option<Arc<Folder>> {
        if entry.kind != EntryKind::Tree {
            return None;
        }
        if let Some(known) = self.repository.folders().get(&entry.id) {
            return Some(known.clone());
        }
        let folder = Arc::new(self.noting(path, self.unpack_folder(entry.id)).ok()?);
        self.repository.folders().insert(entry.id, folder.clone());
        Some(folder)
    }

    fn unpack_folder(&self, id: ObjectId) -> Result<Folder> {
        let git = self.repository.git();
        let tree = git.find_tree(id).map_err(|error| anyhow!("{error}"))?;
        let mut folder = Folder::new();
        for entry in tree.iter() {
            let entry = entry.map_err(|error| anyhow!("{error}"))?;
            folder.insert(entry.filename().to_string().into(), Entry { kind: entry.kind(), id: entry.object_id() });
        }
        Ok(folder)
    }

    /// Follows every link, as opening the path would.
    fn locate(&self, path: &Path) -> Location {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            match self.follow(&path) {
                Step::Arrived(location) => return location,
                Step::Redirected(onwards) => path = onwards,
            }
        }
        Location::Missing
    }

    fn follow(&self, path: &Path) -> Step {
        let root = &self.repository.root;
        let on_disk = || Step::Arrived(Location::OnDisk(path.to_owned()));
        let Ok(inside) = path.strip_prefix(root) else {
            // A link on the disk may lead into the checkout, as `~/.claude` does into a repository of dotfiles.
            return Disk
                .real_path(path)
                .ok()
                .filter(|real| real.starts_with(root))
                .map_or_else(on_disk, Step::Redirected);
        };
        let (mut reached, mut entry) = (root.clone(), Entry { kind: EntryKind::Tree, id: self.tree });
        let mut rest = inside.components();
        while let Some(component) = rest.next() {
            let Some(folder) = self.folder(&reached, entry) else { return Step::Arrived(Location::Missing) };
            if component == Component::ParentDir {
                return Step::Redirected(joined(reached.parent().unwrap_or(&reached), rest.as_path()));
            }
            entry = match folder.get(component.as_os_str()) {
                Some(submodule) if submodule.kind == EntryKind::Commit => return on_disk(),
                Some(next) => *next,
                None if component.as_os_str() == ".git" || self.is_kept_from_disk(path) => return on_disk(),
                None => return Step::Arrived(Location::Missing),
            };
            if entry.kind == EntryKind::Link {
                let target = self.noting(&reached.join(component), self.repository.blob(entry.id));
                let Ok(target) = target else { return Step::Arrived(Location::Missing) };
                return Step::Redirected(joined(&reached.join(&*String::from_utf8_lossy(&target)), rest.as_path()));
            }
            reached.push(component);
        }
        Step::Arrived(Location::Committed(reached, entry))
    }

    fn is_kept_from_disk(&self, path: &Path) -> bool {
        let repository = self.repository;
        self.keeps_ignored_files && Disk.exists(path) && repository.is_ignored(path) && !repository.is_tracked(path)
    }

    fn read_committed(&self, path: &Path, id: ObjectId) -> io::Result<Text> {
        // The hash tells an unchanged file more quickly than unpacking it would.
        let holds = |text: &Text| {
            gix::objs::compute_hash(id.kind(), gix::objs::Kind::Blob, text.bytes()).is_ok_and(|hash| hash == id)
        };
        let on_disk = match Disk.read(path) {
            Ok(text) if holds(&text) => return Ok(text),
            other => other.ok(),
        };
        if self.noting(path, self.repository.blob_size(id))? > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let stored = Text::decode(self.noting(path, self.repository.blob(id))?);
        Ok(on_disk.filter(|on_disk| self.is_checkout_of(path, on_disk, id, &stored)).unwrap_or(stored))
    }

    /// Whether the file on the disk differs from the stored one only by what git does on checkout.
    fn is_checkout_of(&self, path: &Path, on_disk: &Text, id: ObjectId, stored: &Text) -> bool {
        let Some(staged) = self.repository.index_entry(path).filter(|staged| staged.id == id) else { return false };
        // A filter is a program, so it cannot be tried. But git has run it, and knows the file that came out.
        let is_converted =
            || self.repository.attributes(path).is_filtered || on_disk.as_str().lines().eq(stored.as_str().lines());
        self.repository.is_untouched(path, staged) && is_converted()
    }
}

/// `Path::join` with nothing would add a slash, which only a folder may have.
fn joined(start: &Path, rest: &Path) -> PathBuf {
    start.components().chain(rest.components()).collect()
}

impl Files for Revision<'_> {
    fn presence(&self, path: &Path) -> Presence {
        match self.locate(path) {
            Location::Committed(_, entry) if entry.kind == EntryKind::Tree => Presence::Folder,
            Location::Committed(path, entry) => match self.noting(&path, self.repository.blob_size(entry.id)) {
                Ok(bytes) => Presence::File { is_executable: entry.kind == EntryKind::BlobExecutable, bytes },
                Err(_) => Presence::Special,
            },
            Location::OnDisk(path) => Disk.presence(&path),
            Location::Missing => Presence::Missing,
        }
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        match self.locate(path) {
            Location::Committed(_, entry) if entry.kind == EntryKind::Tree => {
                Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"))
            }
            Location::Committed(path, entry) => self.read_committed(&path, entry.id),
            Location::OnDisk(path) => Disk.read(&path),
            Location::Missing => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        match self.locate(folder) {
            Location::Committed(real, entry) => {
                let listed = |(name, entry): (&OsString, &Entry)| {
                    let path = folder.join(name);
                    let is_folder = matches!(entry.kind, EntryKind::Tree | EntryKind::Commit)
                        || entry.kind == EntryKind::Link && self.is_folder(&path);
                    (path, is_folder)
                };
                let committed = self.folder(&real, entry).unwrap_or_default();
                let mut entries: Vec<_> = committed.iter().map(listed).collect();
                if self.keeps_ignored_files {
                    let is_extra =
                        |name: &OsStr| !committed.contains_key(name) && self.is_kept_from_disk(&real.join(name));
                    entries.extend(
                        Disk.list(folder).into_iter().filter(|(path, _)| path.file_name().is_some_and(is_extra)),
                    );
                    entries.sort();
                }
                entries
            }
            Location::OnDisk(real) => {
                let renamed = |(path, is_folder): (PathBuf, bool)| Some((folder.join(path.file_name()?), is_folder));
                Disk.list(&real).into_iter().filter_map(renamed).collect()
            }
            Location::Missing => Vec::new(),
        }
    }

    fn is_link(&self, path: &Path) -> bool {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        match self.locate(parent) {
            Location::Committed(parent, entry) => self
                .folder(&parent, entry)
                .is_some_and(|folder| folder.get(name).is_some_and(|entry| entry.kind == EntryKind::Link)),
            Location::OnDisk(parent) => Disk.is_link(&parent.join(name)),
            Location::Missing => false,
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        match self.locate(path) {
            Location::Committed(real, _) => Ok(real),
            Location::OnDisk(path) => Disk.real_path(&path),
            Location::Missing => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
