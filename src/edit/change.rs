//! What a command is about to write.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use similar::{ChangeTag, TextDiff};

use crate::redact;
use crate::settings::{Config, Environment};
use crate::text::{Overlay, Text, printable};

#[derive(Debug, Default)]
pub struct Change {
    /// In the past tense: "added 1 hook".
    pub summary: String,
    /// Written in this order and undone in the opposite one.
    pub files: Vec<FileChange>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct FileChange {
    pub path: PathBuf,
    /// `None` where the file does not exist.
    pub before: Option<Text>,
    pub after: Option<Text>,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// An existing file keeps its mode.
    Usual,
    /// The same, but a new file can be read by its owner only.
    Private,
    Executable,
    /// The same, and it is staged as such, for a repository that does not take modes from the disk.
    ExecutableInGit,
    Exactly(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Heading,
    Context,
    Added,
    Removed,
}

/// Beyond this, only the neighbourhood of the change is shown of a line.
const LONG_LINE: usize = 240;

impl Change {
    pub fn nothing(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// A unified diff that is safe to print: secrets are hidden and control characters escaped.
    pub fn diff(&self, environment: &Environment) -> Vec<(LineKind, String)> {
        self.files.iter().flat_map(|file| file.diff(environment)).collect()
    }

    /// The files as they would be afterwards.
    pub fn overlay(&self) -> Overlay {
        let texts = self.files.iter().filter_map(|file| Some((file.path.clone(), file.after.clone()?))).collect();
        let executable = self.files.iter().filter(|file| file.access.is_executable());
        Overlay { texts, made_executable: executable.map(|file| file.path.clone()).collect() }
    }

    /// The hooks as they would be afterwards.
    pub fn preview(&self, config: &Config) -> Result<Config> {
        Config::load(&self.overlay(), &config.environment, &config.request)
    }

    /// This change and another that is planned on its result, as one. The plan sees the new settings, but reads
    /// other files from the disk, so the two must agree on any other file that both write.
    pub fn then(mut self, config: &Config, plan: impl FnOnce(&Config) -> Result<Self>) -> Result<Self> {
        let next = plan(&self.preview(config)?)?;
        for file in next.files {
            match self.files.iter_mut().find(|earlier| earlier.path == file.path) {
                Some(earlier) => earlier.after = file.after,
                None => self.insert(file),
            }
        }
        for note in next.notes {
            self.note(note);
        }
        self.summary =
            if self.summary.is_empty() { next.summary } else { format!("{}; {}", self.summary, next.summary) };
        Ok(self)
    }

    /// Adds a note, unless it is there already.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// What a file will hold afterwards. `None` if it will not exist.
    pub(super) fn text_after(&self, path: &Path) -> Result<Option<Text>> {
        match self.files.iter().find(|file| file.path == path) {
            Some(file) => Ok(file.after.clone()),
            None => read_if_there(path),
        }
    }

    /// Gives a file a new text, or deletes it.
    pub(super) fn put(&mut self, path: &Path, after: Option<Text>, access: Access) -> Result<()> {
        match self.files.iter_mut().find(|file| file.path == path) {
            Some(file) => (file.after, file.access) = (after, access),
            None => self.insert(FileChange { path: path.to_owned(), before: read_if_there(path)?, after, access }),
        }
        Ok(())
    }

    /// Scripts come before the settings and go after them, so that no hook ever names one that is not there.
    fn insert(&mut self, file: FileChange) {
        let is_settings = file.path.extension().is_some_and(|extension| extension == "json");
        let at = if file.after.is_none() || is_settings { self.files.len() } else { 0 };
        self.files.insert(at, file);
    }
}

pub(super) fn read_if_there(path: &Path) -> Result<Option<Text>> {
    match Text::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

impl Access {
    pub fn is_executable(self) -> bool {
        matches!(self, Self::Executable | Self::ExecutableInGit)
    }
}

impl FileChange {
    pub fn is_idle(&self) -> bool {
        self.before.as_ref().map(Text::bytes) == self.after.as_ref().map(Text::bytes)
    }

    pub fn diff(&self, environment: &Environment) -> Vec<(LineKind, String)> {
        let name = environment.display(&self.path);
        let side = |text: &Option<Text>| if text.is_some() { name.as_str() } else { "/dev/null" };
        if self.is_idle() {
            return vec![(LineKind::Heading, format!("{name}: its mode changes"))];
        }
        let mut lines = vec![
            (LineKind::Heading, format!("--- {}", side(&self.before))),
            (LineKind::Heading, format!("+++ {}", side(&self.after))),
        ];
        let [before, after] =
            [&self.before, &self.after].map(|text| redact::text(text.as_ref().map_or("", Text::as_str)).into_owned());
        let (before, after) = focus(before, after);
        if before == after {
            lines.push((LineKind::Context, " (only a hidden value changes)".into()));
        } else if before.replace('\r', "") == after.replace('\r', "") {
            lines.push((LineKind::Context, " (only the line ends change)".into()));
            return lines;
        }
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&before, &after);
        for hunk in diff.unified_diff().context_radius(2).iter_hunks() {
            lines.push((LineKind::Heading, hunk.header().to_string()));
            lines.extend(hunk.iter_changes().map(|change| {
                let kind = match change.tag() {
                    ChangeTag::Equal => LineKind::Context,
                    ChangeTag::Insert => LineKind::Added,
                    ChangeTag::Delete => LineKind::Removed,
                };
                let pieces: Vec<_> = change.value().trim_end_matches(['\r', '\n']).split('\t').map(printable).collect();
                (kind, format!("{}{}", change.tag(), pieces.join("\t")))
            }));
        }
        lines
    }
}

/// Cuts both versions of a minified file down to where they differ.
fn focus(before: String, after: String) -> (String, String) {
    const MARGIN: usize = 40;
    if before.len() <= LONG_LINE || before.trim_end().contains('\n') || after.trim_end().contains('\n') {
        return (before, after);
    }
    let same_start = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    let same_end = before
        .bytes()
        .skip(same_start)
        .rev()
        .zip(after.bytes().skip(same_start).rev())
        .take_while(|(a, b)| a == b)
        .count();
    let cut = |text: &str| {
        let start = text.floor_char_boundary(same_start.saturating_sub(MARGIN));
        let end = text.ceil_char_boundary(text.len() - same_end.saturating_sub(MARGIN));
        format!("{}{}{}", if start > 0 { "…" } else { "" }, &text[start..end], if end < text.len() { "…" } else { "" })
    };
    (cut(&before), cut(&after))
}
