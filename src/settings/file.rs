//! One file that can hold hooks.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::{Effect, Entry, Environment, Fault, FaultKind, shape};
use crate::json::{Document, Node};
use crate::text::{Files, Text};

/// In the order in which they are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    User,
    Project,
    Local,
    Flag,
    Managed,
    Plugin,
    Skill,
    Agent,
}

impl Source {
    pub const ALL: [Self; 8] =
        [Self::User, Self::Project, Self::Local, Self::Flag, Self::Managed, Self::Plugin, Self::Skill, Self::Agent];

    pub fn name(self) -> &'static str {
        ["user", "project", "local", "flag", "managed", "plugin", "skill", "agent"][self as usize]
    }

    /// Whether others get its hooks too, through the repository or a plugin.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Project | Self::Plugin | Self::Skill | Self::Agent)
    }

    pub fn scope(self) -> Option<Scope> {
        Scope::ALL.into_iter().find(|scope| scope.source() == self)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A source that hookctl writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// ~/.claude/settings.json: all your projects
    User,
    /// .claude/settings.json: shared with the team
    Project,
    /// .claude/settings.local.json: this project, only you
    Local,
    /// hooks/hooks.json of the plugin whose folder you are in
    Plugin,
}

impl Scope {
    /// The settings files, which every project has. [`Self::available`] adds the plugin.
    pub const ALL: [Self; 3] = [Self::User, Self::Project, Self::Local];

    /// Those that can be written to from here.
    pub fn available(environment: &Environment) -> Vec<Self> {
        Self::ALL.into_iter().chain(environment.plugin_root().map(|_| Self::Plugin)).collect()
    }

    pub fn source(self) -> Source {
        match self {
            Self::User => Source::User,
            Self::Project => Source::Project,
            Self::Local => Source::Local,
            Self::Plugin => Source::Plugin,
        }
    }

    /// The folder that holds its settings file and its `hooks` folder.
    pub fn folder(self, environment: &Environment) -> PathBuf {
        match self {
            Self::User => environment.config_dir.clone(),
            Self::Project | Self::Local => environment.project.join(".claude"),
            Self::Plugin => environment.plugin_root().unwrap_or(&environment.project).to_owned(),
        }
    }

    pub fn path(self, environment: &Environment) -> PathBuf {
        self.folder(environment).join(match self {
            Self::User | Self::Project => "settings.json",
            Self::Local => "settings.local.json",
            Self::Plugin => super::plugin::HOOKS,
        })
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source().fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Settings,
    /// A plugin's `hooks/hooks.json`, or another file that its manifest names.
    PluginHooks,
    /// `.claude-plugin/plugin.json`
    Manifest,
    /// The entry at this index in `.claude-plugin/marketplace.json`.
    MarketplaceEntry(usize),
    Frontmatter,
}

impl Format {
    /// The value in which `hooks` is looked for.
    pub(super) fn root(self, document: &Document) -> Option<&Node> {
        match self {
            Self::MarketplaceEntry(index) => document.get("plugins")?.items().get(index),
            _ => document.root.as_ref(),
        }
    }
}

/// The plugin, skill or agent that a file belongs to.
#[derive(Debug)]
pub struct Owner {
    pub name: String,
    /// What `CLAUDE_PLUGIN_ROOT` is for its hooks. Agents and commands have none.
    pub root: Option<PathBuf>,
    /// It is a plugin, or a skill in one.
    pub is_plugin: bool,
    /// Managed settings enable this plugin.
    pub is_forced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileState {
    Loaded,
    Absent,
    /// Claude Code loads none of it, for this reason.
    Skipped(String),
    Unreadable(String),
}

#[derive(Debug)]
pub struct HookFile {
    pub path: PathBuf,
    pub source: Source,
    pub format: Format,
    pub owner: Option<Arc<Owner>>,
    pub document: Document,
    pub state: FileState,
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
}

impl HookFile {
    pub fn read(files: &dyn Files, path: &Path, source: Source, format: Format) -> Self {
        let unread = |state| Self::unread(state, path, source, format);
        match files.read(path) {
            Ok(text) => Self::parse(text, path, source, format),
            Err(error) if is_absence(&error, format) => unread(FileState::Absent),
            Err(error) => unread(FileState::Unreadable(format!("the file cannot be read: {error}"))),
        }
    }

