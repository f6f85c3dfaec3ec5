//! Which files a tool call has changed, of those that could have to do with hooks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::ToolEvent;
use crate::git::Repository;
use crate::lint::Target;
use crate::platform::changed_at;
use crate::script::{self, Language};
use crate::settings::{Config, Environment};
use crate::text::{Disk, Files, Text, absolute_with_tilde};

/// How long after a command has ended its hook may start.
const HOOK_DELAY: Duration = Duration::from_secs(2);
/// Stands in for a command's duration where the event lacks it.
const USUAL_DURATION: Duration = Duration::from_secs(10);
/// Bounds the work on a command with a long here-document.
const MAX_NAMED_FILES: usize = 50;

pub struct Change {
    pub path: PathBuf,
    pub kind: FileKind,
    pub earlier_text: Option<Text>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    /// It may declare hooks, or be hookctl.toml.
    Configuration,
    Script,
}

impl FileKind {
    fn by_name(path: &Path) -> Option<Self> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonc" | "md") => Some(Self::Configuration),
            Some("toml") => path.ends_with("hookctl.toml").then_some(Self::Configuration),
            Some("jq" | "psm1") | None => Some(Self::Script),
            Some(_) => Language::of_extension(&path.to_string_lossy()).map(|_| Self::Script),
        }
    }
}

pub fn of(event: &ToolEvent, environment: &Environment) -> Result<Vec<Change>> {
    let cwd = event.cwd.as_deref().unwrap_or(&environment.project);
    if let Some(path) = &event.tool_input.file_path {
        let path = absolute_with_tilde(cwd, &environment.home, path);
        let has_shebang = || Disk.read(&path).is_ok_and(|text| text.as_str().starts_with("#!"));
        let kind = FileKind::by_name(&path).or_else(|| has_shebang().then_some(FileKind::Script));
        let earlier_text = event.earlier_text().map(|text| Text::decode(text.into()));
        return Ok(kind.map(|kind| Change { path, kind, earlier_text }).into_iter().collect());
    }
    let Some(command) = &event.tool_input.command else { return Ok(Vec::new()) };
    let duration = event.duration_ms.and_then(|milliseconds| Duration::try_from_secs_f64(milliseconds / 1000.0).ok());
    let change = |path: PathBuf| {
        let kind = FileKind::by_name(&path).unwrap_or(FileKind::Script);
        // No rule looks at a file that is gone, so its hooks can only be missed here.
        let is_gone = kind == FileKind::Configuration && !Disk.exists(&path);
        Change { kind, earlier_text: is_gone.then(|| committed_text(&path)).flatten(), path }
    };
    Ok(by_command(command, duration, cwd, environment)?.into_iter().map(change).collect())
}

fn committed_text(path: &Path) -> Option<Text> {
    let repository = Repository::containing(path)?;
    repository.last_commit().ok()??.read(path).ok()
}

/// A shell does not say what it wrote, so this goes by the files' times.
fn by_command(
    command: &str,
    duration: Option<Duration>,
    cwd: &Path,
    environment: &Environment,
) -> Result<BTreeSet<PathBuf>> {
    // What changed within the command's duration from now did so after its start. A little earlier, it may have been
    // the call before, so the command must also name the file.
    let certainly = duration.unwrap_or_default();
    let probably = duration.unwrap_or(USUAL_DURATION).saturating_add(HOOK_DELAY);
    let words = command.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=,".contains(c));
    let words: BTreeSet<&Path> = words.filter(|word| !word.is_empty()).map(Path::new).collect();

    let mut changed = BTreeSet::new();
    for word in words
        .iter()
        .filter(|word| word.extension().is_some() && FileKind::by_name(word).is_some())
        .take(MAX_NAMED_FILES)
    {
        let path = absolute_with_tilde(cwd, &environment.home, &word.to_string_lossy());
        if has_changed_within(&path, probably) {
            changed.insert(path);
        }
    }
    let names: BTreeSet<_> = words.iter().filter_map(|word| word.file_name()).collect();
    // As in `rm -r .claude/hooks` and `rm .claude/hooks/*.sh`.
    let before_pattern =
        |word: &&Path| word.iter().take_while(|part| !part.to_string_lossy().contains('*')).collect::<PathBuf>();
    let named_folders = words.iter().map(before_pattern).filter(|folder| folder.file_name().is_some());
    let named_folders: Vec<PathBuf> = named_folders
        .take(MAX_NAMED_FILES)
        .map(|folder| absolute_with_tilde(cwd, &environment.home, &folder.to_string_lossy()))
        .collect();
    for path in files_of_session(environment)? {
        let is_named = path.file_name().is_some_and(|name| names.contains(name));
        let is_folder_named = || named_folders.iter().any(|folder| path.starts_with(folder));
        let is_removal = || was_removed_within(&path, probably) && (is_named || is_folder_named());
        if has_changed_within(&path, if is_named { probably } else { certainly }) || is_removal() {
            changed.insert(path);
        }
    }
    Ok(changed)
}

/// The files that declare this session's hooks, and the scripts that their commands name. No script is read.
fn files_of_session(environment: &Environment) -> Result<BTreeSet<PathBuf>> {
    let config = Config::load(&Disk, environment, &Target::of_session(environment).request)?;
    let mut paths: BTreeSet<PathBuf> = config.files.iter().map(|file| file.path.clone()).collect();
    for hook in &config.hooks {
        paths.extend(script::files_of(hook, environment).into_iter().map(|script| script.path));
    }
    Ok(paths)
}

/// Removing a file or a folder changes the folder around it.
fn was_removed_within(path: &Path, span: Duration) -> bool {
    let nearest = path.ancestors().find(|ancestor| Disk.exists(ancestor));
    nearest.is_some_and(|nearest| nearest != path && has_changed_within(nearest, span))
}

fn has_changed_within(path: &Path, span: Duration) -> bool {
    let time = path.metadata().ok().and_then(|metadata| changed_at(&metadata));
    time.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < span)
}
