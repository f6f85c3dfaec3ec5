//! Ready-made hooks. Their scripts take options as arguments, so each has one text whatever is asked for.

mod catalogue;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};

pub use catalogue::RECIPES;

use super::{Access, Change, FileChange, NewHook, add, remove};
use crate::claude::Event;
use crate::platform::Platform;
use crate::settings::{Config, Environment, Hook, Scope};
use crate::shell;
use crate::text::{Text, closest, join_words, with_slashes};

pub struct Recipe {
    pub name: &'static str,
    pub summary: &'static str,
    pub scope: Scope,
    /// The names of the [`Choices`] that it takes.
    pub options: &'static [&'static str],
    script: Option<&'static str>,
    build: fn(&Choices, &Script) -> Result<Dish>,
}

#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub platform: Option<Platform>,
    pub matcher: Option<String>,
    pub formatter: Option<Formatter>,
    pub patterns: Vec<String>,
    pub command: Option<String>,
    pub event: Option<&'static Event>,
}

impl Choices {
    /// The names of those that are set.
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("platform", self.platform.is_some()),
            ("matcher", self.matcher.is_some()),
            ("formatter", self.formatter.is_some()),
            ("pattern", !self.patterns.is_empty()),
            ("command", self.command.is_some()),
            ("event", self.event.is_some()),
        ];
        all.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Formatter {
    #[default]
    Prettier,
    Ruff,
    Gofmt,
    Rustfmt,
    Swiftformat,
}

impl Formatter {
    pub const PROGRAMS: [&str; 5] = ["prettier", "ruff", "gofmt", "rustfmt", "swiftformat"];
}

/// What a recipe makes.
#[derive(Default)]
struct Dish {
    /// Event, matcher and handler.
    hooks: Vec<(&'static str, Option<String>, Value)>,
    programs: Vec<&'static str>,
    /// A folder beside the script that must exist.
    folder: Option<String>,
    notes: Vec<String>,
}

/// Where a recipe's script goes, and how a handler names it.
struct Script<'a> {
    path: PathBuf,
    file_name: String,
    scope: Scope,
    environment: &'a Environment,
}

impl Script<'_> {
    fn shell_form<Word: AsRef<str>>(&self, arguments: &[Word]) -> Value {
        let in_home = self.path.strip_prefix(&self.environment.home).ok();
        let program = match (self.scope, in_home) {
            (Scope::User, Some(path)) => format!("\"$HOME\"/{}", shell::quote(&with_slashes(path))),
            (Scope::User, None) => shell::quote(&with_slashes(&self.path)).into_owned(),
            _ => format!("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/{}", self.file_name),
        };
        let line = arguments.iter().fold(program, |line, word| format!("{line} {}", shell::quote(word.as_ref())));
        json!({"type": "command", "command": line})
    }

    fn exec_form(&self, platform: Platform) -> Value {
        let path = match self.scope {
            Scope::User => with_slashes(&self.path),
            _ => format!("${{CLAUDE_PROJECT_DIR}}/.claude/hooks/{}", self.file_name),
        };
        match platform.has_executable_bit() {
            true => json!({"type": "command", "command": path, "args": []}),
            false => json!({"type": "command", "command": "bash", "args": [path]}),
        }
    }
}

