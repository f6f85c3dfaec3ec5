//! `hookctl add`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use owo_colors::OwoColorize;
use serde_json::json;

use super::edit::{WriteFlags, load, overwrite};
use super::handler_flags::HandlerFlags;
use super::recipe_flags::RecipeFlags;
use super::{Format, Status, completion, output, read_input};
use crate::claude::Event;
use crate::edit::recipes::{self, RECIPES, Recipe};
use crate::edit::sets::{NamedSet, SetSource};
use crate::edit::{self, Change, NewHook, ScriptHook, Snippet};
use crate::settings::{Config, Environment, Scope};
use crate::text::{printable, wrap};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl add
  hookctl add guard-bash protect-files
  hookctl add stop-gate --command 'npm test'
  hookctl add --event PostToolUse --matcher 'Edit|Write' --command 'make lint'
  hookctl add --event PreToolUse --matcher Bash --script guard.py
  hookctl add --from ./acme-hooks --name acme
  pbpaste | hookctl add --from -")]
pub struct Add {
    /// Ready-made hooks; without any argument they are listed
    #[arg(add = completion::recipes())]
    recipe: Vec<String>,
    /// The event, such as PreToolUse
    #[arg(long, add = completion::events())]
    event: Option<String>,
    /// The tool names or other values to fire on, such as 'Edit|Write'
    #[arg(long)]
    matcher: Option<String>,
    /// Register this script. A new .sh, .py, .js, .ts or .ps1 starts from a skeleton; a bare name goes in .claude/hooks/
    #[arg(long, value_name = "FILE", conflicts_with_all = ["recipe", "command", "exec", "shell"])]
    script: Option<PathBuf>,
    /// Merge a JSON snippet from a file, or from stdin with -; with --name, also a folder with hooks and their scripts
    #[arg(long, value_name = "PATH", conflicts_with_all = ["recipe", "event", "matcher", "script", "HandlerFlags"])]
    from: Option<PathBuf>,
    /// Install it as a set with this name, or upgrade that set in place
    #[arg(long, conflicts_with_all = ["recipe", "event", "matcher", "script", "HandlerFlags"])]
    name: Option<String>,
    /// Write nothing, and exit 1 if the set is missing or has drifted
    #[arg(long, requires = "name", conflicts_with_all = ["force", "dry_run"])]
    check: bool,
    /// Also replace what you have edited or disabled in the set
    #[arg(long, requires = "name")]
    force: bool,
    /// Where to add it [default: project; user for notification; for a set, where it is]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    recipe_flags: RecipeFlags,
    #[command(flatten)]
    handler: HandlerFlags,
}

