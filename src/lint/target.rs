//! One project to lint, or some of its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Options, Report, lint_config, novelty};
use crate::claude::Event;
use crate::git::Repository;
use crate::settings::hookctl_toml::TomlError;
use crate::settings::{Config, Environment, Request, Source};
use crate::text::{Disk, Files, Text};

/// From this many projects on, they are linted on all cores.
const MANY_TARGETS: usize = 4;

#[derive(Clone, Debug)]
pub struct Target {
    pub environment: Environment,
    pub request: Request,
    /// Report only on what lies at or below these paths. Empty means everything.
    pub only: Vec<PathBuf>,
}

/// The result of [`Target::check`].
#[derive(Debug, Default)]
pub struct Checked {
    pub report: Report,
    /// If there is one, the report was made without hookctl.toml.
    pub toml_error: Option<TomlError>,
}

/// Lints what is on the disk.
pub fn lint(targets: &[Target], options: &Options) -> Result<Report> {
    let lint_one = |target: &Target| target.lint(&Disk, options);
    let reports: Vec<Result<Report>> = if targets.len() < MANY_TARGETS {
        targets.iter().map(lint_one).collect()
    } else {
        targets.par_iter().map(lint_one).collect()
    };
    let mut report = Report::join(reports.into_iter().collect::<Result<Vec<_>>>()?);
    if targets.len() > 1 {
        // Only a single project can be taken for the folder that Claude Code starts in.
        report.start_folder_notice = None;
    }
    let scripts: FxHashSet<PathBuf> = targets.iter().flat_map(Target::asked_scripts).cloned().collect();
    if !scripts.is_empty() {
        let run: FxHashSet<PathBuf> = report.scripts().map(|path| real_or_same(path, &Disk)).collect();
        report.unchecked.extend(scripts.into_iter().filter(|path| !run.contains(&real_or_same(path, &Disk))));
        report.unchecked.sort();
    }
    Ok(report)
}

impl Target {
    /// What `lint` checks when it is given no path: the project and the user's own hooks.
    pub fn of_session(environment: &Environment) -> Self {
        Self { environment: environment.clone(), request: Request::of(&Source::ALL).for_lint(false), only: Vec::new() }
    }

    pub fn lint(&self, files: &dyn Files, options: &Options) -> Result<Report> {
        let mut report = self.lint_old_and_new(files, options)?;
        if options.is_only_new {
            novelty::keep_new(&mut report, &self.lint_base(options)?);
        }
        Ok(report)
    }

    /// As [`Self::lint`], but a mistake in hookctl.toml does not stop it.
    pub fn check(&self, files: &dyn Files, options: &Options) -> Result<Checked> {
        match self.lint(files, options) {
            Ok(report) => Ok(Checked { report, toml_error: None }),
            Err(error) => {
                let toml_error = Some(error.downcast::<TomlError>()?);
                Ok(Checked { report: self.lint(files, &Options { is_isolated: true, ..options.clone() })?, toml_error })
            }
        }
    }

    fn lint_base(&self, options: &Options) -> Result<Report> {
        let project = &self.environment.project;
        let repository = Repository::open(project)?
            .with_context(|| format!("--new compares with a commit, but {} is not in git", project.display()))?;
        let base = match &options.base {
            Some(name) => Some(repository.base(name)?),
            None => repository.last_commit()?,
        };
        let Some(base) = base else { return Ok(Report::default()) };
        let checked = self.check(&base, &Options { is_only_new: false, is_for_base: true, ..options.clone() });
        base.check()?;
        Ok(checked?.report)
    }

    fn lint_old_and_new(&self, files: &dyn Files, options: &Options) -> Result<Report> {
        let config = Config::load(files, &self.environment, &self.request)?;
        let mut report = lint_config(&config, files, options)?;
        if self.only.is_empty() {
            return Ok(report);
        }
        let known: FxHashSet<PathBuf> = report.paths().map(Path::to_owned).collect();
        self.keep_asked(&mut report, files);
        let mut reports = vec![report];
        for path in self.only.iter().filter(|path| may_declare_hooks(path) && files.is_file(path)) {
            if !known.contains(path) {
                reports.push(self.lint_alone(path, files, options)?);
            }
        }
        Ok(Report::join(reports))
    }

    fn keep_asked(&self, report: &mut Report, files: &dyn Files) {
        let scripts: FxHashSet<PathBuf> = self.asked_scripts().map(|path| real_or_same(path, files)).collect();
        let is_asked = |path: &PathBuf| {
            self.only.iter().any(|asked| path.starts_with(asked))
                || !scripts.is_empty() && scripts.contains(&real_or_same(path, files))
        };
        report.findings.retain(|finding| {
            is_asked(&finding.place.path)
                || finding.hooks.iter().any(|hook| is_asked(&hook.file.path))
                || finding.fix.as_ref().is_some_and(|fix| is_asked(&fix.path))
        });
        report.hooks.retain(|checked| is_asked(&checked.hook.file.path) || checked.scripts.iter().any(is_asked));
        let with_hooks: FxHashSet<&PathBuf> = report.hooks.iter().map(|checked| &checked.hook.file.path).collect();
        report.files.retain(|file| is_asked(&file.path) || with_hooks.contains(&file.path));
    }

    /// A file that the project does not load is taken for what its name suggests.
    fn lint_alone(&self, path: &Path, files: &dyn Files, options: &Options) -> Result<Report> {
        let mut report = lint_config(&Config::of_file(files, &self.environment, path), files, options)?;
        report.findings.retain(|finding| finding.place.path == path || !finding.hooks.is_empty());
        Ok(report)
    }

    fn asked_scripts(&self) -> impl Iterator<Item = &PathBuf> {
        self.only.iter().filter(|path| is_script(path))
    }
}

/// A list of changed files may as well hold a tsconfig.json, which is not ours to judge or to fix.
fn may_declare_hooks(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_so = ["settings", "hooks", "plugin", "marketplace"].iter().any(|word| name.contains(word));
    let is_ours =
        |text: Text| ["hooks", "Hooks"].into_iter().chain(Event::names()).any(|it| text.as_str().contains(it));
    let is_in_claude_folder = path.iter().any(|folder| folder == ".claude");
    name.ends_with(".md")
        || name.ends_with(".json") && (is_named_so || is_in_claude_folder || Disk.read(path).map_or(true, is_ours))
}

/// Whether a path that the user has named is a file that only a hook can give a meaning.
pub(super) fn is_script(path: &Path) -> bool {
    !may_declare_hooks(path) && !path.ends_with("hookctl.toml") && path.is_file()
}

/// A file's one name, whichever links lead to it. The file need not exist.
pub fn real_or_same(path: &Path, files: &dyn Files) -> PathBuf {
    files.real_path(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_or_same(parent, files).join(name),
        _ => path.to_owned(),
    })
}
