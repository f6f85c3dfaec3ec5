//! What is remembered of one change. docs/editing.md gives the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::atomic_write::AtomicWrite;
use super::staging;
use crate::platform;
use crate::settings::Environment;
use crate::text::Text;

const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub summary: String,
    /// Absent if only the user's own folder was changed, which concerns every project.
    pub project: Option<PathBuf>,
    /// When the project's folder was made. A renamed folder keeps that, and another clone or worktree has its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    project_created: Option<SystemTime>,
    pub files: Vec<FileRecord>,
    /// The folders that the change created, the innermost first.
    pub folders: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct FileRecord {
    pub path: PathBuf,
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// Present if the change gave the file another mode or deleted it.
    pub old_mode: Option<u32>,
    /// The change deleted this script from git's index too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unstaged: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Utf8(String),
    Bytes(Vec<u8>),
}

/// Why a record cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    Newer,
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Damaged => "is damaged",
            Self::Newer => "needs a newer hookctl",
        })
    }
}

impl Content {
    fn of(text: &Text) -> Self {
        String::from_utf8(text.bytes().to_vec()).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Utf8)
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Utf8(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn to_text(&self) -> Text {
        Text::decode(self.bytes().to_vec())
    }
}

impl FileRecord {
    fn of(write: &AtomicWrite) -> Self {
        let is_deleted = write.change.after.is_none();
        Self {
            path: write.target.clone(),
            before: write.change.before.as_ref().map(Content::of),
            after: write.change.after.as_ref().map(Content::of),
            old_mode: write.old.as_ref().map(platform::mode).filter(|_| is_deleted || write.new_mode().is_some()),
            unstaged: is_deleted && staging::holder_of_uncommitted_script(&write.target).is_some(),
        }
    }
}

impl Record {
    pub fn of(summary: &str, writes: &[AtomicWrite], environment: &Environment) -> Self {
        let mut folders: Vec<PathBuf> = writes.iter().flat_map(|write| write.new_folders.clone()).collect();
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();
        let is_personal = writes.iter().all(|write| write.change.path.starts_with(&environment.config_dir));
        let project = (!is_personal).then(|| environment.project.clone());
        Self {
            version: FORMAT_VERSION,
            summary: summary.to_owned(),
            project_created: project.as_deref().and_then(created),
            project,
            files: writes.iter().map(FileRecord::of).collect(),
            folders,
        }
    }

    /// The parser's own message is dropped, because it could quote a secret.
    pub fn read(path: &Path) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        // A FIFO would hang the read.
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten().ok_or(Unreadable::Damaged)?;
        match serde_json::from_slice(&bytes) {
            Ok(Versioned { version }) if version > FORMAT_VERSION => Err(Unreadable::Newer),
            _ => serde_json::from_slice(&bytes).map_err(|_| Unreadable::Damaged),
        }
    }

    /// Whether `folder` can be the project's under a new name.
    pub fn may_be_of(&self, folder: &Path) -> bool {
        self.project_created.zip(created(folder)).is_none_or(|(then, now)| then == now)
    }

    /// Makes its paths follow a folder that has been renamed.
    pub fn follow_rename(&mut self, old: &Path, new: &Path) {
        let files = self.files.iter_mut().map(|file| &mut file.path);
        for path in files.chain(&mut self.folders).chain(&mut self.project) {
            if let Ok(inner) = path.strip_prefix(old) {
                *path = new.iter().chain(inner).collect();
            }
        }
    }
}

/// `None` where the file system does not keep it, or gives a time that JSON cannot hold.
fn created(folder: &Path) -> Option<SystemTime> {
    folder.metadata().ok()?.created().ok().filter(|time| *time > SystemTime::UNIX_EPOCH)
}