impl Add {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        if !self.recipe.is_empty() {
            return self.add_recipes(environment);
        }
        match (&self.name, &self.from, &self.script) {
            (Some(name), ..) => self.add_set(name, environment),
            (None, Some(path), _) => self.add_snippet(path, environment),
            (None, None, Some(path)) => self.add_script(path, environment),
            (None, None, None) => self.add_handler(environment),
        }
    }

    fn add_recipes(mut self, environment: &Environment) -> Result<Status> {
        let recipes = self.recipe.iter().map(|name| Recipe::named(name)).collect::<Result<Vec<_>>>()?;
        let options = self.recipe_flags.options(self.matcher, self.event.as_deref(), self.handler.command.take())?;
        let fields = self.handler.fields()?;
        self.write.apply_and_lint(environment, |config| {
            recipes::add(config, &recipes, self.scope, &options, &fields)
                .map(|change| with_plugin_hint(change, self.scope, environment))
        })
    }

    fn add_set(&self, name: &str, environment: &Environment) -> Result<Status> {
        let read = |path: &Path| match environment.cwd.join(path) {
            folder if folder.is_dir() => SetSource::of_folder(&folder, environment),
            _ => read_snippet(path, environment).map(SetSource::of_snippet),
        };
        let source = self.from.as_deref().map(read).transpose()?;
        if self.check {
            return self
                .report_drift(name, &NamedSet::open(&load(environment)?, name, self.scope)?.drift(source.as_ref())?);
        }
        let source = source.context("say where the set is, as in --from ./hooks")?;
        self.write.apply_and_lint(environment, |config| {
            NamedSet::open(config, name, self.scope)?.install(&source, overwrite(self.force))
        })
    }

    fn report_drift(&self, name: &str, drift: &[String]) -> Result<Status> {
        if self.write.format == Format::Json {
            output::print_json(&json!({"version": 1, "name": name, "up_to_date": drift.is_empty(), "drift": drift}))?;
        } else if !self.write.quiet {
            let line = |reason: &String| wrap(&printable(reason), output::width(), "  ", "    ") + "\n";
            let verdict = if drift.is_empty() { "is up to date." } else { "is not as it should be:" };
            output::print(&format!("The set {name} {verdict}\n{}", drift.iter().map(line).collect::<String>()))?;
        }
        Ok(Status::from_failure(!drift.is_empty()))
    }

    fn add_snippet(&self, path: &Path, environment: &Environment) -> Result<Status> {
        ensure!(!environment.cwd.join(path).is_dir(), "a folder is installed as a named set; add --name NAME");
        let snippet = read_snippet(path, environment)?;
        self.apply(environment, |config, scope| {
            let mut change = edit::add(config, scope, &snippet.hooks)?;
            change.notes.extend(snippet.notes);
            Ok(change)
        })
    }

    fn add_script(&self, path: &Path, environment: &Environment) -> Result<Status> {
        let mut fields = self.handler.fields()?;
        fields.retain(|(name, _)| name != "args");
        let (event, matcher) = (Event::parse(self.event_name()?)?, self.matcher.clone());
        let request = ScriptHook { event, matcher, path, arguments: &self.handler.arg, fields: &fields };
        self.apply(environment, |config, scope| edit::add_script(config, scope, &request))
    }

    fn add_handler(&self, environment: &Environment) -> Result<Status> {
        let fields = self.handler.fields()?;
        if fields.is_empty() && self.event.is_none() && self.matcher.is_none() {
            return print_recipes(self.write.format).map(|()| Status::Fine);
        }
        let hook = NewHook::new(self.event_name()?, self.matcher.clone(), &edit::new_handler(&fields)?)?;
        self.apply(environment, |config, scope| edit::add(config, scope, &[hook]))
    }

    fn event_name(&self) -> Result<&str> {
        self.event.as_deref().context("say on which event, as in --event PreToolUse")
    }

    fn apply(&self, environment: &Environment, plan: impl FnOnce(&Config, Scope) -> Result<Change>) -> Result<Status> {
        self.write.apply_and_lint(environment, |config| {
            plan(config, self.scope.unwrap_or(Scope::Project))
                .map(|change| with_plugin_hint(change, self.scope, environment))
        })
    }
}

fn read_snippet(path: &Path, environment: &Environment) -> Result<Snippet> {
    Snippet::parse(read_input(path, environment)?.as_str())
}

fn with_plugin_hint(mut change: Change, scope: Option<Scope>, environment: &Environment) -> Change {
    if scope.is_none() && !change.files.is_empty() && environment.plugin_root().is_some() {
        change.note("this is not part of the plugin; `--scope plugin` adds to the plugin's own hooks".into());
    }
    change
}

fn print_recipes(format: Format) -> Result<()> {
    if format == Format::Text {
        return output::print(&list_of_recipes());
    }
    let row = |recipe: &Recipe| json!({"name": recipe.name, "summary": recipe.summary, "scope": recipe.scope.to_string(), "options": recipe.options});
    output::print_json(&json!({"version": 1, "recipes": RECIPES.iter().map(row).collect::<Vec<_>>()}))
}

fn list_of_recipes() -> String {
    let rows = RECIPES.iter().map(|recipe| {
        let options: String = recipe.options.iter().map(|option| format!("  --{option}")).collect();
        format!(
            "  {:17}{}\n  {:17}{}\n",
            recipe.name.bold(),
            recipe.summary,
            "",
            format!("{} scope{options}", recipe.scope).dimmed()
        )
    });
    format!(
        "Recipes, for `hookctl add RECIPE`:\n\n{}\nYour own hook:    hookctl add --event EVENT [--matcher M] --command COMMAND\nA new script:     hookctl add --event EVENT [--matcher M] --script FILE\nA pasted snippet: hookctl add --from FILE\nA named set:      hookctl add --from PATH --name NAME\n",
        rows.collect::<String>()
    )
}
