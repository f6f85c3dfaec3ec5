//! The checkout as git sees it, for comparing it with a commit.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Repository, Revision, Submodule};
use crate::text::{Disk, Files, Presence, Text};

/// The disk, without the differences that `git status` would not count: files that a sparse checkout leaves out are
/// there, and where the file system has no executable bit, the index gives it.
#[derive(Debug)]
pub struct WorkTree<'a> {
    repository: &'a Repository,
    head: Option<Revision<'a>>,
    compared_with: Option<&'a Revision<'a>>,
    tracks_file_modes: bool,
}

impl<'a> WorkTree<'a> {
    pub fn new(repository: &'a Repository, compared_with: Option<&'a Revision<'a>>) -> Result<Self> {
        let (head, tracks_file_modes) = (repository.last_commit()?, repository.tracks_file_modes());
        Ok(Self { repository, head, compared_with, tracks_file_modes })
    }

    /// The submodule that `path` lies in, at the commit that is checked out there, if one is.
    pub fn submodule_holding(&self, path: &Path) -> Option<Submodule> {
        let recorded = self.head.as_ref()?.submodule_holding(path)?;
        let inner = Repository::containing(&recorded.folder).filter(|inner| inner.root == recorded.folder);
        let checked_out = inner.and_then(|inner| inner.head_id().ok().flatten());
        Some(Submodule { commit: checked_out.map_or(recorded.commit, |id| id.to_string()), folder: recorded.folder })
    }

    /// HEAD, if the checkout leaves out `path` or some of what is in it.
    fn filling_in(&self, path: &Path) -> Option<&Revision<'a>> {
        self.head.as_ref().filter(|head| head.has(path) && self.repository.is_left_out(path))
    }

    fn source_of(&self, path: &Path) -> &dyn Files {
        match Disk.exists(path) {
            true => &Disk,
            false => self.filling_in(path).map_or(&Disk, |head| head),
        }
    }

    /// An earlier version of a filtered file is known only as git stores it, so that is the form to compare it in.
    fn as_stored(&self, path: &Path) -> Option<Text> {
        let earlier = self.compared_with?.id_of(path)?;
        let staged = self.repository.index_entry(path).filter(|staged| staged.id != earlier)?;
        if !self.repository.is_untouched(path, staged) || !self.repository.attributes(path).is_filtered {
            return None;
        }
        // What git-crypt and Git LFS store says nothing about the file.
        let is_stand_in = |text: &str| text.contains('\0') || text.starts_with("version https://git-lfs");
        self.repository.staged_text(path).filter(|text| !is_stand_in(text.as_str()))
    }
}

impl Files for WorkTree<'_> {
    fn presence(&self, path: &Path) -> Presence {
        let mut presence = self.source_of(path).presence(path);
        if let Presence::File { is_executable, .. } = &mut presence
            && !self.tracks_file_modes
            && let Some(in_index) = self.real_path(path).ok().and_then(|it| self.repository.is_executable_in_index(&it))
        {
            *is_executable = in_index;
        }
        presence
    }

    fn read(&self, path: &Path) -> io::Result<Text> {
        self.as_stored(path).map_or_else(|| self.source_of(path).read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let mut entries = Disk.list(folder);
        if let Some(head) = self.filling_in(folder) {
            entries.extend(head.list(folder).into_iter().filter(|(path, _)| self.repository.is_left_out(path)));
            entries.sort();
            entries.dedup();
        }
        entries
    }

    fn is_link(&self, path: &Path) -> bool {
        self.source_of(path).is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.source_of(path).real_path(path)
    }
}
