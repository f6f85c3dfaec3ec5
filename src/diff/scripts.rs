//! How the files that a hook reaches differ between two states.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use similar::{ChangeTag, TextDiff};

use super::changes::Detail;
use super::side::{Side, Version};
use super::{Line, ScriptChange, guard};
use crate::git::Repository;
use crate::redact;
use crate::script::{EffectKind, Facts, Language, Runner};
use crate::text::{Presence, Text, absolute};

/// After this, the lines that are left are shown as replaced whole.
const DIFF_TIME: Duration = Duration::from_millis(200);
/// The share of lines that a renamed file keeps, as in git.
const RENAME_SIMILARITY: f32 = 0.5;

#[derive(Default)]
pub struct FileDifferences {
    pub details: Vec<Detail>,
    pub changes: Vec<Arc<ScriptChange>>,
}

/// Compares each file once, however many hooks reach it.
pub struct Scripts<'a> {
    repository: &'a Repository,
    /// By the old and the new path. `None` if they have the same bytes.
    compared: FxHashMap<(PathBuf, PathBuf), Option<Arc<ScriptChange>>>,
}

impl<'a> Scripts<'a> {
    pub fn new(repository: &'a Repository) -> Self {
        Self { repository, compared: FxHashMap::default() }
    }

    pub fn differences(&mut self, old: Version, new: Version) -> FileDifferences {
        let (before, after) = (reached(old), reached(new));
        let mut found = FileDifferences::default();
        let mut left: Vec<&PathBuf> = before.difference(&after).collect();
        for path in &after {
            // A path that was there before is the same file, even if the hook did not reach it then.
            let is_new = !before.contains(path) && !is_file(old.side, path);
            let renamed = left.iter().position(|earlier| is_new && is_rename(old.side, earlier, new.side, path));
            let earlier = renamed.map_or(path, |index| left.remove(index));
            self.compare(old, earlier, new, path, &mut found);
        }
        for path in left.into_iter().filter(|path| is_file(old.side, path) && !is_file(new.side, path)) {
            found.details.push(Detail::changed(format!("script deleted: {}", new.side.environment.display(path))));
        }
        found
    }

    fn compare(&mut self, old: Version, earlier: &Path, new: Version, path: &Path, found: &mut FileDifferences) {
        let environment = new.side.environment;
        let name = environment.display(path);
        if let (Some(was), Some(is)) = (old.side.submodule_holding(path), new.side.submodule_holding(path))
            && was != is
        {
            let text = format!("{name} is in a submodule that went from {:.7} to {:.7}", was.commit, is.commit);
            return found.details.push(Detail::changed(text + "; its lines are not compared"));
        }
        match (presence(old.side, earlier), presence(new.side, path)) {
            (Presence::File { is_executable: was, .. }, Presence::File { is_executable: is, .. }) if was != is => {
                match (is_started_by_path(new, path), is) {
                    (true, false) => found.details.push(Detail::loss(format!("script no longer executable: {name}"))),
                    (true, true) => found.details.push(Detail::changed(format!("script now executable: {name}"))),
                    (false, _) => {}
                }
            }
            (_, Presence::File { .. }) => {}
            (Presence::File { .. }, _) => return found.details.push(Detail::loss(format!("script deleted: {name}"))),
            _ => return,
        }
        if earlier != path {
            found.details.push(Detail::changed(format!("script renamed: {} to {name}", environment.display(earlier))));
        }

        let key = (earlier.to_owned(), path.to_owned());
        let compared =
            self.compared.entry(key).or_insert_with(|| change(old.side, earlier, new.side, path).map(Arc::new));
        let Some(change) = compared.clone() else { return };
        if !change.lines.is_empty() {
            let how = if is_file(old.side, earlier) { "changed" } else { "added" };
            found.details.push(Detail::changed(format!("script {how}: {name}")));
            found.changes.push(change);
            if self.repository.attributes(path).is_filtered {
                found.details.push(Detail::changed("git filters it, which may account for some of its changed lines"));
            }
        }
        if gains_crlf(old.side, earlier, new, path) && !self.repository.converts_line_ends(path) {
            found.details.push(Detail::loss(format!("script now has CRLF line ends, which break it: {name}")));
        }
    }
}

/// Its scripts and modules, and for a guard the lists of rules that it reads from beside them.
fn reached(version: Version) -> BTreeSet<PathBuf> {
    let Some(facts) = version.facts() else { return BTreeSet::new() };
    let launched = facts.launches.iter().filter_map(|launch| Some(launch.file.as_ref()?.path.clone()));
    let mut paths: BTreeSet<PathBuf> =
        facts.files().into_iter().map(|file| file.path.clone()).chain(launched).collect();
    if guard::is_guard(version) {
        let lists = lists_beside(version, facts, &paths);
        paths.extend(lists);
    }
    paths
}

