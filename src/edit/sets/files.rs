//! Decides what a new version of a set does to its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::ownership::{OwnedSet, Ownership, checksum};
use super::source::WantedFile;
use super::{Kept, KeptReason, Overwrite};
use crate::edit::change::read_if_there;
use crate::edit::{Access, Change, paths, scripts};
use crate::settings::{Config, Scope};

pub struct FilePlanner<'a> {
    pub config: &'a Config,
    pub ownership: &'a Ownership,
    pub name: &'a str,
    pub old: &'a OwnedSet,
    pub overwrite: Overwrite,
}

#[derive(Default)]
pub struct FilePlan {
    /// The set's files afterwards, with their checksums.
    pub owned: BTreeMap<String, String>,
    pub kept: Vec<Kept>,
}

impl FilePlan {
    fn keep(&mut self, path: &Path) {
        self.kept.push(Kept { hook: None, path: path.to_owned(), reason: KeptReason::Edited });
    }
}

impl FilePlanner<'_> {
    /// Adds the writes and deletions to `change`, which already has the set's hooks.
    pub fn plan(&self, change: &mut Change, wanted: &[WantedFile]) -> Result<FilePlan> {
        let mut plan = FilePlan::default();
        let of_others = self.files_of_other_sets()?;
        for file in wanted {
            self.install(change, &mut plan, file, of_others.contains(&file.path))?;
        }
        let mut going = Vec::new();
        for (name, recorded) in &self.old.files {
            let path = self.ownership.path_of(name);
            if of_others.contains(&path) || wanted.iter().any(|file| file.path == path) {
                continue;
            }
            let Some(text) = read_if_there(&path)? else { continue };
            let is_replaceable = checksum(&text) == *recorded || self.overwrite == Overwrite::Everything;
            if is_replaceable && !self.is_behind_link(&path) { going.push(path) } else { plan.keep(&path) }
        }
        scripts::delete_unused(self.config, change, &going)?;
        // What had to stay is still the set's, so that a later run can take it out.
        for (name, recorded) in &self.old.files {
            let path = self.ownership.path_of(name);
            if !of_others.contains(&path) && change.text_after(&path)?.is_some() {
                plan.owned.entry(name.clone()).or_insert_with(|| recorded.clone());
            }
        }
        Ok(plan)
    }

    fn install(&self, change: &mut Change, plan: &mut FilePlan, file: &WantedFile, is_shared: bool) -> Result<()> {
        let (environment, scope) = (&self.config.environment, self.ownership.scope);
        let shown = environment.display(&file.path);
        ensure!(!self.is_behind_link(&file.path), "{shown} is behind a link, and a set does not write through one");
        let (name, new_checksum) = (self.ownership.name_of(&file.path), checksum(&file.text));
        let recorded = self.old.files.get(&name);
        let is_forced = self.overwrite == Overwrite::Everything;
        let is_ours =
            recorded.is_some() || file.path.starts_with(paths::scripts_folder(scope, environment).join(self.name));
        let is_current = match read_if_there(&file.path)?.map(|text| (checksum(&text), text)) {
            None => false,
            Some((present, _)) if present == new_checksum && !(is_ours || is_shared || is_forced) => return Ok(()),
            Some((present, text)) if present == new_checksum => {
                (scripts::is_executable(&file.path) || !file.is_executable)
                    && (!file.needs_lf || text.bytes() == file.text.bytes())
            }
            Some((present, _)) if is_shared && !is_forced && recorded == Some(&present) => {
                bail!("{shown} also belongs to another set; --force replaces it for both")
            }
            Some((present, _)) if is_forced || recorded == Some(&present) => false,
            Some(_) if is_ours => {
                plan.keep(&file.path);
                plan.owned.insert(name, recorded.cloned().unwrap_or(new_checksum));
                return Ok(());
            }
            Some(_) => bail!("{shown} exists and is not from this set; rename it, or replace it with --force"),
        };
        plan.owned.insert(name, new_checksum);
        if !is_current {
            let access = if file.is_executable { Access::Executable } else { Access::Usual };
            change.put(&file.path, Some(file.text.clone()), access)?;
            scripts::prepare_for_clones(change, scope, &file.path, file.is_executable)?;
        }
        Ok(())
    }

    /// The project and local scopes share one hooks folder.
    fn files_of_other_sets(&self) -> Result<Vec<PathBuf>> {
        let twin = match self.ownership.scope {
            Scope::Project => Some(Ownership::read(Scope::Local, &self.config.environment)?),
            Scope::Local => Some(Ownership::read(Scope::Project, &self.config.environment)?),
            Scope::User | Scope::Plugin => None,
        };
        let others = self.ownership.others(self.name).chain(twin.iter().flat_map(|twin| twin.sets.values()));
        Ok(others.flat_map(|set| set.files.keys()).map(|name| self.ownership.path_of(name)).collect())
    }

    /// A clone could bring a link that leads anywhere.
    fn is_behind_link(&self, path: &Path) -> bool {
        let folder = paths::scripts_folder(self.ownership.scope, &self.config.environment);
        path.ancestors().take_while(|part| *part != folder).any(Path::is_symlink)
    }
}

/// What is wrong with an installed file, to follow its name.
pub fn fault(path: &Path, recorded_checksum: &str) -> Result<Option<&'static str>> {
    let Some(text) = read_if_there(path)? else { return Ok(Some("is missing")) };
    Ok(if checksum(&text) != recorded_checksum {
        Some("has been edited")
    } else if scripts::needs_lf(path, &text) && text.as_str().contains("\r\n") {
        Some("has CRLF line ends")
    } else if text.as_str().starts_with("#!") && !scripts::is_executable(path) {
        Some("is not executable")
    } else {
        None
    })
}
