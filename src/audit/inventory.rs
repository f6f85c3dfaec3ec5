//! What an audit finds. All texts in it are the user's, so they pass `printable` on their way out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use serde::Serialize;

use crate::json::Document;
use crate::script::{Facts, Inflow};
use crate::settings::{Hook, HookFile};

/// In the order in which a report lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    /// Text has invisible or direction-changing characters
    HiddenText,
    /// Code is downloaded or installed, and run
    DownloadsCode,
    /// A host is contacted
    Network,
    /// A credential is read from a file or a variable
    ReadsSecrets,
    /// The conversation is read from Claude Code's records
    ReadsTranscript,
    /// A file is changed outside the project and the temporary folders
    WritesOutside,
    /// A hook skips the permission prompt
    Approves,
    /// Code could not be followed, so what it does is not known
    NotFollowed,
    /// Something other than a hook runs a command, redirects Claude Code or widens what it may do
    Setting,
    /// An installed program is started whose work hookctl does not know, such as `make`
    RunsProgram,
}

impl Category {
    /// Most hooks start some program, so that alone is only mentioned.
    pub fn is_notable(self) -> bool {
        self != Self::RunsProgram
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileLine {
    pub file: PathBuf,
    pub line: usize,
}

impl FileLine {
    pub fn in_document(file: &Path, document: &Document, offset: usize) -> Self {
        Self { file: file.to_owned(), line: document.text.position(offset).line }
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: Category,
    /// The host, package, path, variable, program or setting, if it is known without running anything.
    pub target: Option<String>,
    /// As in "contacts example.org, sending the prompt".
    pub text: String,
    /// What a setting is set to, or the subject that the text ends in, by which alike effects are listed together.
    pub value: Option<String>,
    /// What flows to the host.
    pub sends: Vec<Inflow>,
    pub place: FileLine,
}

impl Effect {
    pub(super) fn new(kind: Category, target: Option<&str>, text: impl Into<String>, place: FileLine) -> Self {
        Self { kind, target: target.map(str::to_owned), text: text.into(), value: None, sends: Vec::new(), place }
    }

    /// Whether `other` does nothing that this does not, wherever each is written.
    pub fn includes(&self, other: &Self) -> bool {
        let is_same = match self.kind {
            Category::Network => {
                self.target == other.target && other.sends.iter().all(|sent| self.sends.contains(sent))
            }
            _ => self.text == other.text,
        };
        self.kind == other.kind && is_same
    }

    pub(super) fn with_value(self, value: &str) -> Self {
        Self { value: Some(value.to_owned()), ..self }
    }
}

/// What the user must have agreed to before something takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Needs {
    /// It takes effect under `claude -p` in a folder that was never trusted.
    Nothing,
    /// Claude Code's trust dialog.
    Trust,
    /// The plugin must be installed.
    Install,
}

impl Needs {
    pub fn words(self) -> &'static str {
        match self {
            Self::Nothing => "without trust",
            Self::Trust => "once trusted",
            Self::Install => "once installed",
        }
    }
}

/// What a hook, a helper or a server starts.
#[derive(Clone, Debug)]
pub struct Command {
    pub line: String,
    /// With these there is no shell.
    pub args: Option<Vec<String>>,
    /// What `CLAUDE_PLUGIN_ROOT` stands for.
    pub plugin_root: Option<PathBuf>,
}

impl Command {
    pub(super) fn in_shell(line: &str, plugin_root: Option<&Path>) -> Self {
        Self { line: line.to_owned(), args: None, plugin_root: plugin_root.map(Path::to_owned) }
    }

    pub fn text(&self) -> String {
        let words: Vec<&str> = [&self.line].into_iter().chain(self.args.iter().flatten()).map(String::as_str).collect();
        words.join(" ")
    }
}

/// One thing that a repository brings along: a hook, a setting, a server or a skill's command.
#[derive(Clone, Debug)]
pub struct Item {
    /// A hook's event, a setting's key, "MCP server docs" or "/review".
    pub name: String,
    pub hook: Option<Hook>,
    /// What it starts, unless it is a hook, whose handler says that.
    pub command: Option<Command>,
    /// When it runs, as in "when a session starts". Empty for a setting that runs nothing.
    pub when: String,
    pub needs: Needs,
    /// Why it has no effect as things stand. Another version of Claude Code, or a small edit, can change that.
    pub obstacle: Option<String>,
    pub place: FileLine,
    pub effects: Vec<Effect>,
    /// What else it does that is not notable, as in "can block".
    pub remarks: Vec<String>,
    /// Every program that it starts, known or not.
    pub programs: Vec<String>,
    /// Those of its command.
    pub facts: Option<Arc<Facts>>,
}

impl Item {
    pub(super) fn new(name: impl Into<String>, needs: Needs, place: FileLine) -> Self {
        Self {
            name: name.into(),
            hook: None,
            command: None,
            when: String::new(),
            needs,
            obstacle: None,
            place,
            effects: Vec::new(),
            remarks: Vec::new(),
            programs: Vec::new(),
            facts: None,
        }
    }

    /// An item that stands for one effect and runs nothing.
    pub(super) fn of_effect(name: impl Into<String>, needs: Needs, effect: Effect) -> Self {
        let mut item = Self::new(name, needs, effect.place.clone());
        item.effects.push(effect);
        item
    }

    pub(super) fn running(self, command: Command, when: &str) -> Self {
        Self { command: Some(command), when: when.to_owned(), ..self }
    }

    /// Adds an effect at the item's own place.
    pub(super) fn add(&mut self, kind: Category, target: Option<&str>, text: impl Into<String>) {
        self.effects.push(Effect::new(kind, target, text, self.place.clone()));
    }

    /// Adds that Claude Code hands it one of the user's variables.
    pub(super) fn add_credential(&mut self, variable: &str) {
        let text = format!("reads the variable {variable}");
        self.effects
            .push(Effect::new(Category::ReadsSecrets, Some(variable), text, self.place.clone()).with_value(variable));
    }

    /// What it runs, as written.
    pub fn runs(&self) -> Option<String> {
        self.hook.as_ref().map(|hook| hook.handler.summary()).or_else(|| Some(self.command.as_ref()?.text()))
    }
}

/// Everything that one repository, plugin or marketplace would run or change.
#[derive(Clone, Debug)]
pub struct Inventory {
    pub root: PathBuf,
    pub items: Vec<Item>,
    /// The settings files that were read.
    pub settings: Vec<Arc<HookFile>>,
}

impl Inventory {
    pub fn empty(root: &Path) -> Self {
        Self { root: root.to_owned(), items: Vec::new(), settings: Vec::new() }
    }

    pub fn effects(&self) -> impl Iterator<Item = (&Item, &Effect)> {
        self.items.iter().flat_map(|item| item.effects.iter().map(move |effect| (item, effect)))
    }
}
