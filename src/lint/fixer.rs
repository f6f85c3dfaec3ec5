//! Applies fixes in memory, round after round, until none is left.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::{Edit, Finding, Fix, Memory, Options, Report, Target};
use crate::edit::{Access, Change, FileChange};
use crate::json::Document;
use crate::platform::real_path;
use crate::script::Known;
use crate::settings::{Environment, Source, project};
use crate::text::{Files, Overlay, Splice, Text, count};

/// A fix can uncover another, but real files need few rounds.
const MAX_ROUNDS: usize = 50;

pub struct Fixed {
    pub change: Change,
    /// What is left afterwards.
    pub report: Report,
}

pub fn fix_all(targets: &[Target], options: &Options, allows_unsafe: bool) -> Result<Fixed> {
    let mut fixer = Fixer::default();
    let mut reports = Vec::new();
    for target in targets {
        let mut memory = Memory::lasting();
        let mut report = target.lint_with(&fixer.overlay, &memory, options)?;
        for _ in 0..MAX_ROUNDS {
            let allowed = |finding: &&Finding| finding.fix.as_ref().is_some_and(|fix| fix.is_safe || allows_unsafe);
            if !fixer.round(report.findings.iter().filter(allowed), &target.environment)? {
                break;
            }
            if memory.scripts.is_touched_by(&fixer.overlay) {
                memory.scripts = Known::with_facts();
            }
            report = target.lint_with(&fixer.overlay, &memory, options)?;
        }
        reports.push(report);
    }
    Ok(Fixed { change: fixer.into_change(), report: Report::join(reports) })
}

pub fn fix_one(finding: &Finding, environment: &Environment) -> Result<Change> {
    let mut fixer = Fixer::default();
    ensure!(
        fixer.round([finding].into_iter(), environment)?,
        "{}",
        fixer.notes.pop().unwrap_or("it has no fix".into())
    );
    Ok(fixer.into_change())
}

#[derive(Default)]
struct Fixer {
    overlay: Overlay,
    /// By real path: the path that a file is fixed under, and its text before the first fix.
    originals: BTreeMap<PathBuf, (PathBuf, Text)>,
    applied: usize,
    notes: Vec<String>,
}

/// The splices of one round in one file, by where they start.
type Accepted = BTreeMap<usize, Splice>;

impl Fixer {
    /// Applies the fixes that do not touch one another. Returns whether there was any.
    fn round<'a>(&mut self, findings: impl Iterator<Item = &'a Finding>, environment: &Environment) -> Result<bool> {
        let applied_before = self.applied;
        let mut accepted: BTreeMap<&Path, Accepted> = BTreeMap::new();
        // Asking the file system once for each file keeps a round quick.
        let mut claims = FxHashMap::default();
        for (finding, fix) in findings.filter_map(|finding| Some((finding, finding.fix.as_ref()?))) {
            let is_personal = is_personal(finding, fix, environment);
            let is_claimed = match claims.entry((fix.path.as_os_str(), is_personal)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.claim(finding, fix, is_personal, environment)?),
            };
            if !is_claimed {
                continue;
            }
            self.applied += usize::from(match &fix.edit {
                Edit::MakeExecutable => self.overlay.made_executable.insert(fix.path.clone()),
                Edit::Splices(splices) => accept(accepted.entry(&fix.path).or_default(), splices),
            });
        }
        for (path, splices) in accepted {
            let before = self.overlay.read(path)?;
            let after = before.spliced(&splices.into_values().collect::<Vec<_>>());
            ensure!(
                !breaks_syntax(path, before, after.clone()),
                "fixing {} would break it, so nothing was written",
                environment.display(path)
            );
            self.overlay.texts.insert(path.to_owned(), after);
        }
        Ok(self.applied > applied_before)
    }

    /// Whether the fix's file may be written. A cloned repository must not steer a fix to a file outside it.
    fn claim(&mut self, finding: &Finding, fix: &Fix, is_personal: bool, environment: &Environment) -> Result<bool> {
        let real = real_path(&fix.path)?;
        let root = real_path(project::checkout_root(&environment.project).unwrap_or(&environment.project))?;
        let root = if root == environment.home { real_path(&environment.project)? } else { root };
        let is_inside = real.strip_prefix(root).is_ok_and(|inner| inner.iter().all(|part| part != ".git"));
        if !is_inside && !is_personal {
            let note = format!("{} was not fixed: it lies outside the project", environment.display(&fix.path));
            self.notes.extend(Some(note).filter(|note| !self.notes.contains(note)));
            return Ok(false);
        }
        if !self.originals.contains_key(&real) {
            // The text that the finding was made on, so that a change since then is noticed when writing.
            let text = if fix.path == finding.place.path {
                Text::clone(&finding.place.text)
            } else {
                self.overlay.read(&fix.path)?
            };
            self.overlay.texts.insert(fix.path.clone(), text.clone());
            self.originals.insert(real.clone(), (fix.path.clone(), text));
        }
        // A file that is reached by two names is fixed under one.
        Ok(self.originals[&real].0 == fix.path)
    }

    fn into_change(mut self) -> Change {
        let files = self.originals.into_values().map(|(path, before)| FileChange {
            access: if self.overlay.made_executable.contains(&path) { Access::Executable } else { Access::Usual },
            after: self.overlay.texts.remove(&path),
            before: Some(before),
            path,
        });
        let files = files.filter(|file| !file.is_idle() || file.access == Access::Executable).collect();
        Change { summary: format!("fixed {}", count(self.applied, "problem")), files, notes: self.notes }
    }
}

/// Whether it mends one of the user's own files for the user's own hooks.
fn is_personal(finding: &Finding, fix: &Fix, environment: &Environment) -> bool {
    let is_users = |path: &Path| path.starts_with(&environment.config_dir);
    is_users(&fix.path)
        && finding.hooks.iter().all(|hook| hook.file.source == Source::User || is_users(&hook.file.path))
}

fn accept(accepted: &mut Accepted, splices: &[Splice]) -> bool {
    let touches = |splice: &Splice| {
        accepted.range(..=splice.span.end).next_back().is_some_and(|(_, other)| other.span.end >= splice.span.start)
    };
    let is_free = !splices.iter().any(touches);
    for splice in splices.iter().filter(|_| is_free) {
        let same_start = accepted.entry(splice.span.start).or_insert_with(|| Splice::insert(splice.span.start, ""));
        same_start.text.push_str(&splice.text);
        same_start.span.end = same_start.span.end.max(splice.span.end);
    }
    is_free
}

fn breaks_syntax(path: &Path, before: Text, after: Text) -> bool {
    let parse = match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Document::json,
        Some("md") => Document::frontmatter,
        _ => return false,
    };
    !parse(after).errors.is_empty() && parse(before).errors.is_empty()
}
