//! `hookctl remove`, `disable`, `enable`, `set`, `move` and `undo`

use anyhow::{Result, ensure};
use clap::Args;

use super::handler_flags::HandlerFlags;
use super::{Status, completion, output};
use crate::edit::recipes::{RECIPES, Recipe};
use crate::edit::{self, Change, Store};
use crate::lint;
use crate::settings::{Config, Environment, Hook, Request, Scope, Source};
use crate::text::Overlay;

#[derive(Args)]
pub struct WriteFlags {
    /// Show the diff and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl WriteFlags {
    /// Plans under the lock, so that two commands at once both get their way.
    fn apply(&self, environment: &Environment, plan: impl FnOnce(&Config) -> Result<Change>) -> Result<Status> {
        let writer = (!self.dry_run).then(|| Store::lock(environment)).transpose()?;
        let change = plan(&Config::load(&Overlay::default(), environment, &Request::of(&Source::ALL))?)?;
        match writer {
            Some(writer) => writer.commit(&change)?,
            None => edit::check_writable(&change, environment)?,
        }
        output::print(&output::outcome(&change, environment, self.dry_run))?;
        Ok(Status::Fine)
    }

    /// Also gives the IDs of the hooks that are new or altered, and what `lint` has against them.
    pub fn apply_and_lint(
        &self,
        environment: &Environment,
        plan: impl FnOnce(&Config) -> Result<Change>,
    ) -> Result<Status> {
        self.apply(environment, |config| {
            let mut change = plan(config)?;
            lint::annotate(config, &mut change)?;
            Ok(change)
        })
    }
}

fn find<'a>(config: &'a Config, id: &str, scope: Option<Scope>) -> Result<&'a Hook> {
    let hook = config.find(id)?;
    let scope = scope.map_or(hook.file.source, Scope::source);
    ensure!(hook.file.source == scope, "{} is in the {} scope, not the {scope} one", hook.id, hook.file.source);
    Ok(hook)
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl remove 3fa9
  hookctl remove notification")]
pub struct Remove {
    /// IDs from `hookctl show`, or one recipe
    #[arg(required = true, value_name = "ID|RECIPE", add = completion::ids_and_recipes())]
    targets: Vec<String>,
    /// Look only in this scope
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
}

impl Remove {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let is_recipe = |word: &str| RECIPES.iter().any(|recipe| recipe.name == word) || word.len() > 6;
        self.write.apply(environment, |config| match self.targets.as_slice() {
            [name] if is_recipe(name) => Recipe::named(name)?.remove(config, self.scope),
            ids => {
                edit::remove(config, &ids.iter().map(|id| find(config, id, self.scope)).collect::<Result<Vec<_>>>()?)
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl disable 3fa9
  hookctl enable 3fa9
  hookctl disable --all --scope local")]
pub struct Toggle {
    /// IDs from `hookctl show`; any unambiguous start will do
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all", add = completion::ids())]
    ids: Vec<String>,
    /// All hooks, by `disableAllHooks`
    #[arg(long)]
    all: bool,
    /// With --all, the file to change [default: local, or where hooks were switched off]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
}

impl Toggle {
    pub fn run(self, environment: &Environment, is_enabled: bool) -> Result<Status> {
        self.write.apply(environment, |config| {
            let hooks = self.ids.iter().map(|id| find(config, id, self.scope)).collect::<Result<Vec<_>>>()?;
            if self.all {
                edit::set_all_enabled(config, self.scope, is_enabled)
            } else {
                edit::set_enabled(config, &hooks, is_enabled)
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl set 3fa9 --timeout 30 --on-failure block
  hookctl set 3fa9 --matcher 'Edit|Write'
  hookctl set 3fa9 --unset async")]
pub struct Set {
    /// An ID from `hookctl show`
    #[arg(add = completion::ids())]
    id: String,
    /// A new matcher, for this handler alone
    #[arg(long)]
    matcher: Option<String>,
    /// Take a field out
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    unset: Vec<String>,
    /// Look only in this scope
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    handler: HandlerFlags,
}

impl Set {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        self.write.apply_and_lint(environment, |config| {
            let hook = find(config, &self.id, self.scope)?;
            // A misspelt field can be taken out by its own name.
            let name_of = |given: &String| {
                if hook.handler.get(given).is_some() { Ok(given.clone()) } else { edit::field_name(given) }
            };
            let mut changes = self.unset.iter().map(|given| Ok((name_of(given)?, None))).collect::<Result<Vec<_>>>()?;
            changes.extend(self.handler.fields()?.into_iter().map(|(name, value)| (name, Some(value))));
            changes.extend(self.matcher.as_deref().map(|matcher| ("matcher".into(), Some(matcher.into()))));
            edit::set(config, hook, &changes)
        })
    }
}

#[derive(Args)]
#[command(after_help = "Example:
  hookctl move 3fa9 --scope local")]
pub struct Move {
    /// An ID from `hookctl show`
    #[arg(add = completion::ids())]
    id: String,
    /// Where to move it
    #[arg(long, value_enum)]
    scope: Scope,
    #[command(flatten)]
    write: WriteFlags,
}

impl Move {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        self.write.apply_and_lint(environment, |config| edit::move_to(config, config.find(&self.id)?, self.scope))
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl undo --dry-run
  hookctl undo")]
pub struct Undo {
    /// Drop the last change from the history and leave the files as they are
    #[arg(long)]
    forget: bool,
    #[command(flatten)]
    write: WriteFlags,
}

impl Undo {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let writer = (!self.write.dry_run).then(|| Store::lock(environment)).transpose()?;
        let undo = edit::Undo::plan(environment, self.forget)?;
        writer.map_or(Ok(()), |writer| writer.undo(&undo))?;
        output::print(&output::outcome(&undo.change, environment, self.write.dry_run))?;
        Ok(Status::Fine)
    }
}
