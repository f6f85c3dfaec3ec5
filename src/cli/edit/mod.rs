//! `hookctl remove`, `disable`, `enable`, `set`, `move` and `undo`

mod undo;
mod write_flags;

use anyhow::{Result, bail, ensure};
use clap::Args;

pub use self::undo::Undo;
pub use self::write_flags::{WriteFlags, load};
use super::handler_flags::HandlerFlags;
use super::{Status, completion};
use crate::edit::sets::{NamedSet, Outcome, Overwrite};
use crate::edit::{self, Change, Target};
use crate::settings::{Config, Environment, Hook, Scope};
use crate::text::join_words;

/// The hooks that an ID or a name stands for. They must be in one scope, and in `scope` if that is given.
fn find_all<'a>(config: &'a Config, word: &'a str, scope: Option<Scope>) -> Result<Vec<&'a Hook>> {
    let mut hooks = edit::hooks_named(config, word)?;
    let mut sources: Vec<_> = hooks.iter().map(|hook| hook.file.source).collect();
    sources.dedup();
    let found = join_words(sources.iter().map(|source| source.name()), "and");
    match scope {
        Some(scope) => {
            hooks.retain(|hook| hook.file.source == scope.source());
            ensure!(!hooks.is_empty(), "{word} is in the {found} scope, not the {scope} one");
        }
        None => ensure!(sources.len() == 1, "{word} is in the {found} scopes; choose one with --scope"),
    }
    Ok(hooks)
}

fn find<'a>(config: &'a Config, word: &'a str, scope: Option<Scope>) -> Result<&'a Hook> {
    match find_all(config, word, scope)?.as_slice() {
        [hook] => Ok(hook),
        several => {
            bail!("{word} has several hooks; name one of {}", join_words(several.iter().map(|hook| &hook.id), "or"))
        }
    }
}

pub fn overwrite(is_forced: bool) -> Overwrite {
    if is_forced { Overwrite::Everything } else { Overwrite::Unedited }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl remove 3fa9
  hookctl remove notification
  hookctl remove --name acme")]
pub struct Remove {
    /// IDs from `hookctl show`, recipes or sets
    #[arg(required_unless_present = "name", value_name = "ID|NAME", add = completion::ids_and_recipes())]
    targets: Vec<String>,
    /// A named set, with its scripts; it is no error if it is not there
    #[arg(long, conflicts_with = "targets")]
    name: Option<String>,
    /// Also take out what you have edited or disabled in a set
    #[arg(long)]
    force: bool,
    /// Look only in this scope
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
}

impl Remove {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        self.write.apply(environment, |config| match &self.name {
            Some(name) => self.remove_set(config, name),
            None => self.remove_targets(config),
        })
    }

    fn remove_set(&self, config: &Config, name: &str) -> Result<Outcome> {
        NamedSet::open(config, name, self.scope)?.remove(overwrite(self.force))
    }

    fn remove_targets(&self, config: &Config) -> Result<Outcome> {
        let (mut hooks, mut recipes) = (Vec::new(), Vec::new());
        for word in &self.targets {
            match Target::named(config, word)? {
                Target::Hook(_) => hooks.push(find(config, word, self.scope)?),
                Target::Recipe(recipe) => recipes.push(recipe),
                Target::Set(_) if self.targets.len() == 1 => return self.remove_set(config, word),
                Target::Set(_) => bail!("{word} is a set; remove it with a command of its own"),
            }
        }
        // IDs come first, because those of exact copies shift when another copy goes.
        let mut change = if hooks.is_empty() { Change::default() } else { edit::remove(config, &hooks)? };
        if !recipes.is_empty() {
            change = change.then(config, |config| edit::recipes::remove(config, &recipes, self.scope))?;
        }
        Ok(change.into())
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl disable 3fa9
  hookctl enable guard-bash
  hookctl disable --all --scope local")]
pub struct Toggle {
    /// IDs from `hookctl show`, of which any unambiguous start will do; or recipes or sets
    #[arg(
        value_name = "ID|NAME",
        required_unless_present_any = ["all", "name"],
        conflicts_with = "all",
        add = completion::ids_and_recipes()
    )]
    targets: Vec<String>,
    /// A named set, as on `add` and `remove`
    #[arg(long, conflicts_with = "all")]
    name: Option<String>,
    /// All hooks, by `disableAllHooks`
    #[arg(long)]
    all: bool,
    /// Look only in this scope. With --all, the file to change [default: local, or where hooks were switched off]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    #[command(flatten)]
    write: WriteFlags,
}

impl Toggle {
    pub fn run(self, environment: &Environment, is_enabled: bool) -> Result<Status> {
        self.write.apply(environment, |config| {
            if self.all {
                return edit::set_all_enabled(config, self.scope, is_enabled);
            }
            let mut hooks = Vec::new();
            for word in self.targets.iter().chain(&self.name) {
                hooks.extend(find_all(config, word, self.scope)?);
            }
            edit::set_enabled(config, &hooks, is_enabled)
        })
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl set 3fa9 --timeout 30 --on-failure block
  hookctl set 3fa9 --matcher 'Edit|Write'
  hookctl set 3fa9 --unset async")]
pub struct Set {
    /// An ID from `hookctl show`, or a recipe or set that has one hook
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
    /// An ID from `hookctl show`, or a recipe or set that has one hook
    #[arg(add = completion::ids())]
    id: String,
    /// Where to move it
    #[arg(long, value_enum)]
    scope: Scope,
    /// Move it to a shared file even if it holds a credential
    #[arg(long)]
    allow_secrets: bool,
    #[command(flatten)]
    write: WriteFlags,
}

impl Move {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let move_hook = if self.allow_secrets { edit::move_with_secrets } else { edit::move_to };
        self.write.apply_and_lint(environment, |config| move_hook(config, find(config, &self.id, None)?, self.scope))
    }
}
