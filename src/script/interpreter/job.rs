//! What an analysis is given.

use std::path::Path;

use crate::claude::{Event, Handler};
use crate::json::Node;
use crate::settings::{Environment, Hook};

/// What a command handler runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Invocation<'a> {
    pub command: &'a str,
    /// With `args` there is no shell.
    pub args: Option<Vec<&'a str>>,
    pub is_powershell: bool,
}

impl<'a> Invocation<'a> {
    /// `None` unless it is a command handler.
    pub fn of(handler: &'a Handler) -> Option<Self> {
        let args = handler.args().map(|args| args.iter().filter_map(Node::as_str).collect());
        Some(Self { command: handler.command()?.as_str()?, args, is_powershell: handler.uses_powershell() })
    }
}

/// The folders that variables stand for.
#[derive(Clone, Copy, Debug)]
pub struct Roots<'a> {
    pub project: &'a Path,
    pub plugin: Option<&'a Path>,
    pub home: &'a Path,
}

/// A handler on its event.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub invocation: Invocation<'a>,
    pub event: Option<&'static Event>,
    pub roots: Roots<'a>,
}

impl<'a> Job<'a> {
    /// `None` unless it is a command hook.
    pub fn of(hook: &'a Hook, environment: &'a Environment) -> Option<Self> {
        let roots = Roots { project: &environment.project, plugin: hook.file.plugin_root(), home: &environment.home };
        Some(Self { invocation: Invocation::of(&hook.handler)?, event: hook.event, roots })
    }

    /// The job that its author meant, without the common mistakes that keep a script from starting.
    pub fn as_meant(mut self, event: Option<&'static Event>) -> Self {
        self.invocation.args.take_if(|args| args.is_empty());
        self.roots.plugin.get_or_insert(self.roots.project);
        Self { event, ..self }
    }
}

/// How far one analysis may go. What lies beyond is a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// Statements, expressions and words.
    pub steps: usize,
    /// Writes, exits and sides of forks. Each keeps a set of the others, so memory is quadratic in this.
    pub points: usize,
}
