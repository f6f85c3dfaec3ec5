//! Named sets: hooks and scripts that are installed, upgraded and removed as one.
//!
//! A set changes only what `ownership` says that it installed, and only while that is still as it was installed.

mod files;
mod hooks;
mod ownership;
mod source;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use self::files::FilePlanner;
use self::hooks::{Installed, Present};
use self::ownership::{OwnedSet, Ownership};
pub use self::source::SetSource;
use self::source::Wanted;
use super::draft::Draft;
use super::recipes::RECIPES;
use super::{Change, add};
use crate::settings::{Config, Environment, Hook, Scope};
use crate::text::{count, join_words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Unedited,
    /// Also what the user has edited or disabled.
    Everything,
}

/// A hook or file of a set that stays as the user has made it.
#[derive(Debug, Serialize)]
pub struct Kept {
    /// The ID, if it is a hook.
    pub hook: Option<String>,
    pub path: PathBuf,
    pub reason: KeptReason,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum KeptReason {
    Edited,
    Disabled,
}

impl Kept {
    /// "3fa9c1 in .claude/settings.json has been disabled"
    pub fn describe(&self, environment: &Environment) -> String {
        let hook = self.hook.as_ref().map_or(String::new(), |id| format!("{id} in "));
        let reason = match self.reason {
            KeptReason::Edited => "edited",
            KeptReason::Disabled => "disabled",
        };
        format!("{hook}{} has been {reason}", environment.display(&self.path))
    }
}

/// A change, with what it has left alone. Only a set's change leaves anything.
pub struct Outcome {
    pub change: Change,
    pub kept: Vec<Kept>,
}

impl From<Change> for Outcome {
    fn from(change: Change) -> Self {
        Self { change, kept: Vec::new() }
    }
}

/// A name in one scope, whether or not anything is installed under it.
pub struct NamedSet<'a> {
    config: &'a Config,
    name: &'a str,
    ownership: Ownership,
}

impl<'a> NamedSet<'a> {
    /// Without a scope, it is the one in which the set is installed, or else the project's.
    pub fn open(config: &'a Config, name: &'a str, scope: Option<Scope>) -> Result<Self> {
        check_name(name)?;
        let mut installed = if scope.is_none() { Self::find_all(config, name)? } else { Vec::new() };
        if installed.len() > 1 {
            let scopes = join_words(installed.iter().map(|set| set.ownership.scope.to_string()), "and");
            bail!("the set {name} is in the {scopes} scopes; choose one with --scope");
        }
        match installed.pop() {
            Some(set) => Ok(set),
            None => Ok(Self {
                config,
                name,
                ownership: Ownership::read(scope.unwrap_or(Scope::Project), &config.environment)?,
            }),
        }
    }

    /// One for each scope in which the name is installed.
    pub fn find_all(config: &'a Config, name: &'a str) -> Result<Vec<Self>> {
        let mut found = Ownership::read_all(&config.environment)?;
        found.retain(|ownership| ownership.sets.contains_key(name));
        Ok(found.into_iter().map(|ownership| Self { config, name, ownership }).collect())
    }

    /// The names of all installed sets.
    pub fn names(environment: &Environment) -> Result<Vec<String>> {
        Ok(Ownership::read_all(environment)?.into_iter().flat_map(|ownership| ownership.sets.into_keys()).collect())
    }

    fn recorded(&self) -> Option<&OwnedSet> {
        self.ownership.sets.get(self.name)
    }

    fn settings_path(&self) -> PathBuf {
        self.ownership.scope.path(&self.config.environment)
    }

