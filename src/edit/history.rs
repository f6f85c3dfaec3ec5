//! The record of each change, kept so that it can be undone. docs/editing.md gives the format.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::write::PendingWrite;
use crate::platform;
use crate::settings::Environment;
use crate::text::{Text, short_hash};

const FORMAT_VERSION: u32 = 1;
const MAX_RECORDS: usize = 200;
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// Room is left for a whole history of records this small, so that one is added without weighing the others.
const SMALL_BYTES: u64 = 40 << 10;
/// A record's file name lists its files, so that one can be found without reading them all.
const MAX_FILES_IN_NAME: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub summary: String,
    /// Absent if only the user's own folder was changed, which concerns every project.
    project: Option<PathBuf>,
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
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Utf8(String),
    Bytes(Vec<u8>),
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

impl Record {
    pub fn of(summary: &str, writes: &[PendingWrite], environment: &Environment) -> Self {
        let files = writes.iter().map(|write| FileRecord {
            path: write.target.clone(),
            before: write.change.before.as_ref().map(Content::of),
            after: write.change.after.as_ref().map(Content::of),
            old_mode: write
                .old
                .as_ref()
                .map(platform::mode)
                .filter(|_| write.new_mode().is_some() || write.change.after.is_none()),
        });
        let mut folders: Vec<PathBuf> = writes.iter().flat_map(|write| write.new_folders.clone()).collect();
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();
        let is_personal = writes.iter().all(|write| write.change.path.starts_with(&environment.config_dir));
        let project = (!is_personal).then(|| environment.project.clone());
        Self { version: FORMAT_VERSION, summary: summary.to_owned(), project, files: files.collect(), folders }
    }

    fn concerns(&self, project: &Path) -> bool {
        self.project.as_ref().is_none_or(|own| own == project)
            || self.files.iter().all(|file| file.path.starts_with(project.join(".claude")))
    }
}

pub struct History {
    folder: PathBuf,
}

impl History {
    pub fn of(environment: &Environment) -> Self {
        Self { folder: environment.state_dir.join("history") }
    }

    /// The files of the records, the newest first.
    fn paths(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.map(|it| it.file_name()).filter(|name| number_of(name.as_ref()).is_some()).collect();
        names.sort_unstable();
        names.iter().rev().map(|name| self.folder.join(name)).collect()
    }

    pub fn push(&self, record: &Record) -> Result<Pushed> {
        platform::create_private_dir(&self.folder)?;
        let (older, json) = (self.paths(), serde_json::to_vec(record)?);
        let number = older.first().and_then(|newest| number_of(newest)).map_or(1, |number| number + 1);
        let tags: String = record.files.iter().take(MAX_FILES_IN_NAME).map(|file| tag(&file.path)).collect();
        let path = self.folder.join(format!("{number:010}{tags}.json"));
        let _ = fs::remove_file(self.folder.join("new"));
        let mut temporary = tempfile::Builder::new().prefix("new").rand_bytes(0).tempfile_in(&self.folder)?;
        temporary.as_file_mut().write_all(&json)?;
        temporary.persist(&path).map_err(|failure| failure.error)?;
        Ok(Pushed { path, bytes: json.len() as u64, older })
    }

    /// The newest record about this project or the user's settings, and where it is.
    pub fn last(&self, project: &Path) -> Result<Option<(Record, PathBuf)>> {
        for path in self.paths() {
            let record = read(&path).with_context(|| format!("cannot read the undo record {}", path.display()))?;
            if record.concerns(project) {
                return Ok(Some((record, path)));
            }
        }
        Ok(None)
    }

    /// What hookctl last wrote to a file that now holds `current`, unless that was taken back by other means.
    pub fn last_written(&self, path: &Path, current: &Text) -> Option<Text> {
        let records = Some(self.paths()).filter(|records| !records.is_empty())?;
        let real = platform::real_path(path).ok()?;
        let tag = tag(&real);
        let mut tagged = records.iter().filter(|record| record.to_string_lossy().contains(&tag));
        let file = tagged.find_map(|record| read(record).ok()?.files.into_iter().find(|file| file.path == real))?;
        file.after
            .filter(|_| file.before.is_none_or(|before| before.bytes() != current.bytes()))
            .map(|after| after.to_text())
    }
}

/// The newest record, until its change has been made or has failed.
pub struct Pushed {
    path: PathBuf,
    bytes: u64,
    /// The newest first.
    older: Vec<PathBuf>,
}

impl Pushed {
    pub fn withdraw(self) {
        let _ = fs::remove_file(self.path);
    }

    /// Forgets the oldest records beyond the limits.
    pub fn keep(self) {
        let mut total = self.bytes;
        for (index, path) in self.older.iter().enumerate() {
            if self.bytes > SMALL_BYTES {
                total += fs::metadata(path).map_or(0, |metadata| metadata.len());
            }
            if index + 1 >= MAX_RECORDS || total > MAX_TOTAL_BYTES - SMALL_BYTES * MAX_RECORDS as u64 {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn tag(path: &Path) -> String {
    format!("-{}", short_hash(&path.to_string_lossy()))
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".json")?.split('-').next()?.parse().ok()
}

fn read(path: &Path) -> Result<Record> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = fs::read(path)?;
    let Versioned { version } = serde_json::from_slice(&bytes)?;
    ensure!(version == FORMAT_VERSION, "it has format version {version}, which needs a newer hookctl");
    // The parser's message could quote a secret.
    serde_json::from_slice(&bytes).ok().context("it is damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_records_go_beyond_the_number_or_the_size() {
        let folder = tempfile::tempdir().unwrap();
        let history = History { folder: folder.path().to_owned() };
        let add = |summary: String| {
            let record = Record { version: 1, summary, project: None, files: Vec::new(), folders: Vec::new() };
            history.push(&record).unwrap().keep();
            history.paths().iter().filter_map(|path| number_of(path)).collect::<Vec<_>>()
        };
        (0..202).for_each(|_| drop(add(String::new())));
        assert!(add(String::new()).into_iter().eq((4..=203).rev()));
        fs::File::create(&history.paths()[2]).unwrap().set_len(MAX_TOTAL_BYTES).unwrap();
        assert_eq!(add("x".repeat(SMALL_BYTES as usize)), [204, 203, 202]);
    }
}