/// The files of data that the code reads or names, and does not write, in `.claude` or beside its scripts.
fn lists_beside(version: Version, facts: &Facts, scripts: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let project = &version.side.environment.project;
    let mut folders: BTreeSet<PathBuf> = scripts.iter().filter_map(|path| Some(path.parent()?.to_owned())).collect();
    folders.remove(project);
    folders.insert(project.join(".claude"));
    let (mut found, mut written) = (Vec::new(), Vec::new());
    for effect in &facts.effects {
        let path = effect.target.as_deref().map(|target| absolute(project, target));
        match effect.kind {
            EffectKind::ReadsFile => found.extend(path.filter(|path| folders.iter().any(|it| path.starts_with(it)))),
            EffectKind::WritesFile(_) => written.extend(path),
            _ => {}
        }
    }
    // The analysis does not see every read, as that of `grep -f`.
    let is_named = |path: &PathBuf| facts.mentions(&path.file_name().unwrap_or_default().to_string_lossy());
    found.extend(folders.iter().flat_map(|folder| version.side.data_files_in(folder)).filter(is_named));
    found.retain(|path| !written.contains(path) && version.side.settings_files().iter().all(|it| it.path != *path));
    found
}

/// Whether the first script of one is that of the other under a new name. `None` unless both start a script.
pub fn are_renamed(old: Version, new: Version) -> Option<bool> {
    let script = |version: Version| Some(version.facts()?.launches.first()?.file.as_ref()?.path.clone());
    Some(is_rename(old.side, &script(old)?, new.side, &script(new)?))
}

fn is_rename(old: &Side, earlier: &Path, new: &Side, path: &Path) -> bool {
    let (Some(before), Some(after)) = (read(old, earlier), read(new, path)) else { return false };
    let [before, after] = [&before, &after].map(|text| text.as_str().lines().collect::<Vec<_>>());
    // Two short scripts may share nothing but their first line.
    let [before, after] =
        [&before, &after].map(|lines| &lines[usize::from(lines.len() > 1 && lines[0].starts_with("#!"))..]);
    before == after
        || !is_file(new, earlier)
            && TextDiff::configure().timeout(DIFF_TIME).diff_slices(before, after).ratio() >= RENAME_SIMILARITY
}

/// `None` if the bytes are the same. If only the line ends differ, it has no lines.
pub fn change(old: &Side, earlier: &Path, new: &Side, path: &Path) -> Option<ScriptChange> {
    let (before, after) = (read(old, earlier), read(new, path));
    let renamed_from = (earlier != path).then(|| earlier.to_owned());
    let lines = match (&before, &after) {
        (Some(before), Some(after)) if before.bytes() == after.bytes() => return None,
        (_, Some(after)) if !after.as_str().contains('\0') => changed_lines(&before.unwrap_or_default(), after),
        // Of a file past the size limit, only the size is known.
        (None, None) if presence(old, earlier) == presence(new, path) => return None,
        _ => vec![Line { is_added: true, number: 1, text: "(a binary or very large file)".into() }],
    };
    Some(ScriptChange { path: path.to_owned(), renamed_from, lines })
}

/// The true lines are compared, so that a changed credential shows, and the hidden ones are kept.
fn changed_lines(before: &Text, after: &Text) -> Vec<Line> {
    let [true_before, true_after] = [before, after].map(|text| text.as_str().lines().collect::<Vec<_>>());
    let hidden = [before, after].map(|text| redact::text(text.as_str()));
    let [shown_before, shown_after] = hidden.each_ref().map(|text| text.lines().collect::<Vec<_>>());
    let mut lines = Vec::new();
    for change in TextDiff::configure().timeout(DIFF_TIME).diff_slices(&true_before, &true_after).iter_all_changes() {
        let (shown, index) = match change.tag() {
            ChangeTag::Equal => continue,
            ChangeTag::Delete => (&shown_before, change.old_index()),
            ChangeTag::Insert => (&shown_after, change.new_index()),
        };
        let index = index.unwrap_or_default();
        let text = shown.get(index).copied().unwrap_or_default().to_owned();
        lines.push(Line { is_added: change.tag() == ChangeTag::Insert, number: index + 1, text });
    }
    lines
}

/// A shell and a `#!` line both take the carriage return for part of the line.
fn gains_crlf(old: &Side, earlier: &Path, new: Version, path: &Path) -> bool {
    let is_shell = Language::of_extension(&path.to_string_lossy()).is_some_and(Language::is_shell);
    let has_crlf = |text: Text| text.as_str().contains("\r\n");
    (is_shell || is_started_by_path(new, path))
        && read(new.side, path).is_some_and(has_crlf)
        && read(old, earlier).is_some_and(|text| !has_crlf(text))
}

fn is_started_by_path(version: Version, path: &Path) -> bool {
    let mut launches = version.facts().into_iter().flat_map(|facts| &facts.launches);
    launches.any(|launch| launch.runner == Runner::Direct && launch.file.as_ref().is_some_and(|file| file.path == path))
}

fn presence(side: &Side, path: &Path) -> Presence {
    side.files().map_or(Presence::Missing, |files| files.presence(path))
}

fn is_file(side: &Side, path: &Path) -> bool {
    matches!(presence(side, path), Presence::File { .. })
}

pub fn read(side: &Side, path: &Path) -> Option<Text> {
    side.files()?.read(path).ok()
}
