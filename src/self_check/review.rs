//! What a change has done to the hooks, found by linting with and without it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::changes::{Change, FileKind};
use crate::lint::projects::MARKERS;
use crate::lint::{Checked, Finding, Options, Report, Severity, Target, novelty, real_or_same};
use crate::script;
use crate::settings::hookctl_toml::{HookctlToml, TomlError};
use crate::settings::{Config, Hook, successor};
use crate::text::{Disk, Files, Overlay};

#[derive(Default)]
pub struct Review {
    /// The errors and warnings in the changed files, and those that the changes have caused elsewhere.
    pub findings: Vec<Finding>,
    pub toml_errors: Vec<TomlError>,
    /// They ran before, and are now gone, switched off or not loaded.
    pub lost_hooks: Vec<Hook>,
    /// The changed files of which Claude Code now loads nothing.
    pub skipped_files: Vec<PathBuf>,
}

impl Review {
    pub fn add(&mut self, change: &Change, target: &Target) -> Result<()> {
        let Some(path) = known_path(change, target)? else { return Ok(()) };
        let mut options = Options::default();
        options.earlier_texts.extend(change.earlier_text.clone().map(|text| (path.clone(), text)));
        let Checked { report: now, toml_error } = target.check(&Disk, &options)?;
        self.toml_errors.extend(toml_error.filter(|error| error.path == path));
        if now.files.iter().any(|file| file.path == path && file.problem().is_some()) {
            self.skipped_files.push(path.clone());
        }

        let mut is_old = vec![true; now.findings.len()];
        if let Some(files) = files_before(change, &path) {
            let before = target.check(&files, &Options::default())?.report;
            is_old = novelty::find_old(&now, &before);
            self.lost_hooks.extend(successor::pair(&live_hooks(&before), &live_hooks(&now)).gone.into_iter().cloned());
        }
        for (finding, is_old) in now.findings.into_iter().zip(is_old) {
            // Without the earlier text, only this rule knows of lost hooks, and it gives a plain removal as info.
            let tells_of_loss = finding.rule.name == "hooks-replaced" && change.earlier_text.is_none();
            if (finding.severity > Severity::Info || tells_of_loss) && (finding.place.path == path || !is_old) {
                self.findings.push(finding);
            }
        }
        Ok(())
    }
}

/// The path by which the target's lint knows the changed file. `None` if it has nothing to do with its hooks.
fn known_path(change: &Change, target: &Target) -> Result<Option<PathBuf>> {
    let environment = &target.environment;
    let config = Config::load(&Disk, environment, &target.request)?;
    let mut paths: Vec<PathBuf> = Vec::new();
    if change.kind == FileKind::Script {
        let hooks: Vec<&Hook> = config.hooks.iter().collect();
        for facts in script::analyse(&hooks, environment, &Disk).into_iter().flatten() {
            paths.extend(facts.files().iter().map(|file| file.path.clone()));
        }
    } else {
        paths.extend(config.files.iter().map(|file| file.path.clone()));
        paths.push(HookctlToml::path_in(&environment.project));
    }
    let real = real_or_same(&change.path, &Disk);
    let known = paths.into_iter().find(|path| *path == change.path || real_or_same(path, &Disk) == real);
    Ok(known.or_else(|| may_have_meant_hooks(change).then_some(real)))
}

/// Whether a file that is not loaded had hooks until now, or may have them where Claude Code does not look, such as
/// in `.claude/hooks/hooks.json`.
fn may_have_meant_hooks(change: &Change) -> bool {
    let had_hooks = change.earlier_text.as_ref().is_some_and(|text| text.as_str().contains("\nhooks:"));
    let is_stray = || {
        let is_marker = |folder: &Path| MARKERS.iter().any(|marker| folder.ends_with(marker));
        let is_in_claudes_folder = change.path.ancestors().take(3).any(is_marker);
        is_in_claudes_folder && change.path.extension().is_some_and(|extension| extension != "md")
    };
    change.kind == FileKind::Configuration && (had_hooks || is_stray())
}

/// The files without the change, as far as that is known.
fn files_before(change: &Change, path: &Path) -> Option<Overlay> {
    let mut files = Overlay::default();
    let mut text = change.earlier_text.clone();
    if change.kind == FileKind::Script {
        // A script that is missing or not executable is reported at its hook. Against a sound one, that is news.
        files.made_executable.insert(path.to_owned());
        text.get_or_insert_with(|| Disk.read(path).unwrap_or_default());
    }
    files.texts.insert(path.to_owned(), text?);
    Some(files)
}

fn live_hooks(report: &Report) -> Vec<&Hook> {
    report.hooks.iter().map(|checked| &checked.hook).filter(|hook| hook.state.is_live()).collect()
}
