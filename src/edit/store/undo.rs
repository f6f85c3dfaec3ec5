//! Finds the changes that concern a project, and plans the reverse of the last.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, anyhow, bail};

use super::history::{History, is_tagged_with};
use super::record::{Content, FileRecord, Record, Unreadable};
use crate::edit::{Access, Change, FileChange, git_exclude};
use crate::platform::real_path;
use crate::settings::{Environment, Scope};
use crate::text::{Text, count};

/// The reverse of the last change.
pub struct Undo {
    pub change: Change,
    pub(super) record: PathBuf,
    pub(super) folders: Vec<PathBuf>,
}

/// A change that `undo` can reach from this project.
pub struct UndoStep {
    pub time: Option<SystemTime>,
    pub summary: String,
    pub files: Vec<PathBuf>,
    pub is_readable: bool,
}

impl Undo {
    /// With `forget`, the files stay as they are and only the record goes.
    pub fn plan(environment: &Environment, forget: bool) -> Result<Self> {
        let mut unreadable = Vec::new();
        let mut elsewhere = Vec::new();
        for (path, relation) in relations(environment) {
            let only_record =
                |summary| Self { change: Change::nothing(summary), record: path.clone(), folders: Vec::new() };
            match relation {
                Relation::Ours(record) if forget => return Ok(only_record(format!("forgot: {}", record.summary))),
                Relation::Ours(record) => {
                    let mut change =
                        reverse(&record, environment).map_err(|error| anyhow!("{error}{}", appended(&unreadable)))?;
                    change.notes.extend(unreadable);
                    // The user's settings belong to every project, so their change may not be the one that was meant.
                    if record.project.is_none() {
                        change.notes.extend(note_on_later_changes(&elsewhere, environment));
                    }
                    return Ok(Self { change, record: path, folders: record.folders });
                }
                Relation::Unreadable { why, is_ours: true } if forget => {
                    return Ok(only_record(format!("forgot a record that {why}")));
                }
                Relation::Unreadable { why, .. } => {
                    unreadable.push(format!("skipped the record {}, which {why}", environment.display(&path)));
                }
                Relation::Elsewhere(record) => elsewhere.push(record),
            }
        }
        bail!("there is nothing to undo here{}", appended(&unreadable))
    }

    /// The newest first.
    pub fn list(environment: &Environment) -> Vec<UndoStep> {
        let mut steps = Vec::new();
        for (path, relation) in relations(environment) {
            let time = path.metadata().and_then(|metadata| metadata.modified()).ok();
            match relation {
                Relation::Ours(Record { summary, files, .. }) => {
                    let files = files.into_iter().map(|file| file.path).collect();
                    steps.push(UndoStep { time, summary, files, is_readable: true });
                }
                Relation::Unreadable { why, is_ours: true } => {
                    let summary = format!("a record that {why}");
                    steps.push(UndoStep { time, summary, files: Vec::new(), is_readable: false });
                }
                _ => {}
            }
        }
        steps
    }
}

/// Notes, to follow an error.
fn appended(notes: &[String]) -> String {
    notes.iter().map(|note| format!("; {note}")).collect()
}

/// What a record has to do with this project.
enum Relation {
    /// It is about this project or the user's settings. Its paths are those of today.
    Ours(Record),
    Elsewhere(Record),
    /// Only its file name can tell whose it is.
    Unreadable {
        why: Unreadable,
        is_ours: bool,
    },
}

/// Every record with its file, the newest first. Each is read when it is reached.
fn relations(environment: &Environment) -> impl Iterator<Item = (PathBuf, Relation)> {
    let mut former_names = Vec::new();
    History::of(environment).paths().into_iter().map(move |path| {
        let relation = match Record::read(&path) {
            Ok(record) => relation(record, &environment.project, &mut former_names),
            Err(why) => {
                let settings = Scope::available(environment).into_iter().map(|scope| scope.path(environment));
                let is_ours =
                    settings.filter_map(|file| real_path(&file).ok()).any(|file| is_tagged_with(&path, &file));
                Relation::Unreadable { why, is_ours }
            }
        };
        (path, relation)
    })
}

/// `former_names` collects the paths that newer records have shown to be this project before it was renamed.
fn relation(mut record: Record, project: &Path, former_names: &mut Vec<PathBuf>) -> Relation {
    let Some(recorded) = record.project.clone() else { return Relation::Ours(record) };
    if recorded == project || record.files.iter().all(|file| file.path.starts_with(project.join(".claude"))) {
        return Relation::Ours(record);
    }
    if recorded.exists() || !record.may_be_of(project) {
        return Relation::Elsewhere(record);
    }
    let (old, new) = renamed_folder(&recorded, project);
    record.follow_rename(old, new);
    if former_names.contains(&recorded) || record.files.iter().all(|file| holds(&file.path, file.after.as_ref())) {
        former_names.push(recorded);
        return Relation::Ours(record);
    }
    record.project = Some(recorded);
    Relation::Elsewhere(record)
}

/// If a project has moved from `old` to `new`, the outermost folder that has moved, under both names.
fn renamed_folder<'a>(mut old: &'a Path, mut new: &'a Path) -> (&'a Path, &'a Path) {
    while let Some((old_parent, new_parent)) = old.parent().zip(new.parent())
        && old.file_name() == new.file_name()
        && !old_parent.exists()
    {
        (old, new) = (old_parent, new_parent);
    }
    (old, new)
}

fn holds(path: &Path, content: Option<&Content>) -> bool {
    Text::read(path).ok().as_ref().map(Text::bytes) == content.map(Content::bytes)
}

fn note_on_later_changes(later: &[Record], environment: &Environment) -> Option<String> {
    let last = later.first()?;
    let folder = last.project.as_deref()?;
    Some(format!(
        "skipped {} in other folders; the last was \"{}\" in {}{}",
        count(later.len(), "later change"),
        last.summary,
        environment.display(folder),
        if folder.exists() { "" } else { ", which has been moved or deleted" }
    ))
}

fn reverse(record: &Record, environment: &Environment) -> Result<Change> {
    let mut change = Change::default();
    for file in record.files.iter().rev() {
        let name = environment.display(&file.path);
        let is_as_written = holds(&file.path, file.after.as_ref());
        if git_exclude::is_exclude_file(&file.path) {
            let going: Vec<&Path> = record.files.iter().map(|file| file.path.as_path()).collect();
            if is_as_written && !git_exclude::hides_other_files(&file.path, &going) {
                change.files.push(reverse_file(file));
            } else if !holds(&file.path, file.before.as_ref()) {
                change.notes.push(format!("{name} stays as it is, since other files may depend on it"));
            }
        } else if is_as_written {
            change.files.push(reverse_file(file));
        } else if !holds(&file.path, file.before.as_ref()) {
            bail!(
                "cannot undo \"{}\": {name} has been changed since, and that edit would be lost. \
                 `hookctl undo --forget` skips this step",
                record.summary
            );
        }
    }
    change.summary =
        format!("{}: {}", if change.files.is_empty() { "already undone" } else { "undid" }, record.summary);
    Ok(change)
}

fn reverse_file(file: &FileRecord) -> FileChange {
    FileChange {
        path: file.path.clone(),
        before: file.after.as_ref().map(Content::to_text),
        after: file.before.as_ref().map(Content::to_text),
        access: if file.unstaged {
            Access::ExecutableInGit
        } else {
            file.old_mode.map_or(Access::Usual, Access::Exactly)
        },
    }
}
