//! The folder of records, one file for each change.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::record::{FileRecord, Record};
use crate::platform;
use crate::settings::Environment;
use crate::text::{Text, short_hash};

const MAX_RECORDS: usize = 200;
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// Room is left for a whole history of records this small, so that one is added without weighing the others.
const SMALL_BYTES: u64 = 40 << 10;
/// A record's file name lists its files, so that one can be found without reading them all.
const MAX_FILES_IN_NAME: usize = 20;

pub struct History {
    folder: PathBuf,
}

impl History {
    pub fn of(environment: &Environment) -> Self {
        Self { folder: environment.state_dir.join("history") }
    }

    /// The files of the records, the newest first.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| number_of(path).is_some()).collect();
        paths.sort_by_cached_key(|path| std::cmp::Reverse(number_of(path)));
        paths
    }

    pub(super) fn push(&self, record: &Record) -> Result<PendingRecord> {
        platform::create_private_dir(&self.folder)?;
        let (older, json) = (self.paths(), serde_json::to_vec(record)?);
        let number = older.first().and_then(|newest| number_of(newest)).map_or(1, |number| number + 1);
        // Scripts are written first, and it is the settings after them that are looked up.
        let named = &record.files[record.files.len().saturating_sub(MAX_FILES_IN_NAME)..];
        let tags: String = named.iter().map(|file| tag(&file.path)).collect();
        let path = self.folder.join(format!("{number:010}{tags}.json"));
        let _ = fs::remove_file(self.folder.join("new"));
        let mut temporary = tempfile::Builder::new().prefix("new").rand_bytes(0).tempfile_in(&self.folder)?;
        temporary.as_file_mut().write_all(&json)?;
        temporary.persist(&path).map_err(|failure| failure.error)?;
        Ok(PendingRecord { path, bytes: json.len() as u64, older })
    }

    /// What hookctl has done to a file, the newest first. Records that cannot be read are passed over.
    pub fn changes_to(&self, path: &Path) -> impl Iterator<Item = FileRecord> + use<> {
        let real = platform::real_path(path).unwrap_or_else(|_| path.to_owned());
        self.paths().into_iter().filter_map(move |record| {
            let record = is_tagged_with(&record, &real).then(|| Record::read(&record).ok())??;
            record.files.into_iter().find(|file| file.path == real)
        })
    }

    /// What hookctl last wrote to a file that now holds `current`, unless that was taken back by other means.
    pub fn last_written(&self, path: &Path, current: &Text) -> Option<Text> {
        let file = self.changes_to(path).next()?;
        let is_taken_back = file.before.is_some_and(|before| before.bytes() == current.bytes());
        file.after.filter(|_| !is_taken_back).map(|after| after.to_text())
    }
}

/// The newest record, until its change has been made or has failed.
pub struct PendingRecord {
    path: PathBuf,
    bytes: u64,
    /// The newest first.
    older: Vec<PathBuf>,
}

impl PendingRecord {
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

/// Whether a record's name says that it is about this file, which is given by its real path.
pub fn is_tagged_with(record: &Path, file: &Path) -> bool {
    record.file_name().is_some_and(|name| name.to_string_lossy().contains(&tag(file)))
}

fn tag(path: &Path) -> String {
    format!("-{}", short_hash(&path.to_string_lossy()))
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".json")?.split('-').next()?.parse().ok().filter(|it| *it < u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_records_go_beyond_the_number_or_the_size() {
        let folder = tempfile::tempdir().unwrap();
        let history = History { folder: folder.path().to_owned() };
        let add = |summary: String| {
            let mut record = Record::default();
            record.summary = summary;
            history.push(&record).unwrap().keep();
            history.paths().iter().filter_map(|path| number_of(path)).collect::<Vec<_>>()
        };
        (0..202).for_each(|_| drop(add(String::new())));
        assert!(add(String::new()).into_iter().eq((4..=203).rev()));
        fs::File::create(&history.paths()[2]).unwrap().set_len(MAX_TOTAL_BYTES).unwrap();
        assert_eq!(add("x".repeat(SMALL_BYTES as usize)), [204, 203, 202]);
    }
}
