//! What all writing commands share: their flags, the order of their steps, and their output.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use crate::cli::{Format, Status, output};
use crate::edit::sets::{Kept, Outcome};
use crate::edit::{self, Change, FileChange, Store};
use crate::lint;
use crate::settings::{Config, Environment, Request, Source};
use crate::text::Disk;

#[derive(Args)]
pub struct WriteFlags {
    /// Show the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print only errors, and what a set has left as you edited it
    #[arg(long, short)]
    pub quiet: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    pub(in crate::cli) format: Format,
}

pub fn load(environment: &Environment) -> Result<Config> {
    Config::load(&Disk, environment, &Request::of(&Source::ALL))
}

impl WriteFlags {
    /// Plans under the lock, so that two commands at once both get their way.
    pub fn apply<Plan: Into<Outcome>>(
        &self,
        environment: &Environment,
        plan: impl FnOnce(&Config) -> Result<Plan>,
    ) -> Result<Status> {
        let store = self.lock(environment)?;
        let config = load(environment)?;
        let Outcome { change, kept } = plan(&config)?.into();
        match store {
            Some(store) => store.commit(&change)?,
            None => edit::check_writable(&change, environment)?,
        }
        self.print(&config, change, &kept)
    }

    /// Also gives the IDs of the hooks that are new or altered, and what `lint` has against them.
    pub fn apply_and_lint<Plan: Into<Outcome>>(
        &self,
        environment: &Environment,
        plan: impl FnOnce(&Config) -> Result<Plan>,
    ) -> Result<Status> {
        self.apply(environment, |config| {
            let mut planned: Outcome = plan(config)?.into();
            if !self.is_silent() {
                lint::annotate(config, &mut planned.change)?;
            }
            Ok(planned)
        })
    }

    /// `None` in a dry run.
    pub fn lock<'a>(&self, environment: &'a Environment) -> Result<Option<Store<'a>>> {
        (!self.dry_run).then(|| Store::lock(environment)).transpose()
    }

    pub fn is_silent(&self) -> bool {
        self.quiet && self.format == Format::Text
    }

    /// `config` is from before the change.
    pub fn print(&self, config: &Config, mut change: Change, kept: &[Kept]) -> Result<Status> {
        let environment = &config.environment;
        let kept_notes: Vec<String> = kept
            .iter()
            .map(|kept| format!("{}, so it is kept; --force overrides that", kept.describe(environment)))
            .collect();
        change.notes.splice(0..0, kept_notes.clone());
        match self.format {
            Format::Json => output::print_json(&self.json(config, &change, kept)?)?,
            Format::Text if self.quiet => output::print_beside(false, &output::notes(kept_notes))?,
            Format::Text if self.dry_run => output::print(&output::outcome(&change, environment, true))?,
            Format::Text => {
                let is_diffed = |file: &FileChange| is_configuration(&file.path, config);
                let (diffed, named): (Vec<_>, Vec<_>) = change.files.into_iter().partition(is_diffed);
                let names: String = named.iter().map(|file| name_line(file, environment)).collect();
                output::print(&(names + &output::outcome(&Change { files: diffed, ..change }, environment, false)))?;
            }
        }
        Ok(Status::Fine)
    }

    fn json(&self, config: &Config, change: &Change, kept: &[Kept]) -> Result<Value> {
        let after = if self.dry_run { change.preview(config)? } else { load(&config.environment)? };
        let file = |file: &FileChange| json!({"path": file.path, "action": action(file)});
        Ok(json!({
            "version": 1,
            "changed": !change.files.is_empty(),
            "dry_run": self.dry_run,
            "summary": change.summary,
            "files": change.files.iter().map(file).collect::<Vec<_>>(),
            "added": ids_only_in(&after, config),
            "removed": ids_only_in(config, &after),
            "kept": kept,
            "notes": change.notes,
        }))
    }
}

fn ids_only_in<'a>(config: &'a Config, other: &Config) -> Vec<&'a str> {
    let others: rustc_hash::FxHashSet<&str> = other.hooks.iter().map(|hook| hook.id.as_str()).collect();
    config.hooks.iter().map(|hook| hook.id.as_str()).filter(|id| !others.contains(id)).collect()
}

/// Changes to these are shown. A script or a list of checksums would only bury them.
fn is_configuration(path: &Path, config: &Config) -> bool {
    let is_hook_file = config.files.iter().any(|file| file.path.file_name() == path.file_name());
    is_hook_file || path.ends_with("hookctl.toml")
}

fn action(file: &FileChange) -> &'static str {
    match (&file.before, &file.after) {
        (None, _) => "created",
        (_, None) => "deleted",
        _ => "changed",
    }
}

fn name_line(file: &FileChange, environment: &Environment) -> String {
    let only_mode = if file.is_idle() { " (its mode)" } else { "" };
    format!("{} {}{only_mode}\n", action(file), environment.display(&file.path))
}