    fn present(&self) -> Result<Present<'a>> {
        Present::new(self.config, &self.settings_path(), self.ownership.others(self.name))
    }

    fn installed(&self) -> Result<Vec<Installed<'a>>> {
        self.recorded().map_or(Ok(Vec::new()), |set| self.present()?.installed(set))
    }

    /// Its hooks, the edited and disabled ones too.
    pub fn hooks(&self) -> Result<Vec<&'a Hook>> {
        Ok(self.installed()?.into_iter().filter_map(|hook| hook.present).collect())
    }

    /// Installs it, or upgrades it in place.
    pub fn install(&self, source: &SetSource, overwrite: Overwrite) -> Result<Outcome> {
        let wanted = source.wanted(self.name, self.ownership.scope, &self.config.environment)?;
        let mut planned = self.reconcile(&wanted, overwrite)?;
        let (name, file) = (self.name, self.config.environment.display(&self.settings_path()));
        let contents = match wanted.files.len() {
            0 => count(wanted.hooks.len(), "hook"),
            files => format!("{} and {}", count(wanted.hooks.len(), "hook"), count(files, "file")),
        };
        planned.change.summary = match self.recorded() {
            _ if planned.change.files.is_empty() => format!("the set {name} is already in {file}; nothing changed"),
            Some(set) if !set.removed => format!("updated the set {name} ({contents}) in {file}"),
            _ => format!("added the set {name} ({contents}) to {file}"),
        };
        planned.change.notes.extend(source.snippet.notes.iter().cloned());
        Ok(planned)
    }

    pub fn remove(&self, overwrite: Overwrite) -> Result<Outcome> {
        let name = self.name;
        if self.recorded().is_none() {
            let change = Change::nothing(format!("the set {name} is not installed; nothing changed"));
            return Ok(Outcome { change, kept: Vec::new() });
        }
        let mut planned = self.reconcile(&Wanted::default(), overwrite)?;
        let file = self.config.environment.display(&self.settings_path());
        planned.change.summary = match planned.change.files.is_empty() {
            true => format!("the set {name} has already been removed; nothing changed"),
            false => format!("removed the set {name} from {file}"),
        };
        Ok(planned)
    }

    /// Makes what is installed into `wanted`. Wanting no hooks removes the set.
    fn reconcile(&self, wanted: &Wanted, overwrite: Overwrite) -> Result<Outcome> {
        let Self { config, name, ownership } = self;
        let old = &self.recorded().cloned().unwrap_or_default();
        let mut draft = Draft::new(config);
        let file = draft.destination(ownership.scope)?;
        let hooks = self.present()?.plan(old, &wanted.hooks, &format!("hooks/{name}/"), overwrite)?;
        draft.notes.extend(add::notes_on_copies(config, file, &hooks.replacement.added));
        draft.notes.extend(add::notes_on_obstacles(config, file, &wanted.hooks));
        hooks.replacement.apply(&mut draft, file)?;
        draft.notes.extend(hooks.notes);
        let mut change = draft.finish(String::new())?;
        let beside =
            if change.files.is_empty() && hooks.owned == old.hooks { old.beside.clone() } else { hooks.beside };
        let files = FilePlanner { config, ownership, name, old, overwrite }.plan(&mut change, &wanted.files)?;
        let set = OwnedSet { hooks: hooks.owned, files: files.owned, beside, removed: wanted.hooks.is_empty() };
        let is_gone = set.removed && set.hooks.is_empty() && set.files.is_empty();
        ownership.record(&mut change, name, (!is_gone).then_some(set))?;
        Ok(Outcome { change, kept: hooks.kept.into_iter().chain(files.kept).collect() })
    }

    /// Each way in which it is not as it was installed, or not as `source` has it. Empty if all is well.
    pub fn drift(&self, source: Option<&SetSource>) -> Result<Vec<String>> {
        let environment = &self.config.environment;
        let Some(set) = self.recorded().filter(|set| !set.removed) else {
            return Ok(vec!["it is not installed".into()]);
        };
        let mut drift = Vec::new();
        for hook in self.installed()? {
            match (hook.present, hook.kept()) {
                (None, _) => drift.push(format!("its {} hook is missing", hook.recorded.event.name)),
                (_, Some(kept)) => drift.push(kept.describe(environment)),
                (Some(present), None) if !present.state.is_live() && !hook.recorded.handler.is_switched_off() => {
                    drift.push(format!("{} is {}", present.id, present.state.why().unwrap_or_default()));
                }
                _ => {}
            }
        }
        for (name, recorded) in &set.files {
            let path = self.ownership.path_of(name);
            drift.extend(files::fault(&path, recorded)?.map(|fault| format!("{} {fault}", environment.display(&path))));
        }
        if let Some(source) = source.filter(|_| drift.is_empty()) {
            let Outcome { change, kept } = self.install(source, Overwrite::Unedited)?;
            drift.extend(kept.iter().map(|kept| kept.describe(environment)));
            drift.extend(change.files.iter().map(|file| format!("{} is out of date", environment.display(&file.path))));
        }
        Ok(drift)
    }
}

/// The name becomes a folder, and a word of a command.
fn check_name(name: &str) -> Result<()> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.len() <= 64 && name.chars().all(is_plain),
        "`{name}` cannot be a set's name: use up to 64 letters, digits, `.`, `_` and `-`, and start with a letter or digit"
    );
    ensure!(RECIPES.iter().all(|recipe| recipe.name != name), "`{name}` is a recipe; give the set another name");
    Ok(())
}
