//! The earlier state that a file is compared with.

use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::Result;

use crate::edit::History;
use crate::git::{Repository, Revision};
use crate::lint::Context;
use crate::settings::{Hook, HookFile, State};
use crate::text::{Files, Text};

/// The commit that the files of one repository are compared with. They share it, so that each folder is unpacked once.
pub struct Commit<'a> {
    name: String,
    revision: Revision<'a>,
}

impl<'a> Commit<'a> {
    /// `None` before the first commit.
    pub fn of(repository: &'a Repository, context: &Context) -> Result<Option<Self>> {
        // `--base` is about the project's repository, not the one that holds the user's dotfiles.
        let base = context.base.filter(|_| context.config.environment.project.starts_with(&repository.root));
        let revision = match base {
            Some(base) => Some(repository.base(base)?),
            None => repository.last_commit()?,
        };
        Ok(revision.map(|revision| Self { name: base.unwrap_or("HEAD").to_owned(), revision }))
    }
}

pub struct Baseline<'a> {
    /// To follow "from": "HEAD".
    pub name: String,
    pub file: Arc<HookFile>,
    /// Where its scripts are as they were. Without it, only today's are known.
    pub commit: Option<&'a Revision<'a>>,
}

impl<'a> Baseline<'a> {
    /// `None` if the file is new or unchanged. `commit` is of the repository that the file really lies in.
    pub fn of(file: &HookFile, commit: Option<&'a Commit<'a>>, context: &Context) -> Result<Option<Self>> {
        let baseline = |text: Text, name: &str, commit| {
            let is_changed = text.as_str() != file.document.source();
            is_changed.then(|| Self { name: name.to_owned(), file: earlier_version(file, text), commit })
        };
        if let Some(text) = context.earlier_text(&file.path) {
            return Ok(baseline(text.clone(), "before this change", None));
        }
        if let Some(Commit { name, revision }) = commit {
            match revision.read(&context.fs.real_path(&file.path)?) {
                Ok(text) => return Ok(baseline(text, name, Some(revision))),
                Err(error) if error.kind() == ErrorKind::NotFound => revision.check()?,
                Err(error) => return Err(error.into()),
            }
        }
        let written = History::of(&context.config.environment).last_written(&file.path, &file.document.text);
        Ok(written.and_then(|text| baseline(text, "what hookctl last wrote", None)))
    }

    /// Those that were in force, or would have been but for a fault elsewhere in the file.
    pub fn hooks(&self) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (index, entry) in self.file.entries.iter().enumerate() {
            if entry.dropped.is_none() && !entry.handler.is_switched_off() {
                hooks.push(Hook { id: String::new(), file: self.file.clone(), index, state: State::Active });
            }
        }
        hooks
    }

    /// Drops the hooks that hookctl itself has since removed or changed, which was on purpose.
    pub fn drop_own_changes(&self, hooks: &mut Vec<&Hook>, context: &Context) {
        let mut undecided = hooks.clone();
        for change in History::of(&context.config.environment).changes_to(&self.file.path) {
            let [before, after] = [change.before, change.after]
                .map(|content| earlier_version(&self.file, content.map(|it| it.to_text()).unwrap_or_default()));
            // The newest change that has seen a hook decides.
            undecided.retain(|hook| !holds(&after, hook));
            for removed in undecided.extract_if(.., |hook| holds(&before, hook)) {
                hooks.retain(|hook| hook.index != removed.index);
            }
            if undecided.is_empty() || before.document.source() == self.file.document.source() {
                break;
            }
        }
    }
}

fn holds(file: &HookFile, hook: &Hook) -> bool {
    let action = hook.handler.action();
    file.entries.iter().any(|entry| {
        entry.event_name == hook.event_name
            && entry.matcher_text() == hook.matcher_text()
            && entry.handler.action() == action
    })
}

fn earlier_version(file: &HookFile, text: Text) -> Arc<HookFile> {
    Arc::new(HookFile { owner: file.owner.clone(), ..HookFile::parse(text, &file.path, file.source, file.format) })
}
