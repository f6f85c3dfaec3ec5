//! Which hooks are replayed, and on which events.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::claude::handler::HandlerKind;
use crate::records::{EventKind, can_run};
use crate::run::SHELL_PREFIX;
use crate::script::{self, Anchor, Facts};
use crate::settings::{Config, Hook, State};
use crate::text::{Disk, join_words};

const USUAL_EVENTS: [EventKind; 2] = [EventKind::PreToolUse, EventKind::UserPromptSubmit];
/// In the settings' `env`, each of these can make a hook run other code than the analysis has read.
const CODE_VARIABLES: &[&str] = &[
    SHELL_PREFIX,
    "BASH_ENV",
    "DYLD_INSERT_LIBRARIES",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "NODE_OPTIONS",
    "NODE_PATH",
    "PATH",
    "PYTHONHOME",
    "PYTHONPATH",
];

pub struct Choice {
    pub events: Vec<EventKind>,
    pub chosen: Vec<Chosen>,
    pub left_out: Vec<LeftOut>,
}

pub struct Chosen {
    pub hook: Hook,
    /// It finds a script from the working folder. Anywhere but in the project's, that is not the one that was read.
    pub needs_project_folder: bool,
}

pub struct LeftOut {
    pub hook: Hook,
    pub why: String,
}

impl Choice {
    /// The hooks with these IDs, or without IDs the harmless ones. Without `events`, the named hooks' or the usual.
    pub fn new(config: &Config, ids: &[String], events: &[EventKind]) -> Result<Self> {
        if ids.is_empty() {
            return Ok(Self::harmless(config, if events.is_empty() { &USUAL_EVENTS } else { events }));
        }
        let mut choice = Self { events: Vec::new(), chosen: Vec::new(), left_out: Vec::new() };
        for id in ids {
            let hook = config.find(id)?;
            let kind = replayable_event(hook).with_context(|| format!("cannot replay {}", hook.id))?;
            ensure!(events.is_empty() || events.contains(&kind), "{} is a {} hook", hook.id, kind.name());
            if !choice.has(&hook.id) {
                choice.chosen.push(Chosen { hook: hook.clone(), needs_project_folder: false });
            }
            if !choice.events.contains(&kind) {
                choice.events.push(kind);
            }
        }
        Ok(choice)
    }

    fn harmless(config: &Config, events: &[EventKind]) -> Self {
        let is_asked = |hook: &&Hook| kind_of(hook).is_some_and(|kind| events.contains(&kind)) && can_run(hook);
        let hooks: Vec<&Hook> = config.hooks.iter().filter(is_asked).collect();
        let mut choice = Self { events: events.to_vec(), chosen: Vec::new(), left_out: Vec::new() };
        for (&hook, facts) in hooks.iter().zip(script::analyse(&hooks, &config.environment, &Disk)) {
            match objection(hook, facts.as_deref(), config) {
                Some(why) => choice.left_out.push(LeftOut { hook: hook.clone(), why }),
                None => {
                    let mut launches = facts.iter().flat_map(|facts| &facts.launches);
                    let is_relative = launches.any(|it| matches!(it.anchor, Anchor::WorkingFolder | Anchor::Guess));
                    choice.chosen.push(Chosen { hook: hook.clone(), needs_project_folder: is_relative });
                }
            }
        }
        choice
    }

    pub fn has(&self, id: &str) -> bool {
        self.chosen.iter().any(|chosen| chosen.hook.id == id)
    }
}

impl Chosen {
    /// If the event's folder is gone, hooks run in the project's.
    pub fn may_run_in(&self, cwd: &Path, project: &Path) -> bool {
        !self.needs_project_folder || cwd == project || !cwd.is_dir()
    }
}

fn kind_of(hook: &Hook) -> Option<EventKind> {
    EventKind::named(hook.event?.name)
}

fn replayable_event(hook: &Hook) -> Result<EventKind> {
    let Some(kind) = kind_of(hook) else {
        let recorded = join_words(EventKind::ALL.map(EventKind::name), "and");
        bail!("it is a {} hook, and transcripts show only {recorded}", hook.event_name)
    };
    ensure!(can_run(hook), "{}", hook.state.why().unwrap_or_default());
    let can_be_run_here = matches!(hook.handler.kind(), Some(HandlerKind::Command | HandlerKind::Http));
    ensure!(can_be_run_here, "it needs a model or an MCP server");
    Ok(kind)
}

/// Why a hook is not run unless it is named. Whatever is not known to be harmless is objected to.
fn objection(hook: &Hook, facts: Option<&Facts>, config: &Config) -> Option<String> {
    if let State::Conditional(why) = &hook.state {
        return Some(why.clone());
    }
    let Some(facts) = facts else {
        let is_http = hook.handler.kind() == Some(HandlerKind::Http);
        return Some(if is_http { "it posts over the network" } else { "it needs a model or an MCP server" }.into());
    };
    if let Some(hazard) = facts.hazards().next() {
        return Some(hazard.to_string());
    }
    let env = config.switches().env();
    let has_prefix = std::env::var_os(SHELL_PREFIX).is_some_and(|prefix| !prefix.is_empty());
    let variable = CODE_VARIABLES.iter().find(|name| env.contains_key(**name)).or(has_prefix.then_some(&SHELL_PREFIX));
    variable.map(|name| format!("{name} is set, which can make it run code that was not read"))
}
