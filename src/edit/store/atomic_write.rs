//! Replaces one file atomically, if it is still as it was read.

use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::edit::{Access, FileChange};
use crate::platform;
use crate::text::{Text, read_bytes};

/// One name, so that what a killed hookctl leaves behind is cleared by the next. The folder is locked.
const TEMPORARY_NAME: &str = ".hookctl-tmp";

/// A write that has been checked and not made yet.
pub struct AtomicWrite<'a> {
    pub change: &'a FileChange,
    /// With symlinks resolved, so that a link stays a link.
    pub target: PathBuf,
    pub old: Option<Metadata>,
    /// The folders to create, the innermost first.
    pub new_folders: Vec<PathBuf>,
}

impl<'a> AtomicWrite<'a> {
    pub fn prepare(change: &'a FileChange) -> Result<Self> {
        let existing =
            change.path.ancestors().find(|path| path.symlink_metadata().is_ok()).context("it has no folder")?;
        let real =
            platform::real_path(existing).with_context(|| format!("{} is a link to nothing", existing.display()))?;
        let target: PathBuf = real.iter().chain(change.path.strip_prefix(existing)?).collect();
        let new_folders: Vec<PathBuf> =
            target.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        let old = fs::metadata(&target).ok();
        ensure!(old.as_ref().is_none_or(|old| platform::is_writable(&target, old)), "it is read-only");
        // Writing in place would keep the names together, but a crash could then leave half a file.
        ensure!(
            old.is_none() || change.after.is_none() || platform::link_count(&target)? == 1,
            "it has other hard links, which would keep the old content; use a symbolic link instead"
        );
        let folder = target.ancestors().nth(new_folders.len() + 1).context("it has no folder")?;
        ensure!(platform::is_writable(folder, &fs::metadata(folder)?), "the folder {} is read-only", folder.display());
        let write = Self { change, target, old, new_folders };
        write.check_unchanged()?;
        Ok(write)
    }

    /// The mode that an existing file is given, if that is not the one it has.
    pub fn new_mode(&self) -> Option<u32> {
        let old = platform::mode(self.old.as_ref()?);
        let new = match self.change.access {
            Access::Usual | Access::Private => old,
            // Whoever may read it may run it.
            Access::Executable | Access::ExecutableInGit => old | (old & 0o444) >> 2,
            Access::Exactly(mode) => mode,
        };
        (new != old).then_some(new)
    }

    fn check_unchanged(&self) -> Result<()> {
        let now = match read_bytes(&self.target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        if now.as_deref() != self.change.before.as_ref().map(Text::bytes) {
            bail!("another program changed it after hookctl read it; try again");
        }
        Ok(())
    }

    pub fn perform(&self) -> Result<()> {
        let folder = self.target.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // Keeps out a hookctl that runs as another user, and so holds another history lock.
        let _folder_lock = File::open(folder).and_then(|handle| handle.lock().map(|()| handle));
        let Some(after) = &self.change.after else {
            self.check_unchanged()?;
            return Ok(fs::remove_file(&self.target)?);
        };
        let _ = fs::remove_file(folder.join(TEMPORARY_NAME));
        let mut builder = tempfile::Builder::new();
        let (first_mode, final_mode) = match (&self.old, self.change.access) {
            (Some(old), _) => (0o600, self.new_mode().or(Some(platform::mode(old)))),
            (None, Access::Exactly(mode)) => (0o600, Some(mode)),
            (None, Access::Private) => (0o600, None),
            (None, Access::Usual) => (0o666, None),
            (None, Access::Executable | Access::ExecutableInGit) => (0o777, None),
        };
        platform::create_with_mode(builder.prefix(TEMPORARY_NAME).rand_bytes(0), first_mode);
        let mut temporary = builder.tempfile_in(folder)?;
        temporary.as_file_mut().write_all(after.bytes())?;
        if let Some(old) = &self.old {
            platform::copy_owner(old, temporary.as_file())
                .context("it belongs to another user, and would become yours")?;
        }
        if let Some(mode) = final_mode {
            platform::set_mode(temporary.as_file(), mode)?;
        }
        temporary.as_file().sync_data()?;
        self.check_unchanged()?;
        match self.old {
            Some(_) => temporary.persist(&self.target),
            None => temporary.persist_noclobber(&self.target),
        }
        .map_err(|failure| failure.error)?;
        Ok(())
    }

    /// Takes back a write that was made, after a later one has failed.
    pub fn revert(&self) -> Result<()> {
        let FileChange { before, after, .. } = self.change;
        let access = self.old.as_ref().map_or(Access::Usual, |old| Access::Exactly(platform::mode(old)));
        AtomicWrite::prepare(&FileChange {
            path: self.target.clone(),
            before: after.clone(),
            after: before.clone(),
            access,
        })?
        .perform()
    }
}

/// Removes those of the folders that are empty. The innermost must come first.
pub fn remove_empty_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) {
    for folder in folders {
        let _ = fs::remove_dir(folder);
    }
}
