//! `hookctl completions`. The scripts call hookctl back, which is how they know this project's hook IDs.

use anyhow::{Context, Result};
use clap::Args;
use clap_complete::env::Shells;
use clap_complete::{ArgValueCandidates, CompletionCandidate};

use super::{Status, output};
use crate::claude::Event;
use crate::edit::recipes::RECIPES;
use crate::edit::sets::NamedSet;
use crate::lint::rules;
use crate::settings::{Config, Environment, Request, Source};
use crate::text::{Disk, printable, shorten};

/// A shell sets this when it asks for candidates.
pub const VARIABLE: &str = "HOOKCTL_COMPLETE";

#[derive(Args)]
#[command(after_help = "Examples:
  source <(hookctl completions bash)
  source <(hookctl completions zsh)
  hookctl completions fish | source
  hookctl completions powershell | Out-String | Invoke-Expression")]
pub struct Completions {
    /// The shell to print the script for
    #[arg(value_parser = ["bash", "zsh", "fish", "powershell"])]
    shell: String,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        let shells = Shells::builtins();
        shells.completer(&self.shell).context("no such shell")?.write_registration(
            VARIABLE,
            "hookctl",
            "hookctl",
            "hookctl",
            &mut script,
        )?;
        if self.shell == "zsh" {
            // Loaded from `fpath`, the script itself is the function, and must answer the first Tab too.
            script.extend(b"[[ $funcstack[1] != _hookctl ]] || _clap_dynamic_completer_hookctl \"$@\"\n");
        }
        output::print(&String::from_utf8(script)?)?;
        Ok(Status::Fine)
    }
}

fn candidate(value: &str, help: &str) -> CompletionCandidate {
    CompletionCandidate::new(value).help(Some(shorten(&printable(help), 70).into_owned().into()))
}

fn recipe_candidates() -> Vec<CompletionCandidate> {
    RECIPES.iter().map(|recipe| candidate(recipe.name, recipe.summary)).collect()
}

fn id_candidates() -> Vec<CompletionCandidate> {
    let request = Request::of(&[Source::User, Source::Project, Source::Local, Source::Plugin]);
    let config = Environment::from_process(None).and_then(|environment| Config::load(&Disk, &environment, &request));
    let hooks = config.iter().flat_map(|config| &config.hooks);
    hooks.map(|hook| candidate(&hook.id, &format!("{} {}", hook.event_name, hook.handler.summary()))).collect()
}

fn set_candidates() -> Vec<CompletionCandidate> {
    let names = Environment::from_process(None).and_then(|environment| NamedSet::names(&environment));
    names.iter().flatten().map(|name| candidate(name, "a named set")).collect()
}

pub fn recipes() -> ArgValueCandidates {
    ArgValueCandidates::new(recipe_candidates)
}

pub fn ids() -> ArgValueCandidates {
    ArgValueCandidates::new(id_candidates)
}

/// IDs, recipes and named sets.
pub fn ids_and_recipes() -> ArgValueCandidates {
    ArgValueCandidates::new(|| [id_candidates(), recipe_candidates(), set_candidates()].into_iter().flatten().collect())
}

pub fn events() -> ArgValueCandidates {
    ArgValueCandidates::new(|| Event::names().map(CompletionCandidate::new).collect())
}

pub fn rule_names() -> ArgValueCandidates {
    ArgValueCandidates::new(|| rules::all().map(|rule| candidate(rule.name, rule.summary)).collect())
}
