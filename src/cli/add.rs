//! `hookctl add`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use owo_colors::OwoColorize;

use super::edit::WriteFlags;
use super::handler_flags::HandlerFlags;
use super::{Status, completion, output, read_input};
use crate::claude::Event;
use crate::claude::handler::HandlerKind;
use crate::edit::recipes::{Choices, Formatter, RECIPES, Recipe};
use crate::edit::{self, NewHook, Snippet};
use crate::platform::Platform;
use crate::settings::{Environment, Scope};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl add
  hookctl add notification --platform linux
  hookctl add stop-gate --command 'npm test'
  hookctl add --event PostToolUse --matcher 'Edit|Write' --command 'make lint'
  pbpaste | hookctl add --from -")]
pub struct Add {
    /// A ready-made hook; without any argument they are listed
    #[arg(add = completion::recipes())]
    recipe: Option<String>,
    /// The event, such as PreToolUse
    #[arg(long, add = completion::events())]
    event: Option<String>,
    /// The tool names or other values to fire on, such as 'Edit|Write'
    #[arg(long)]
    matcher: Option<String>,
    /// Merge a JSON snippet from a file, or from stdin with -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["recipe", "event", "matcher", "HandlerFlags"])]
    from: Option<PathBuf>,
    /// Where to add it [default: project; user for notification]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
    /// notification, block-rm: the system to write it for [default: this one]
    #[arg(long, value_enum, help_heading = "Recipe options", requires = "recipe")]
    platform: Option<Platform>,
    /// format: the formatter [default: prettier]
    #[arg(long, value_enum, help_heading = "Recipe options", requires = "recipe")]
    formatter: Option<Formatter>,
    /// protect-files: a glob in place of the defaults. guard-bash: one more regular expression
    #[arg(long, help_heading = "Recipe options", requires = "recipe", allow_hyphen_values = true)]
    pattern: Vec<String>,
    #[command(flatten)]
    handler: HandlerFlags,
}

impl Add {
    pub fn run(mut self, environment: &Environment) -> Result<Status> {
        let scope = self.scope.unwrap_or(Scope::Project);
        if let Some(path) = &self.from {
            let snippet = Snippet::parse(read_input(path, environment)?.as_str())?;
            return self.write.apply_and_lint(environment, |config| {
                edit::add(config, scope, &snippet.hooks)
                    .map(|change| edit::Change { notes: [change.notes, snippet.notes].concat(), ..change })
            });
        }
        if let Some(name) = self.recipe.take() {
            return self.recipe(Recipe::named(&name)?, environment);
        }
        let fields = self.handler.fields()?;
        if fields.is_empty() && self.event.is_none() && self.matcher.is_none() {
            return output::print(&list_of_recipes()).map(|()| Status::Fine);
        }
        let event = self.event.context("say on which event, as in --event PreToolUse")?;
        let hook = NewHook::new(&event, self.matcher, &edit::new_handler(&fields)?)?;
        self.write.apply_and_lint(environment, |config| edit::add(config, scope, &[hook]))
    }

    fn recipe(mut self, recipe: &Recipe, environment: &Environment) -> Result<Status> {
        let choices = Choices {
            platform: self.platform,
            matcher: self.matcher,
            formatter: self.formatter,
            patterns: self.pattern,
            command: self.handler.command.take(),
            event: self.event.as_deref().map(Event::parse).transpose()?,
        };
        if let Some(option) = choices.given().find(|option| *option != "platform" && !recipe.options.contains(option)) {
            bail!("{} does not take --{option}", recipe.name);
        }
        let fields = self.handler.fields()?;
        let is_fixed = |name: &str| matches!(name, "type" | "args" | "shell") || HandlerKind::requiring(name).is_some();
        ensure!(!fields.iter().any(|(name, _)| is_fixed(name)), "a recipe decides what its hook runs");
        self.write.apply_and_lint(environment, |config| {
            recipe.add(config, self.scope.unwrap_or(recipe.scope), &choices, &fields)
        })
    }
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
        "Recipes, for `hookctl add RECIPE`:\n\n{}\nYour own hook:    hookctl add --event EVENT [--matcher M] --command COMMAND\nA pasted snippet: hookctl add --from FILE\n",
        rows.collect::<String>()
    )
}
