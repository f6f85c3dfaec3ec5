//! Ready-made hooks. Their scripts take options as arguments, so each has one text whatever is asked for, and a
//! hook's command line is the only record of its options.

mod catalogue;
mod install;
mod options;
mod plan;
mod script;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

pub use catalogue::RECIPES;
pub use options::{Formatter, Options};

use self::plan::{Plan, Target};
use self::script::{Found, LIBRARY, Script};
use super::{Change, editable_scope, scripts};
use crate::script::files_of;
use crate::settings::{Config, Environment, Hook, Scope};
use crate::text::{closest, join_words};

pub struct Recipe {
    pub name: &'static str,
    pub summary: &'static str,
    /// The default.
    pub scope: Scope,
    /// The flags of the [`Options`] that it takes.
    pub options: &'static [&'static str],
    script: Option<&'static Script>,
    /// The event that its script is for. `None` if that can be any, or there is no script.
    event: Option<&'static str>,
    plan: fn(&Options, &Target) -> Result<Plan>,
    /// The options of a hook that runs the script with these arguments.
    read_arguments: fn(&[String]) -> Option<Options>,
    /// The options of a hook that has this command line and no script, if the recipe makes such a hook.
    read_line: fn(&str) -> Option<Options>,
}

/// Adds recipes, or brings them up to date. Each takes those of the options that it knows, and `fields` are set on
/// all handlers.
pub fn add(
    config: &Config,
    recipes: &[&Recipe],
    scope: Option<Scope>,
    options: &Options,
    fields: &[(String, Value)],
) -> Result<Change> {
    for flag in options.given() {
        // A recipe that works on every system is right for the one that is asked for.
        let is_taken = flag == "platform" || recipes.iter().any(|recipe| recipe.options.contains(&flag));
        ensure!(is_taken, "{} does not take --{flag}", join_words(recipes.iter().map(|recipe| recipe.name), "or"));
        // These mean something different to each recipe.
        let takers: Vec<_> = recipes.iter().filter(|recipe| recipe.options.contains(&flag)).collect();
        if matches!(flag, "pattern" | "command" | "matcher") && takers.len() > 1 {
            let names = join_words(takers.iter().map(|recipe| recipe.name), "and");
            bail!("{names} each have their own --{flag}; add them one at a time");
        }
    }
    ensure!(!fields.iter().any(|(name, _)| super::fields::decides_action(name)), "a recipe decides what its hook runs");

    let mut change = Change::default();
    for recipe in recipes {
        let target =
            Target { scope: scope.unwrap_or_else(|| recipe.usual_scope(config)), environment: &config.environment };
        change = change.then(config, |config| {
            let mut step = install::install(config, recipe, &target, &options.only(recipe.options), fields)?;
            if recipes.len() > 1 {
                step.summary = format!("{} ({})", step.summary, recipe.name);
            }
            Ok(step)
        })?;
        prepare_for_clones(&mut change, recipe, &target)?;
    }
    Ok(change)
}

/// This is done on the whole change, because all recipes share one `.gitattributes`.
fn prepare_for_clones(change: &mut Change, recipe: &Recipe, target: &Target) -> Result<()> {
    let was_idle = change.files.is_empty();
    for script in recipe.scripts() {
        let path = target.folder().join(script.file_name);
        if change.text_after(&path)?.is_some_and(|text| text.as_str() == script.text()) {
            scripts::prepare_for_clones(change, target.scope, &path, script.file_name != LIBRARY.file_name)?;
        }
    }
    if was_idle && !change.files.is_empty() {
        change.summary = format!("prepared the script of {} for other clones", recipe.name);
    }
    Ok(())
}

