//! From the paths given to `lint` to the projects and files that it reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::projects::{self, MARKERS};
use super::session::lint_with;
use super::{Cache, Options, Report, lint_config};
use crate::git::checkout_root;
use crate::platform::real_path;
use crate::settings::{Config, Environment, Request, Source, is_plugin};
use crate::text::{Overlay, absolute};

#[derive(Clone, Debug)]
pub struct Target {
    pub environment: Environment,
    pub request: Request,
    /// Report only on what lies at or below these paths. Empty means everything.
    pub only: Vec<PathBuf>,
}

/// From this many projects on, they are linted on all cores.
const MANY_TARGETS: usize = 4;

/// Lints what is on the disk.
pub fn lint(targets: &[Target], options: &Options) -> Result<Report> {
    let lint_one = |target: &Target| target.lint(&Overlay::default(), options);
    let reports: Vec<Result<Report>> = if targets.len() < MANY_TARGETS {
        targets.iter().map(lint_one).collect()
    } else {
        targets.par_iter().map(lint_one).collect()
    };
    Ok(Report::join(reports.into_iter().collect::<Result<Vec<_>>>()?))
}

impl Target {
    pub fn lint(&self, files: &Overlay, options: &Options) -> Result<Report> {
        self.lint_with(files, &Cache::default(), options)
    }

    pub(super) fn lint_with(&self, files: &Overlay, cache: &Cache, options: &Options) -> Result<Report> {
        let config = Config::load(files, &self.environment, &self.request)?;
        let mut report = lint_with(&config, files, cache, options)?;
        if self.only.is_empty() {
            return Ok(report);
        }
        let known: FxHashSet<PathBuf> = report.paths().map(Path::to_owned).collect();
        self.keep_asked(&mut report);
        let mut reports = vec![report];
        for path in self.only.iter().filter(|path| !known.contains(*path) && path.is_file()) {
            reports.push(self.lint_alone(path, files, options)?);
        }
        Ok(Report::join(reports))
    }

    fn keep_asked(&self, report: &mut Report) {
        let is_asked = |path: &PathBuf| self.only.iter().any(|asked| path.starts_with(asked));
        report.findings.retain(|finding| {
            is_asked(&finding.place.path)
                || finding.hooks.iter().any(|hook| is_asked(&hook.file.path))
                || finding.fix.as_ref().is_some_and(|fix| is_asked(&fix.path))
        });
        report.hooks.retain(|checked| is_asked(&checked.hook.file.path) || checked.scripts.iter().any(is_asked));
        let with_hooks: FxHashSet<&PathBuf> = report.hooks.iter().map(|checked| &checked.hook.file.path).collect();
        report.files.retain(|path| is_asked(path) || with_hooks.contains(path));
    }

    /// A file that the project does not load is taken for what its name suggests.
    fn lint_alone(&self, path: &Path, files: &Overlay, options: &Options) -> Result<Report> {
        if !path.extension().is_some_and(|extension| extension == "json" || extension == "md") {
            return Ok(Report { unchecked: vec![path.to_owned()], ..Report::default() });
        }
        let mut report = lint_config(&Config::of_file(files, &self.environment, path), files, options)?;
        report.findings.retain(|finding| finding.place.path == path || !finding.hooks.is_empty());
        Ok(report)
    }
}

/// Without paths, the one target is what `request` asks for in the current project.
pub fn targets(
    environment: &Environment,
    request: Request,
    paths: &[PathBuf],
    is_recursive: bool,
) -> Result<Vec<Target>> {
    if let Some(folder) = request.plugin_dirs.iter().find(|folder| !folder.is_dir()) {
        bail!("--plugin-dir {} is no folder", environment.display(folder));
    }
    if paths.is_empty() && !is_recursive {
        return Ok(vec![Target { environment: environment.clone(), request, only: Vec::new() }]);
    }
    // `None` stands for the whole project.
    let mut projects: BTreeMap<PathBuf, Option<Vec<PathBuf>>> = BTreeMap::new();
    for given in if paths.is_empty() { std::slice::from_ref(&environment.cwd) } else { paths } {
        let path = absolute(&environment.cwd, given);
        let metadata = path.metadata().with_context(|| format!("cannot read {}", given.display()))?;
        let is_marker = MARKERS.iter().any(|marker| path.ends_with(marker));
        let root = owning_project(&path, environment);
        if is_recursive && metadata.is_dir() && !is_marker {
            projects.extend(projects::below(&path).into_iter().map(|root| (root, None)));
        } else if root == path || is_marker {
            projects.insert(root, None);
        } else if let Some(only) = projects.entry(root).or_insert(Some(Vec::new())) {
            only.push(path);
        }
    }
    let target = |(root, only): (PathBuf, Option<Vec<PathBuf>>)| {
        let mut request = Request::repository();
        let only = only.unwrap_or_default();
        let is_personal = |path: &Path| {
            real_path(path).is_ok_and(|path| real_path(&environment.config_dir).is_ok_and(|own| path.starts_with(own)))
        };
        if is_personal(&root.join(".claude")) || only.iter().any(|path| is_personal(path)) {
            request.sources.push(Source::User);
        }
        Target { environment: Environment { cwd: root.clone(), ..environment.in_project(&root) }, request, only }
    };
    Ok(projects.into_iter().map(target).collect())
}

/// The nearest project or plugin at or above `path`.
fn owning_project(path: &Path, environment: &Environment) -> PathBuf {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let top = checkout_root(folder);
    let is_marked = |candidate: &&Path| {
        // The home's `.claude` is the user's, and owns only what is in it.
        MARKERS
            .iter()
            .map(|marker| candidate.join(marker))
            .any(|marker| marker.is_dir() && (*candidate != environment.home || path.starts_with(marker)))
            || is_plugin(&Overlay::default(), candidate)
    };
    let mut candidates = folder.ancestors().take_while(|candidate| top.is_none_or(|top| candidate.starts_with(top)));
    candidates.find(is_marked).or(top).unwrap_or(folder).to_owned()
}
