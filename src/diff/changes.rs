//! The result of a comparison. All texts in it are the user's, so they pass `printable` on their way out.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::audit::{Effect, FileLine};
use crate::settings::Hook;

/// From the least grave to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Changed,
    Enabled,
    Added,
    /// A setting runs more or allows more.
    Widened,
    /// A guard blocks less, or no longer.
    Weakened,
    Disabled,
    Removed,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Enabled => "enabled",
            Self::Added => "added",
            Self::Widened => "widened",
            Self::Weakened => "weakened",
            Self::Disabled => "disabled",
            Self::Removed => "removed",
        }
    }
}

#[derive(Debug)]
pub struct Changes {
    /// The gravest first.
    pub hooks: Vec<HookChange>,
    pub settings: Vec<SettingChange>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.hooks.is_empty() && self.settings.is_empty()
    }
}

#[derive(Debug)]
pub struct HookChange {
    pub kind: ChangeKind,
    /// As it is now; if it was removed, as it was.
    pub hook: Hook,
    pub details: Vec<String>,
    /// What it does now and did not before. Each is among the details too.
    pub effects: Vec<Effect>,
    pub scripts: Vec<Arc<ScriptChange>>,
}

/// A change to something that is not a hook: a setting, a server, a skill's command, or hookctl.toml.
#[derive(Debug)]
pub struct SettingChange {
    pub kind: ChangeKind,
    pub name: String,
    pub place: FileLine,
    pub details: Vec<String>,
    pub effects: Vec<Effect>,
    /// Those that its command reaches.
    pub scripts: Vec<Arc<ScriptChange>>,
}

impl SettingChange {
    pub(super) fn new(kind: ChangeKind, name: impl Into<String>, place: FileLine, details: Vec<String>) -> Self {
        Self { kind, name: name.into(), place, details, effects: Vec::new(), scripts: Vec::new() }
    }
}

#[derive(Debug)]
pub struct ScriptChange {
    pub path: PathBuf,
    pub renamed_from: Option<PathBuf>,
    pub lines: Vec<Line>,
}

/// A line that was removed or added. Its credentials are hidden, which takes the lines around it.
#[derive(Debug)]
pub struct Line {
    pub is_added: bool,
    /// In the version that has it.
    pub number: usize,
    pub text: String,
}

/// One thing to say about a hook.
pub(super) struct Detail {
    pub kind: ChangeKind,
    pub text: String,
}

impl Detail {
    pub fn changed(text: impl Into<String>) -> Self {
        Self { kind: ChangeKind::Changed, text: text.into() }
    }

    /// It weakens the hook if that is a guard.
    pub fn loss(text: impl Into<String>) -> Self {
        Self { kind: ChangeKind::Weakened, text: text.into() }
    }
}