/// Their scripts go too, unless they have been edited or something else uses them.
pub fn remove(config: &Config, recipes: &[&Recipe], scope: Option<Scope>) -> Result<Change> {
    let environment = &config.environment;
    let (mut hooks, mut unedited, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    for recipe in recipes {
        let scope = recipe.scope_present(config, scope)?;
        hooks.extend(recipe.hooks(config).into_iter().filter(|hook| editable_scope(config, hook) == Some(scope)));
        let folder = Target { scope, environment }.folder();
        for script in recipe.scripts() {
            let path = folder.join(script.file_name);
            match script.found_in(&folder)? {
                Found::Nothing => {}
                Found::Current | Found::Outdated if !path.is_symlink() => unedited.push(path),
                _ => edited.push(path),
            }
        }
    }
    let mut change = super::remove(config, &hooks)?;
    for path in edited {
        change.note(format!("{} has been edited, so it stays", environment.display(&path)));
    }
    unedited.sort();
    unedited.dedup();
    scripts::delete_unused(config, &mut change, &unedited)?;
    Ok(change)
}

impl Recipe {
    pub fn find(name: &str) -> Option<&'static Self> {
        RECIPES.iter().find(|recipe| recipe.name == name)
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || RECIPES.iter().map(|recipe| recipe.name);
        Self::find(name).ok_or_else(|| match closest(name, names()) {
            Some(similar) => anyhow!("there is no recipe `{name}`; did you mean `{similar}`?"),
            None => anyhow!("there is no recipe `{name}`; there are {}", join_words(names(), "and")),
        })
    }

    /// Its hooks, in all files that hookctl can edit.
    pub fn hooks<'a>(&self, config: &'a Config) -> Vec<&'a Hook> {
        config
            .hooks
            .iter()
            .filter(|hook| editable_scope(config, hook).is_some() && self.made(hook, &config.environment))
            .collect()
    }

    fn made(&self, hook: &Hook, environment: &Environment) -> bool {
        let line = hook.handler.summary();
        let runs_script = self.script.is_some_and(|script| self.is_run_by(script, hook, environment));
        // People use the same notifying command on other events, in hooks of their own.
        let is_on_its_event = self.script.is_none() || hook.event.is_some_and(|event| event.is_notification);
        runs_script || is_on_its_event && (self.read_line)(&line).is_some()
    }

    /// People have scripts of the same name. One in another folder is theirs, and so is another text on another event.
    fn is_run_by(&self, script: &Script, hook: &Hook, environment: &Environment) -> bool {
        if !hook.handler.summary().contains(&format!("/hooks/{}", script.file_name)) {
            return false;
        }
        let named: Vec<PathBuf> = files_of(hook, environment).into_iter().map(|file| file.path).collect();
        let mut folders = Scope::available(environment).into_iter().map(|scope| Target { scope, environment }.folder());
        folders.any(|folder| {
            let is_unedited = || !matches!(script.found_in(&folder), Ok(Found::Other(_)));
            named.contains(&folder.join(script.file_name))
                && (self.event.is_none_or(|event| event == hook.event_name) || is_unedited())
        })
    }

    /// Where it goes unless a scope is given: where the project already has it, or else to its default.
    fn usual_scope(&self, config: &Config) -> Scope {
        let is_in = |scope| self.hooks(config).iter().any(|hook| editable_scope(config, hook) == Some(scope));
        [self.scope, Scope::Project, Scope::Local].into_iter().find(|scope| is_in(*scope)).unwrap_or(self.scope)
    }

    /// The scope that it is to be removed from.
    fn scope_present(&self, config: &Config, wanted: Option<Scope>) -> Result<Scope> {
        let hooks = self.hooks(config);
        let mut present = Scope::available(&config.environment);
        present.retain(|scope| hooks.iter().any(|hook| editable_scope(config, hook) == Some(*scope)));
        match (wanted, present.as_slice()) {
            (Some(scope), present) if present.contains(&scope) => Ok(scope),
            (None, &[only]) => Ok(only),
            (None, several @ [_, ..]) => {
                let scopes = join_words(several.iter().map(Scope::to_string), "and");
                bail!("{} is in the {scopes} settings; choose one with --scope", self.name)
            }
            (Some(scope), _) => bail!("{} has not been added to the {scope} settings", self.name),
            (None, []) => bail!("{} has not been added", self.name),
        }
    }

    fn scripts(&self) -> Vec<&'static Script> {
        self.script.map(Script::with_library).unwrap_or_default()
    }
}
