//! The files with the fixes so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::edit::{Access, Change, FileChange};
use crate::git;
use crate::json::{Document, Node};
use crate::lint::{Edit, Finding, Fix};
use crate::platform::real_path;
use crate::settings::{Config, Environment, HookFile, Source};
use crate::text::{Files, Overlay, Splice, Text, count};

#[derive(Default)]
pub(super) struct Draft {
    overlay: Overlay,
    /// By real path.
    files: BTreeMap<PathBuf, FixedFile>,
    notes: Vec<String>,
}

struct FixedFile {
    /// A file that is reached by two names is fixed under the first.
    path: PathBuf,
    before: Text,
    fixes: usize,
}

/// The splices of one round in one file, by where they start.
type Accepted = BTreeMap<usize, Splice>;

impl Draft {
    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// Applies those of the findings' fixes that do not touch one another, and returns their number.
    pub fn apply(&mut self, findings: &[Finding], environment: &Environment) -> Result<usize> {
        let mut applied = 0;
        let mut accepted: BTreeMap<&Path, Accepted> = BTreeMap::new();
        let mut real_paths: FxHashMap<&Path, PathBuf> = FxHashMap::default();
        let root = writable_root(environment)?;
        for finding in findings {
            let Some(fix) = &finding.fix else { continue };
            if !real_paths.contains_key(fix.path.as_path()) {
                real_paths.insert(&fix.path, real_path(&fix.path)?);
            }
            let real = &real_paths[fix.path.as_path()];
            // A cloned repository must not steer a fix to a file outside it.
            let is_inside = real.strip_prefix(&root).is_ok_and(|inner| inner.iter().all(|part| part != ".git"));
            if !is_inside && !is_personal(finding, fix, environment) {
                self.note_unfixed(&fix.path, "it lies outside the project", environment);
                continue;
            }
            self.open(real, finding, fix)?;
            let Some(file) = self.files.get_mut(real).filter(|file| file.path == fix.path) else { continue };
            let is_applied = match &fix.edit {
                Edit::MakeExecutable => self.overlay.made_executable.insert(fix.path.clone()),
                Edit::Splices(splices) => accept(accepted.entry(&fix.path).or_default(), splices),
            };
            if is_applied {
                applied += 1;
                file.fixes += 1;
            }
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
        Ok(applied)
    }

    /// Keeps the file's text from before its first fix.
    fn open(&mut self, real: &Path, finding: &Finding, fix: &Fix) -> Result<()> {
        if self.files.contains_key(real) {
            return Ok(());
        }
        // The text that the finding was made on, so that a change since then is noticed when writing.
        let before = if fix.path == finding.place.path {
            Text::clone(&finding.place.text)
        } else {
            self.overlay.read(&fix.path)?
        };
        self.overlay.texts.insert(fix.path.clone(), before.clone());
        let file = FixedFile { path: fix.path.clone(), before, fixes: 0 };
        self.files.insert(real.to_owned(), file);
        Ok(())
    }

    /// Takes back the fixes of each file that they leave worse off.
    ///
    /// One fix may rely on a second, as a renamed key does on the merging of duplicates, and that one may be ignored.
    pub fn withdraw_harmful(&mut self, environment: &Environment) {
        let harms = self.files.values().filter_map(|file| Some((file.path.clone(), self.harm_to(file, environment)?)));
        for (path, harm) in harms.collect::<Vec<_>>() {
            self.withdraw(&path, &format!("{harm} until its other problems are mended"), environment);
        }
    }

    /// Takes back the fixes of one file, if it has any.
    pub fn withdraw(&mut self, path: &Path, reason: &str, environment: &Environment) {
        if self.overlay.texts.remove(path).is_some() {
            self.files.retain(|_, file| file.path != path);
            self.note_unfixed(path, reason, environment);
        }
    }

    fn harm_to(&self, file: &FixedFile, environment: &Environment) -> Option<&'static str> {
        file.path.extension().filter(|extension| *extension == "json" || *extension == "md")?;
        let fixed = Config::of_file(&self.overlay, environment, &file.path);
        let after = fixed.files.first()?;
        let before = HookFile::parse(file.before.clone(), &file.path, after.source, after.format);
        let replaced_keys = |file: &HookFile| file.document.root.as_ref().map_or(0, count_replaced_keys);
        if !before.is_loaded() {
            None
        } else if !after.is_loaded() {
            Some("Claude Code would skip all of it")
        } else if replaced_keys(after) > replaced_keys(&before) {
            Some("Claude Code would lose hooks to a duplicate key")
        } else {
            None
        }
    }

    fn note_unfixed(&mut self, path: &Path, reason: &str, environment: &Environment) {
        let note = format!("{} was not fixed: {reason}", environment.display(path));
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn into_change(mut self) -> Change {
        let mut fixes = 0;
        let mut files = Vec::new();
        for file in self.files.into_values() {
            let is_made_executable = self.overlay.made_executable.contains(&file.path);
            let change = FileChange {
                access: if is_made_executable { Access::Executable } else { Access::Usual },
                after: self.overlay.texts.remove(&file.path),
                before: Some(file.before),
                path: file.path,
            };
            if is_made_executable || !change.is_idle() {
                fixes += file.fixes;
                files.push(change);
            }
        }
        Change { summary: format!("fixed {}", count(fixes, "problem")), files, notes: self.notes }
    }
}

fn count_replaced_keys(node: &Node) -> usize {
    let in_members = node.all_members().iter().map(|it| usize::from(it.is_replaced) + count_replaced_keys(&it.node));
    in_members.chain(node.items().iter().map(count_replaced_keys)).sum()
}

/// The checkout, unless that is the home folder, and otherwise the project.
fn writable_root(environment: &Environment) -> Result<PathBuf> {
    let root = real_path(git::checkout_root(&environment.project).unwrap_or(&environment.project))?;
    Ok(if root == environment.home { real_path(&environment.project)? } else { root })
}

/// Whether it mends one of the user's own files for the user's own hooks.
fn is_personal(finding: &Finding, fix: &Fix, environment: &Environment) -> bool {
    let is_users = |path: &Path| path.starts_with(&environment.config_dir);
    is_users(&fix.path)
        && finding.hooks.iter().all(|hook| hook.file.source == Source::User || is_users(&hook.file.path))
}

/// Adds the splices of one fix, unless one of them touches an accepted one.
fn accept(accepted: &mut Accepted, splices: &[Splice]) -> bool {
    let touches = |splice: &Splice| {
        accepted.range(..=splice.span.end).next_back().is_some_and(|(_, other)| other.span.end >= splice.span.start)
    };
    if splices.iter().any(touches) {
        return false;
    }
    for splice in splices {
        let same_start = accepted.entry(splice.span.start).or_insert_with(|| Splice::insert(splice.span.start, ""));
        same_start.text.push_str(&splice.text);
        same_start.span.end = same_start.span.end.max(splice.span.end);
    }
    true
}

fn breaks_syntax(path: &Path, before: Text, after: Text) -> bool {
    let parse = match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Document::json,
        Some("md") => Document::frontmatter,
        _ => return false,
    };
    !parse(after).errors.is_empty() && parse(before).errors.is_empty()
}
