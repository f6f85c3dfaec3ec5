//! What a recipe asks for, before it is compared with what is there.

use std::path::PathBuf;

use crate::edit::paths::scripts_folder;
use crate::settings::{Environment, Scope};

/// Where a recipe is added.
pub(super) struct Target<'a> {
    pub scope: Scope,
    pub environment: &'a Environment,
}

impl Target<'_> {
    /// The folder of its scripts.
    pub fn folder(&self) -> PathBuf {
        scripts_folder(self.scope, self.environment)
    }

    pub fn has_node_program(&self, name: &str) -> bool {
        self.environment.project.join("node_modules/.bin").join(name).exists()
    }
}

pub(super) struct Plan {
    /// One hook is made for each.
    pub triggers: Vec<Trigger>,
    /// Matchers that earlier releases wrote. A hook with another one has it from the user.
    pub former_matchers: &'static [&'static str],
    pub action: Action,
    pub timeout_seconds: Option<u32>,
    /// A folder that must exist.
    pub folder: Option<PathBuf>,
    pub notes: Vec<String>,
}

pub(super) struct Trigger {
    pub event: &'static str,
    pub matcher: Option<String>,
}

#[derive(PartialEq)]
pub(super) enum Action {
    /// The recipe's script, with these arguments.
    Script(Vec<String>),
    /// A command line that needs no script.
    Line(&'static str),
}

impl Plan {
    pub fn new(event: &'static str, matcher: Option<&str>, action: Action) -> Self {
        Self {
            triggers: vec![Trigger { event, matcher: matcher.map(str::to_owned) }],
            former_matchers: &[],
            action,
            timeout_seconds: None,
            folder: None,
            notes: Vec::new(),
        }
    }

    pub fn trigger_on(&self, event: &str) -> Option<&Trigger> {
        self.triggers.iter().find(|trigger| trigger.event == event)
    }
}
