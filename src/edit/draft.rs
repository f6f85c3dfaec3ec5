//! Edits to settings files that add up to one [`Change`].

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::editor::Editor;
use super::{Access, Change, FileChange, git_exclude};
use crate::settings::{Config, FileState, Format, Hook, HookFile, Scope, Source};
use crate::text::Text;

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
        ensure!(
            scope != Scope::Plugin || environment.plugin_root().is_some(),
            "this is not a plugin's folder: it has no {}. Go there, or name it with -C",
            crate::settings::plugin::MANIFEST
        );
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
        self.notes.extend(shared_note(self.config, file).filter(|note| !self.notes.contains(note)));
    }

    pub fn finish(self, summary: String) -> Result<Change> {
        let mut change = Change { summary, files: Vec::new(), notes: self.notes };
        for (file, editor) in self.editors.iter().filter(|(_, editor)| editor.has_edits()) {
            let before = (file.state != FileState::Absent).then(|| Text::clone(&file.document.text));
            if before.is_none() && file.source == Source::Local {
                git_exclude::keep_out_of_git(&mut change, &file.path)?;
            }
            let access = if file.source.is_shared() { Access::Usual } else { Access::Private };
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

pub fn shared_note(config: &Config, file: &HookFile) -> Option<String> {
    let name = config.environment.display(&file.path);
    match file.source {
        Source::Project => Some(format!("{name} is shared with your team: once committed, this is so for everybody")),
        Source::Plugin => Some(format!("{name} is part of the plugin: once published, this is so for all its users")),
        _ => None,
    }
}

/// The scope through which a hook can be changed, if any.
pub fn editable_scope(config: &Config, hook: &Hook) -> Option<Scope> {
    let (file, environment) = (&hook.file, &config.environment);
    let is_inline = file.format == Format::Manifest && file.document.get("hooks").is_some_and(|map| map.is_object());
    let is_in_own_manifest = is_inline && file.plugin_root() == environment.plugin_root();
    file.scope(environment).or(is_in_own_manifest.then_some(Scope::Plugin))
}

/// Fails, saying where else it can be changed, unless the hook is in a scope that hookctl writes to.
pub fn check_editable(config: &Config, hook: &Hook) -> Result<()> {
    let (id, place) = (&hook.id, config.place_of(hook));
    let owner = hook.file.owner.as_ref().map_or("", |owner| &owner.name);
    match hook.file.source {
        Source::User | Source::Project | Source::Local => Ok(()),
        Source::Plugin if editable_scope(config, hook).is_some() => Ok(()),
        Source::Plugin if hook.file.plugin_root() == config.environment.plugin_root() => {
            bail!("{id} is declared in a form that hookctl does not edit; change it in {place}")
        }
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
