//! What a rule reports.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Rule;
use crate::json::Node;
use crate::settings::{Hook, HookFile};
use crate::text::{Position, Span, Splice, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Advice
    Info,
    /// Breaks under an ordinary condition, or is very likely a mistake
    Warning,
    /// Certainly broken
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["info", "warning", "error"][*self as usize])
    }
}

/// Some characters of a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: PathBuf,
    pub text: Arc<Text>,
    pub span: Span,
}

impl Place {
    pub fn new(file: &HookFile, span: &Span) -> Self {
        Self { path: file.path.clone(), text: file.document.text.clone(), span: span.clone() }
    }

    /// The bytes `inner` of the value of a string in the file.
    pub fn in_string(file: &HookFile, string: &Node, inner: Span) -> Self {
        Self::new(file, &file.document.locate(string, inner))
    }

    pub fn start(&self) -> Position {
        self.text.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.text.position(self.span.end)
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// In the imperative: "write `Bash`".
    pub title: String,
    /// Unsafe fixes change what gets blocked, or drop text.
    pub is_safe: bool,
    pub path: PathBuf,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// They must not overlap one another.
    Splices(Vec<Splice>),
    MakeExecutable,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What will happen.
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    pub place: Place,
    /// Other places that explain it, each with a label.
    pub related: Vec<(Place, String)>,
    /// The hooks that it is about. One script can serve several.
    pub hooks: Vec<Hook>,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn related(&mut self, place: Place, label: impl Into<String>) -> &mut Self {
        self.related.push((place, label.into()));
        self
    }

    /// A fix in the finding's own file that keeps the author's plain meaning.
    pub fn safe_fix(&mut self, title: impl Into<String>, splices: Vec<Splice>) -> &mut Self {
        self.fix_here(title.into(), true, splices)
    }

    /// A fix in the finding's own file that changes what gets blocked, or drops text.
    pub fn unsafe_fix(&mut self, title: impl Into<String>, splices: Vec<Splice>) -> &mut Self {
        self.fix_here(title.into(), false, splices)
    }

    /// Splices that change nothing are no fix.
    fn fix_here(&mut self, title: String, is_safe: bool, splices: Vec<Splice>) -> &mut Self {
        let path = self.place.path.clone();
        let text = self.place.text.as_str();
        let changes_text = splices.iter().any(|splice| text.get(splice.span.clone()) != Some(&splice.text));
        self.fix = changes_text.then_some(Fix { title, is_safe, path, edit: Edit::Splices(splices) });
        self
    }
}

/// Collects the findings of one rule. Those that differ only in their hook are later shown as one.
pub struct Findings {
    pub(super) rule: &'static Rule,
    pub(super) found: Vec<Finding>,
}

impl Findings {
    /// A finding about a file as a whole.
    pub fn add(&mut self, place: Place, message: impl Into<String>) -> &mut Finding {
        let (rule, message) = (self.rule, message.into());
        let (related, hooks) = (Vec::new(), Vec::new());
        self.found.push_mut(Finding {
            rule,
            severity: rule.severity,
            message,
            help: None,
            place,
            related,
            hooks,
            fix: None,
        })
    }

    pub fn about(&mut self, hook: &Hook, place: Place, message: impl Into<String>) -> &mut Finding {
        let finding = self.add(place, message);
        finding.hooks.push(hook.clone());
        finding
    }
}