    fn unread(state: FileState, path: &Path, source: Source, format: Format) -> Self {
        Self { state, ..Self::parse(Text::default(), path, source, format) }
    }

    pub fn parse(text: Text, path: &Path, source: Source, format: Format) -> Self {
        let document = if format == Format::Frontmatter { Document::frontmatter(text) } else { Document::json(text) };
        let Some((entries, faults)) = shape::read(&document, source, format) else {
            let reason = format!(
                "the file cannot be read: counted once for each handler, its matchers are over hookctl's limit of {} MB",
                shape::MAX_REPEATED_BYTES >> 20
            );
            return Self::unread(FileState::Unreadable(reason), path, source, format);
        };
        let path = path.to_owned();
        let state = FileState::Loaded;
        let mut file = Self { path, source, format, owner: None, document, state, entries, faults: Vec::new() };
        file.add_faults(faults);
        file
    }

    pub(super) fn add_faults(&mut self, faults: Vec<Fault>) {
        self.faults.extend(faults);
        if let Some(reason) = self.voiding_reason() {
            self.state = FileState::Skipped(reason);
        }
    }

    /// Whether this file takes its whole plugin down with it. A hooks file that cannot be parsed does not.
    pub fn fails_plugin(&self) -> bool {
        let is_fatal = |fault: &Fault| {
            fault.effect == Effect::VoidsFile
                && !matches!(fault.kind, FaultKind::ByteOrderMark | FaultKind::RootNotObject)
        };
        match self.format {
            Format::Manifest => self.problem().is_some(),
            _ => self.source == Source::Plugin && self.document.errors.is_empty() && self.faults.iter().any(is_fatal),
        }
    }

    fn voiding_reason(&self) -> Option<String> {
        if let Some(error) = self.document.errors.first() {
            return Some(format!("line {} has {}", self.line_of(error.span.start), error.mistake));
        }
        let fault = self.faults.iter().find(|fault| fault.effect == Effect::VoidsFile)?;
        Some(format!("line {}: {}", self.line_of(fault.span.start), fault.kind))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.document.text.position(offset).line
    }

    pub fn is_loaded(&self) -> bool {
        self.state == FileState::Loaded
    }

    /// Why none of a file that exists is loaded.
    pub fn problem(&self) -> Option<&str> {
        match &self.state {
            FileState::Skipped(reason) | FileState::Unreadable(reason) => Some(reason),
            FileState::Loaded | FileState::Absent => None,
        }
    }

    /// A top-level setting, if Claude Code loads it. A bad guard costs a managed file only its hooks.
    pub fn setting(&self, key: &str) -> Option<&Node> {
        let is_kept = self.is_loaded() || self.keeps_other_settings() && key != "hooks";
        self.document.get(key).filter(|_| is_kept && self.format == Format::Settings)
    }

    pub fn keeps_other_settings(&self) -> bool {
        self.source == Source::Managed && self.document.errors.is_empty() && self.document.get("hooks").is_some()
    }

    /// What `CLAUDE_PLUGIN_ROOT` is for its hooks.
    pub fn plugin_root(&self) -> Option<&Path> {
        self.owner.as_ref()?.root.as_deref()
    }

    /// The scope that it belongs to. `None` for files that hookctl does not edit, such as an installed plugin's.
    pub fn scope(&self, environment: &Environment) -> Option<Scope> {
        let is_own_plugin = || self.plugin_root().is_some_and(|root| environment.plugin_root() == Some(root));
        match self.format {
            Format::PluginHooks => is_own_plugin().then_some(Scope::Plugin),
            _ => self.source.scope(),
        }
    }

    /// Hooks are de-duplicated only among files that have the same pool.
    pub fn pool(&self) -> (Source, Option<&Path>) {
        match self.source {
            Source::User | Source::Project | Source::Local | Source::Flag => (Source::Project, None),
            Source::Managed => (Source::Managed, None),
            Source::Plugin => (Source::Plugin, self.plugin_root()),
            Source::Skill | Source::Agent => (self.source, Some(&self.path)),
        }
    }

    /// "project", "plugin lint@tools".
    pub fn origin(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.source.to_string(), |owner| format!("{} {}", self.source, owner.name))
    }
}

/// Only for settings does Claude Code report a file in place of their folder.
fn is_absence(error: &io::Error, format: Format) -> bool {
    error.kind() == ErrorKind::NotFound || error.kind() == ErrorKind::NotADirectory && format != Format::Settings
}
