//! What git knows about a file. The repository is read in this process, so its configuration runs nothing.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Result, anyhow};
use gix::ObjectId;
use gix::bstr::BString;
use gix::object::tree::{EntryKind, EntryMode};
use rustc_hash::FxHashMap;

use super::{IgnoreRules, project};
use crate::parallel::lock;
use crate::platform::real_path;
use crate::text::{Files, MAX_FILE_BYTES, Text, absolute, with_slashes};

pub struct Repository {
    pub root: PathBuf,
    git: Mutex<gix::Repository>,
    index: OnceLock<Option<gix::index::File>>,
}

impl Repository {
    /// The checkout that `path` lies in.
    pub fn containing(path: &Path) -> Option<Self> {
        let root = project::checkout_root(path)?;
        let git = gix::open_opts(root.join(".git"), gix::open::Options::isolated().open_path_as_is(true)).ok()?;
        Some(Self { root: root.to_owned(), git: git.into(), index: OnceLock::new() })
    }

    fn git(&self) -> MutexGuard<'_, gix::Repository> {
        lock(&self.git)
    }

    /// `path` as git names it.
    fn name_of(&self, path: &Path) -> Option<BString> {
        Some(with_slashes(path.strip_prefix(&self.root).ok()?).into())
    }

    /// `None` if the file is not tracked; else whether a clone gets it executable.
    pub fn is_executable_in_index(&self, path: &Path) -> Option<bool> {
        let read = || {
            let (git, options) =
                (self.git(), gix::index::decode::Options { thread_limit: Some(1), ..Default::default() });
            gix::index::File::at(git.index_path(), git.object_hash(), true, options).ok()
        };
        let entry = self.index.get_or_init(read).as_ref()?.entry_by_path(self.name_of(path)?.as_ref())?;
        Some(entry.mode != gix::index::entry::Mode::FILE)
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        self.is_executable_in_index(path).is_some()
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        let Ok(names) = path.strip_prefix(&self.root) else { return false };
        let mut rules = IgnoreRules::default().with_file(&self.private_ignore_file(), &self.root);
        let mut reached = self.root.clone();
        names.iter().any(|name| {
            rules = std::mem::take(&mut rules).entering(&reached);
            reached.push(name);
            rules.name(&reached, reached != path)
        })
    }

    /// The file of ignore rules that this clone does not share.
    pub fn private_ignore_file(&self) -> PathBuf {
        absolute(&self.root, self.git().common_dir()).join("info").join("exclude")
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<Revision<'_>> {
        // `head_tree_id` would unpack the commit twice.
        let git = self.git();
        let commit = git.find_commit(git.find_reference("HEAD").ok()?.follow_to_object().ok()?).ok()?;
        Some(Revision::new(self, commit.tree_id().ok()?.detach()))
    }

    /// Where HEAD branched off from `name`, so that what has happened there since is not taken for a change here.
    pub fn base(&self, name: &str) -> Result<Revision<'_>> {
        let git = self.git();
        let tree = || {
            let named = git.rev_parse_single(name).ok()?.object().ok()?.peel_to_commit().ok()?;
            let fork = git.head_id().ok().and_then(|head| git.merge_base(head, named.id).ok().flatten());
            fork.map_or(Some(named), |fork| git.find_commit(fork).ok())?.tree_id().ok()
        };
        let tree = tree().ok_or_else(|| unresolved(name))?;
        Ok(Revision::new(self, tree.detach()))
    }
}

pub fn unresolved(name: &str) -> anyhow::Error {
    anyhow!(
        "cannot resolve `{name}` in git. A shallow clone lacks other commits and branches: run `git fetch --unshallow`, \
         or set `fetch-depth: 0` on actions/checkout"
    )
}

/// The files of one commit, by their paths in the checkout.
pub struct Revision<'a> {
    repository: &'a Repository,
    tree: ObjectId,
    /// Unpacking a folder anew for each of its files would take quadratic time.
    folders: Mutex<FxHashMap<ObjectId, Arc<Folder>>>,
}

pub struct CommittedFile {
    pub is_executable: bool,
    id: ObjectId,
}

impl CommittedFile {
    /// Tells by the hash, which is quicker than unpacking the file.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        gix::objs::compute_hash(self.id.kind(), gix::objs::Kind::Blob, bytes).is_ok_and(|id| id == self.id)
    }
}

type Entry = (EntryMode, ObjectId);
type Folder = BTreeMap<String, Entry>;

impl<'a> Revision<'a> {
    fn new(repository: &'a Repository, tree: ObjectId) -> Self {
        Self { repository, tree, folders: Mutex::default() }
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        // A link in the checkout is followed, as Claude Code follows it.
        let real = real_path(path).unwrap_or_else(|_| path.to_owned());
        let mut names = real.strip_prefix(&self.repository.root).ok()?.iter();
        names.try_fold((EntryKind::Tree.into(), self.tree), |entry, name| {
            self.folder(entry)?.get(name.to_str()?).copied()
        })
    }

    pub fn has(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    pub fn file(&self, path: &Path) -> Option<CommittedFile> {
        let (mode, id) = self.entry(path).filter(|(mode, _)| mode.is_blob())?;
        Some(CommittedFile { is_executable: mode.is_executable(), id })
    }

    fn folder(&self, (mode, id): Entry) -> Option<Arc<Folder>> {
        let mut known = lock(&self.folders);
        if mode.is_tree() && !known.contains_key(&id) {
            let git = self.repository.git();
            let tree = git.find_tree(id).ok()?;
            let entries = tree.iter().flatten().map(|it| (it.filename().to_string(), (it.mode(), it.object_id())));
            known.insert(id, Arc::new(entries.collect()));
        }
        known.get(&id).cloned()
    }
}

impl Files for Revision<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let (file, git) = (self.file(path), self.repository.git());
        let is_small = |file: &CommittedFile| git.find_header(file.id).is_ok_and(|it| it.size() <= MAX_FILE_BYTES);
        let blob = file.filter(is_small).and_then(|file| git.find_blob(file.id).ok());
        blob.map(|mut blob| Text::decode(blob.take_data())).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let entries = self.entry(folder).and_then(|entry| self.folder(entry)).unwrap_or_default();
        entries.iter().map(|(name, (mode, _))| (folder.join(name), mode.is_tree())).collect()
    }
}
