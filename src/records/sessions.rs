//! Finds the transcripts of a project's sessions.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use super::Coverage;
use super::lines::Lines;
use crate::git::checkout_root;
use crate::platform::real_path;
use crate::settings::Environment;
use crate::settings::project::repository_root;
use crate::text::{Disk, absolute, read_bytes};

/// Which records to read.
#[derive(Clone)]
pub struct Query {
    pub since: Timestamp,
    pub until: Option<Timestamp>,
    /// The start of a session's ID.
    pub session: Option<String>,
    pub all_projects: bool,
}

pub struct Session {
    pub id: String,
    pub transcript: PathBuf,
    /// The folder that Claude Code was started in.
    pub start: Option<PathBuf>,
    /// Of its own transcript and its subagents', those that were written since the time asked for.
    pub files: Vec<PathBuf>,
}

impl Query {
    pub fn includes(&self, time: Timestamp) -> bool {
        time >= self.since && self.until.is_none_or(|until| time <= until)
    }

    /// The oldest first, so that a record is met in its own session before it is met in a fork.
    pub(super) fn sessions(&self, environment: &Environment, coverage: &mut Coverage) -> Vec<Session> {
        let roots = in_every_worktree(&environment.project);
        let names: Vec<String> = roots.iter().map(|root| folder_name(root)).collect();
        let mut sessions = Vec::new();
        for folder in list(&environment.config_dir.join("projects"), coverage) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
            if !self.all_projects && !names.iter().any(|own| name.starts_with(own)) {
                continue;
            }
            let is_ours = |session: &Session| match &session.start {
                Some(start) if roots.iter().any(|root| start.starts_with(root)) => true,
                // `/a/b-c` and `/a/b/c` share a folder.
                Some(start) if name.starts_with(&folder_name(start)) => false,
                // The transcripts were moved here, as they are when a project is.
                _ => names.contains(&name),
            };
            for transcript in list(&folder, coverage) {
                sessions.extend(self.session(transcript, coverage).filter(|it| self.all_projects || is_ours(it)));
            }
        }
        sessions.sort_by_cached_key(|session| {
            session.transcript.metadata().and_then(|file| file.created().or_else(|_| file.modified())).ok()
        });
        sessions
    }

    fn session(&self, transcript: PathBuf, coverage: &mut Coverage) -> Option<Session> {
        let id = transcript.file_name()?.to_str()?.strip_suffix(".jsonl")?.to_owned();
        if self.session.as_ref().is_some_and(|start| !id.starts_with(start)) {
            return None;
        }
        let mut files = vec![transcript.clone()];
        add_files_below(&transcript.with_extension("").join("subagents"), &mut files, coverage);
        let is_recent = |file: &fs::Metadata| {
            file.modified().is_ok_and(|time| Timestamp::try_from(time).is_ok_and(|time| time >= self.since))
        };
        files.retain(|path| {
            path.extension().is_some_and(|extension| extension == "jsonl")
                && path.metadata().is_ok_and(|file| file.is_file() && is_recent(&file))
        });
        Some(Session { id, start: start_folder(files.first()?), transcript, files })
    }
}

/// The type of the subagent whose transcript this is.
pub fn agent_type(transcript: &Path) -> Option<String> {
    let meta: serde_json::Value =
        serde_json::from_slice(&read_bytes(&transcript.with_extension("meta.json")).ok()?).ok()?;
    Some(meta["agentType"].as_str()?.to_owned())
}

/// `project`, and the same folder in each other worktree of its repository.
fn in_every_worktree(project: &Path) -> Vec<PathBuf> {
    let mut folders = vec![project.to_owned()];
    let inner = checkout_root(project).and_then(|checkout| project.strip_prefix(checkout).ok());
    let Some((main, inner)) = repository_root(&Disk, project).zip(inner) else { return folders };
    for linked in fs::read_dir(main.join(".git").join("worktrees")).into_iter().flatten().flatten() {
        // It holds the path of that worktree's `.git`.
        let Ok(git_file) = fs::read_to_string(linked.path().join("gitdir")) else { continue };
        folders.push(absolute(&linked.path(), Path::new(git_file.trim()).with_file_name(inner)));
    }
    folders.push(absolute(&main, inner));
    folders
}

/// How the folder starts that has the sessions started in `start` or below. In lower case, for Windows' drive letters.
fn folder_name(start: &Path) -> String {
    Environment::transcript_folder_name(start).to_ascii_lowercase()
}

fn start_folder(transcript: &Path) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct WithFolder {
        cwd: PathBuf,
    }
    let mut lines = Lines::open(transcript, 0).ok()?;
    while let Some(line) = lines.next().ok()? {
        if let Ok(WithFolder { cwd }) = serde_json::from_slice(line.bytes) {
            return Some(real_path(&cwd).unwrap_or(cwd));
        }
    }
    None
}

fn list(folder: &Path, coverage: &mut Coverage) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).inspect_err(|_| coverage.unreadable_files += usize::from(folder.is_dir()));
    let mut paths: Vec<PathBuf> = entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn add_files_below(folder: &Path, files: &mut Vec<PathBuf>, coverage: &mut Coverage) {
    for path in list(folder, coverage) {
        if path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            add_files_below(&path, files, coverage);
        } else {
            files.push(path);
        }
    }
}
