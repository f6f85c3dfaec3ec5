//! The one way in which files are written: lock, check, record, replace.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::history::{Content, History, Record};
use super::write::{PendingWrite, remove_empty_folders};
use super::{Access, Change, FileChange};
use crate::platform;
use crate::settings::Environment;
use crate::text::Text;

/// While one exists, no other hookctl of this user writes. Take it before reading what is to be changed.
pub struct Writer<'a> {
    environment: &'a Environment,
    _lock: File,
}

impl<'a> Writer<'a> {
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
        Ok(())
    }

    pub fn undo(&self, undo: &Undo) -> Result<()> {
        self.perform(&prepare(&undo.change, self.environment)?)?;
        remove_empty_folders(&undo.folders);
        Ok(fs::remove_file(&undo.record)?)
    }

    fn perform(&self, writes: &[PendingWrite]) -> Result<()> {
        for (index, write) in writes.iter().enumerate() {
            if let Err(error) = write.perform() {
                // Stopping at the first failure leaves a moved hook in both files, never in neither.
                let reverted = writes[..index].iter().rev().try_for_each(PendingWrite::revert);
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
pub fn prepare<'a>(change: &'a Change, environment: &Environment) -> Result<Vec<PendingWrite<'a>>> {
    let one =
        |file| PendingWrite::prepare(file).with_context(|| format!("cannot write {}", environment.display(&file.path)));
    change.files.iter().map(one).collect()
}

/// The reverse of the last change.
pub struct Undo {
    pub change: Change,
    record: PathBuf,
    folders: Vec<PathBuf>,
}

impl Undo {
    /// With `forget`, the files stay as they are and only the record goes.
    pub fn plan(environment: &Environment, forget: bool) -> Result<Self> {
        let (record, path) =
            History::of(environment).last(&environment.project)?.context("there is nothing to undo here")?;
        if forget {
            return Ok(Self {
                change: Change::nothing(format!("forgot: {}", record.summary)),
                record: path,
                folders: Vec::new(),
            });
        }
        let mut files = Vec::new();
        for file in record.files.iter().rev() {
            let now = Text::read(&file.path).ok();
            let is = |content: &Option<Content>| content.as_ref().map(Content::bytes) == now.as_ref().map(Text::bytes);
            if is(&file.after) {
                let access = file.old_mode.map_or(Access::Usual, Access::Exactly);
                files.push(FileChange {
                    path: file.path.clone(),
                    before: now,
                    after: file.before.as_ref().map(Content::to_text),
                    access,
                });
            } else if !is(&file.before) {
                bail!(
                    "cannot undo \"{}\": {} has been changed since, and that edit would be lost. \
                     `hookctl undo --forget` skips this step",
                    record.summary,
                    environment.display(&file.path)
                );
            }
        }
        let summary = format!("{}: {}", if files.is_empty() { "already undone" } else { "undid" }, record.summary);
        Ok(Self { change: Change { summary, files, notes: Vec::new() }, record: path, folders: record.folders })
    }
}
