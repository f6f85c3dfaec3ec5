//! Edits to settings files that add up to one [`Change`].

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::editor::Editor;
use super::{Access, Change, FileChange};
use crate::settings::git::Repository;
use crate::settings::{Config, FileState, Hook, HookFile, Scope, Source};
use crate::text::{Splice, Text};

pub struct Draft<'a> {
    pub config: &'a Config,
    /// In the order in which they will be written.
    editors: Vec<(&'a HookFile, Editor)>,
    pub notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, editors: Vec::new(), notes: Vec::new() }
    }

    /// The file of a scope, if Claude Code would load what is added to it.
    pub fn destination(&self, scope: Scope) -> Result<&'a Arc<HookFile>> {
        let environment = &self.config.environment;
        let path = scope.path(environment);
        let Some(file) = self.config.files.iter().find(|file| file.path == path) else {
            bail!("here the {scope} settings are your user settings; use --scope user");
        };
        match &file.state {
            FileState::Skipped(reason) if file.document.errors.is_empty() => {
                bail!(
                    "cannot edit {}: Claude Code skips this file ({reason}). `hookctl lint` says more",
                    environment.display(&path)
                )
            }
            _ => Ok(file),
        }
    }

    pub fn edit<T>(&mut self, file: &'a HookFile, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        let name = self.config.environment.display(&file.path);
        if let FileState::Unreadable(reason) = &file.state {
            bail!("cannot edit {name}: {reason}");
        }
        let explain = |error| anyhow!("cannot edit {name}: {error}. `hookctl lint --fix` may mend it");
        let editor = match self.editors.iter().position(|(open, _)| open.path == file.path) {
            Some(index) => &mut self.editors[index].1,
            None => &mut self.editors.push_mut((file, Editor::new(&file.document).map_err(explain)?)).1,
        };
        edit(editor).map_err(explain)
    }

    pub fn note_if_shared(&mut self, file: &HookFile) {
        let note = shared_note(self.config, file);
        if file.source == Source::Project && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn finish(self, summary: String) -> Result<Change> {
        let mut change = Change { summary, files: Vec::new(), notes: self.notes };
        for (file, editor) in self.editors.iter().filter(|(_, editor)| editor.has_edits()) {
            let before = (file.state != FileState::Absent).then(|| Text::clone(&file.document.text));
            if before.is_none() && file.source == Source::Local {
                change.files.extend(keep_out_of_git(&file.path)?);
            }
            let access = if file.source == Source::Project { Access::Usual } else { Access::Private };
            change.files.push(FileChange {
                path: file.path.clone(),
                before,
                after: Some(editor.text().clone()),
                access,
            });
        }
        change.files.retain(|file| !file.is_idle());
        Ok(change)
    }
}

pub fn shared_note(config: &Config, file: &HookFile) -> String {
    format!(
        "{} is shared with your team: once committed, this is so for everybody",
        config.environment.display(&file.path)
    )
}

/// The rule goes where it changes nothing that the team shares.
fn keep_out_of_git(local: &Path) -> Result<Option<FileChange>> {
    let Some(repository) = Repository::containing(local).filter(|repository| !repository.is_ignored(local)) else {
        return Ok(None);
    };
    let path = repository.private_ignore_file();
    let before = path
        .exists()
        .then(|| Text::read(&path))
        .transpose()
        .with_context(|| format!("cannot read {}", path.display()))?;
    let old = before.clone().unwrap_or_default();
    let separator = if old.as_str().is_empty() || old.as_str().ends_with('\n') { "" } else { "\n" };
    let after =
        old.spliced(&[Splice::insert(old.as_str().len(), format!("{separator}**/.claude/settings.local.json\n"))]);
    Ok(Some(FileChange { path, before, after: Some(after), access: Access::Usual }))
}

/// Fails, saying where else it can be changed, unless the hook is in the user, project or local settings.
pub fn check_editable(config: &Config, hook: &Hook) -> Result<()> {
    let (id, place) = (&hook.id, config.place_of(hook));
    let owner = hook.file.owner.as_ref().map_or("", |owner| &owner.name);
    match hook.file.source {
        Source::User | Source::Project | Source::Local => Ok(()),
        Source::Managed => {
            bail!("{id} is a managed hook, which is read-only here; your administrator can change it in {place}")
        }
        Source::Plugin => bail!(
            "{id} belongs to the plugin {owner}, which is read-only here; switch the plugin off with /plugin in Claude \
             Code, or change its source in {place}"
        ),
        Source::Skill | Source::Agent => {
            bail!("{id} is in the frontmatter of `{owner}`, which is read-only here; change it in {place}")
        }
        Source::Flag => bail!("{id} comes from --settings, which is read-only here; change it in {place}"),
    }
}
