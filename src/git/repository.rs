//! Opening a repository, its settings and its objects.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow, bail};
use gix::ObjectId;
use gix::bstr::BString;
use rustc_hash::FxHashMap;

use super::IgnoreRules;
use super::revision::Folder;
use crate::text::{absolute, with_slashes};

/// The nearest folder at or above `start` that has a `.git`.
pub fn checkout_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(".git").exists())
}

/// One checkout. Its files are named by their absolute paths below `root`.
pub struct Repository {
    pub root: PathBuf,
    git: Mutex<gix::Repository>,
    pub(super) index: OnceLock<Option<gix::index::File>>,
    /// Unpacking a folder anew for each of its files would take quadratic time.
    folders: Mutex<FxHashMap<ObjectId, Arc<Folder>>>,
    /// The git that is started.
    pub(super) program: OnceLock<Option<PathBuf>>,
    converts_to_crlf: OnceLock<bool>,
    pub(super) first_failure: OnceLock<String>,
}

impl Repository {
    /// The checkout that `path` lies in, or `None` if there is none.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let Some(root) = checkout_root(path) else { return Ok(None) };
        let git = gix::open_opts(root.join(".git"), gix::open::Options::isolated().open_path_as_is(true))
            .map_err(|error| anyhow!("{error}"))
            .with_context(|| format!("cannot read the git repository in {}", root.display()))?;
        Ok(Some(Self {
            root: root.to_owned(),
            git: git.into(),
            index: OnceLock::new(),
            folders: Mutex::default(),
            program: OnceLock::new(),
            converts_to_crlf: OnceLock::new(),
            first_failure: OnceLock::new(),
        }))
    }

    /// As [`Self::open`], for callers to whom a damaged repository is as good as none.
    pub fn containing(path: &Path) -> Option<Self> {
        Self::open(path).ok().flatten()
    }

    /// Fails if anything that was asked of a commit so far is in it, but could not be read.
    pub fn check(&self) -> Result<()> {
        match self.first_failure.get() {
            Some(failure) => bail!("{failure}"),
            None => Ok(()),
        }
    }

    pub(super) fn git(&self) -> MutexGuard<'_, gix::Repository> {
        self.git.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn folders(&self) -> MutexGuard<'_, FxHashMap<ObjectId, Arc<Folder>>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `path` as git names it.
    pub(super) fn name_of(&self, path: &Path) -> Option<BString> {
        Some(with_slashes(path.strip_prefix(&self.root).ok()?).into())
    }

    /// By the checkout's own rules. The user's global ones do not count, since others who clone it lack them.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let Ok(names) = path.strip_prefix(&self.root) else { return false };
        let mut rules = IgnoreRules::default().with_file(&self.private_ignore_file(), &self.root);
        let mut reached = self.root.clone();
        for name in names {
            rules = rules.entering(&reached);
            reached.push(name);
            if rules.ignores(&reached, reached != path || path.is_dir()) {
                return true;
            }
        }
        false
    }

    /// The file of ignore rules that this clone does not share.
    pub fn private_ignore_file(&self) -> PathBuf {
        self.private_file("exclude")
    }

    pub(super) fn private_file(&self, name: &str) -> PathBuf {
        absolute(&self.root, self.git().common_dir()).join("info").join(name)
    }

    /// `core.fileMode`: whether `git add` takes the executable bit from the disk. On Windows it does not.
    pub fn tracks_file_modes(&self) -> bool {
        self.git().config_snapshot().boolean("core.fileMode").unwrap_or(true)
    }

    /// `core.autocrlf=true`: whether text files are checked out with CRLF unless their attributes say otherwise.
    ///
    /// Git for Windows sets this in its installation's own file, which only git finds, so the first call starts git.
    pub fn converts_to_crlf(&self) -> bool {
        let ask = || self.run_git(&["config", "--type=bool", "--get", "core.autocrlf"]);
        *self.converts_to_crlf.get_or_init(|| ask().is_ok_and(|value| value.as_deref() == Some("true")))
    }

    /// The contents of a file that git has stored.
    pub(super) fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        self.git().find_blob(id).map(|mut blob| blob.take_data()).map_err(|error| anyhow!("{error}"))
    }

    pub(super) fn blob_size(&self, id: ObjectId) -> Result<u64> {
        self.git().find_header(id).map(|header| header.size()).map_err(|error| anyhow!("{error}"))
    }

    /// The error for an object that should be there. `what` names it.
    pub(super) fn unreadable(&self, what: &str, cause: &dyn fmt::Display) -> anyhow::Error {
        let git = self.git();
        let config = git.config_snapshot();
        let is_promisor = |name| config.boolean(format!("remote.{name}.promisor").as_str()) == Some(true);
        if git.remote_names().iter().any(is_promisor) || config.string("extensions.partialClone").is_some() {
            anyhow!(
                "cannot read {what} from git: this partial clone lacks it, and hookctl fetches nothing. Run \
                 `git fetch --refetch --no-filter`, or clone without `--filter`"
            )
        } else {
            anyhow!("cannot read {what} from git ({cause}); `git fsck` checks the repository")
        }
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Repository").field("root", &self.root).finish_non_exhaustive()
    }
}
