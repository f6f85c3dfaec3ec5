//! Writes all files of a change or none: lock, check, record, replace.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use super::atomic_write::{AtomicWrite, remove_empty_folders};
use super::history::History;
use super::record::Record;
use super::staging;
use super::undo::Undo;
use crate::edit::Change;
use crate::platform;
use crate::settings::Environment;

/// While one exists, no other hookctl of this user writes. Take it before reading what is to be changed.
pub struct Store<'a> {
    environment: &'a Environment,
    _lock: File,
}

impl<'a> Store<'a> {
    pub fn lock(environment: &'a Environment) -> Result<Self> {
        let acquire = || {
            platform::create_private_dir(&environment.state_dir)?;
            let mut builder = File::options();
            let lock = builder.create(true).append(true).read(true).open(environment.state_dir.join("lock"))?;
            platform::set_mode(&lock, 0o600)?;
            lock.lock().map(|()| lock)
        };
        let lock =
            acquire().with_context(|| format!("cannot keep an undo history in {}", environment.state_dir.display()))?;
        Ok(Self { environment, _lock: lock })
    }

    /// Writes all of the change or none of it.
    pub fn commit(&self, change: &Change) -> Result<()> {
        if change.files.is_empty() {
            return Ok(());
        }
        let writes = prepare(change, self.environment)?;
        // The record comes first, so that a change cut short can be undone too.
        let record = Record::of(&change.summary, &writes, self.environment);
        let saved = History::of(self.environment)
            .push(&record)
            .context("cannot save the undo record, so nothing was written")?;
        if let Err(error) = self.perform(&writes) {
            saved.withdraw();
            remove_empty_folders(&record.folders);
            return Err(error);
        }
        saved.keep();
        for deleted in change.files.iter().filter(|file| file.after.is_none()) {
            let is_inner = |folder: &&Path| !self.environment.cwd.starts_with(folder) && !folder.ends_with(".claude");
            remove_empty_folders(deleted.path.ancestors().skip(1).take_while(is_inner));
        }
        self.update_index(&writes)
    }

    pub fn undo(&self, undo: &Undo) -> Result<()> {
        let writes = prepare(&undo.change, self.environment)?;
        self.perform(&writes)?;
        remove_empty_folders(&undo.folders);
        fs::remove_file(&undo.record)?;
        self.update_index(&writes)
    }

    fn update_index(&self, writes: &[AtomicWrite]) -> Result<()> {
        for write in writes {
            staging::update_index(write).with_context(|| {
                let name = self.environment.display(&write.change.path);
                format!("the files were written, but git's index could not be updated for {name}")
            })?;
        }
        Ok(())
    }

    fn perform(&self, writes: &[AtomicWrite]) -> Result<()> {
        for (index, write) in writes.iter().enumerate() {
            if let Err(error) = write.perform() {
                // Stopping at the first failure leaves a moved hook in both files, never in neither.
                let reverted = writes[..index].iter().rev().try_for_each(AtomicWrite::revert);
                let state = if reverted.is_ok() { "nothing was changed" } else { "the files before it were changed" };
                return Err(
                    error.context(format!("cannot write {} ({state})", self.environment.display(&write.change.path)))
                );
            }
        }
        Ok(())
    }
}

/// Checks that every file can be written, without writing any.
pub fn check_writable(change: &Change, environment: &Environment) -> Result<()> {
    prepare(change, environment).map(drop)
}

fn prepare<'a>(change: &'a Change, environment: &Environment) -> Result<Vec<AtomicWrite<'a>>> {
    let one =
        |file| AtomicWrite::prepare(file).with_context(|| format!("cannot write {}", environment.display(&file.path)));
    change.files.iter().map(one).collect()
}