impl Recipe {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || RECIPES.iter().map(|recipe| recipe.name);
        RECIPES.iter().find(|recipe| recipe.name == name).ok_or_else(|| match closest(name, names()) {
            Some(similar) => anyhow!("there is no recipe `{name}`; did you mean `{similar}`?"),
            None => anyhow!("there is no recipe `{name}`; there are {}", join_words(names(), "and")),
        })
    }

    fn script_in<'a>(&self, scope: Scope, environment: &'a Environment) -> Script<'a> {
        let file_name = format!("{}.sh", self.name);
        Script { path: scope.folder(environment).join("hooks").join(&file_name), file_name, scope, environment }
    }

    /// `fields` are set on each of its handlers.
    pub fn add(&self, config: &Config, scope: Scope, choices: &Choices, fields: &[(String, Value)]) -> Result<Change> {
        let environment = &config.environment;
        let script = self.script_in(scope, environment);
        let dish = (self.build)(choices, &script)?;
        let hooks = dish.hooks.into_iter().map(|(event, matcher, mut handler)| {
            fields.iter().for_each(|(name, value)| handler[name] = value.clone());
            NewHook::new(event, choices.matcher.clone().or(matcher), &handler)
        });
        let mut change = add::add(config, scope, &hooks.collect::<Result<Vec<_>>>()?)?;
        let mut files = Vec::new();
        if let Some(text) = self.script {
            match Text::read(&script.path) {
                Ok(present) if is_same_script(&present, text) => {}
                // The hook is there, with a script that has been adapted since.
                Ok(_) if change.files.is_empty() => {}
                Ok(_) => bail!(
                    "{} exists and is not this recipe's script; rename or remove it first",
                    environment.display(&script.path)
                ),
                Err(_) => files.push(FileChange {
                    path: script.path.clone(),
                    before: None,
                    after: Some(text.into()),
                    access: Access::Executable,
                }),
            }
        }
        if let Some(folder) = dish.folder.map(|name| script.path.with_file_name(name)).filter(|folder| !folder.exists())
        {
            files.push(FileChange {
                path: folder.join(".gitkeep"),
                before: None,
                after: Some("".into()),
                access: Access::Usual,
            });
        }
        if change.files.is_empty() && !files.is_empty() {
            change.summary = format!("restored the files of {}", self.name);
        }
        // Scripts come first, so that no hook ever names one that is not there.
        change.files.splice(0..0, files);
        let is_installed = |program: &&str| {
            which::which(program).is_ok() || environment.project.join("node_modules/.bin").join(program).exists()
        };
        change
            .notes
            .extend(dish.programs.into_iter().filter(|program| !is_installed(program)).map(add::missing_program));
        change.notes.extend(dish.notes);
        Ok(change)
    }

    fn made(&self, hook: &Hook) -> bool {
        let line = hook.handler.summary();
        match self.script {
            Some(_) => line.contains(&format!("/hooks/{}.sh", self.name)),
            None => hook.event_name == "Notification" && catalogue::is_notification(&line),
        }
    }

    /// Its script goes too, unless it has been edited or another hook uses it.
    pub fn remove(&self, config: &Config, scope: Option<Scope>) -> Result<Change> {
        let made: Vec<&Hook> =
            config.hooks.iter().filter(|hook| hook.file.source.scope().is_some() && self.made(hook)).collect();
        let present = Scope::ALL.into_iter().filter(|scope| made.iter().any(|hook| hook.file.source == scope.source()));
        let scope = match (scope, present.collect::<Vec<_>>().as_slice()) {
            (Some(scope), present) if present.contains(&scope) => scope,
            (None, &[only]) => only,
            (None, several @ [_, ..]) => bail!(
                "{} is in the {} settings; choose one with --scope",
                self.name,
                join_words(several.iter().map(Scope::to_string), "and")
            ),
            _ => bail!(
                "{} has not been added{}",
                self.name,
                scope.map_or(String::new(), |scope| format!(" to the {scope} settings"))
            ),
        };
        let (going, staying): (Vec<&Hook>, Vec<&Hook>) =
            made.iter().partition(|hook| hook.file.source == scope.source());
        let mut change = remove::remove(config, &going)?;
        let path = self.script_in(scope, &config.environment).path;
        let is_needed = staying.iter().any(|hook| (hook.file.source == Scope::User.source()) == (scope == Scope::User));
        match self.script.zip(Text::read(&path).ok()).filter(|_| !is_needed) {
            Some((ours, text)) if is_same_script(&text, ours) && !path.is_symlink() => {
                change.files.push(FileChange { path, before: Some(text), after: None, access: Access::Usual });
            }
            Some(_) => change.notes.push(format!("{} has been edited, so it stays", config.environment.display(&path))),
            None => {}
        }
        Ok(change)
    }
}

fn is_same_script(present: &Text, ours: &str) -> bool {
    present.as_str().lines().eq(ours.lines())
}
