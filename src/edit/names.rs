//! What a word on the command line stands for.

use anyhow::{Result, anyhow, ensure};

use super::recipes::{RECIPES, Recipe};
use super::sets::NamedSet;
use crate::settings::{Config, Hook};
use crate::text::closest;

pub enum Target<'a> {
    Hook(&'a Hook),
    Recipe(&'static Recipe),
    /// One for each scope that has it.
    Set(Vec<NamedSet<'a>>),
}

impl<'a> Target<'a> {
    /// A recipe's name, else an installed set's name, else the start of an ID.
    pub fn named(config: &'a Config, word: &'a str) -> Result<Self> {
        if let Some(recipe) = Recipe::find(word) {
            return Ok(Self::Recipe(recipe));
        }
        let could_be_id = word.len() <= 6 && word.chars().all(|character| character.is_ascii_hexdigit());
        match NamedSet::find_all(config, word) {
            Ok(sets) if !sets.is_empty() => Ok(Self::Set(sets)),
            _ if could_be_id => config.find(word).map(Self::Hook),
            Err(error) => Err(error),
            Ok(_) => {
                let sets = NamedSet::names(&config.environment)?;
                let names = RECIPES.iter().map(|recipe| recipe.name).chain(sets.iter().map(String::as_str));
                Err(match closest(word, names) {
                    Some(similar) => anyhow!("there is no recipe or set `{word}`; did you mean `{similar}`?"),
                    None => anyhow!(
                        "no hook has the ID `{word}`, and it is no recipe or set; `hookctl show` lists the hooks"
                    ),
                })
            }
        }
    }
}

/// The hook with this ID, or the hooks of this recipe or set in all scopes. There is at least one.
pub fn hooks_named<'a>(config: &'a Config, word: &'a str) -> Result<Vec<&'a Hook>> {
    let hooks = match Target::named(config, word)? {
        Target::Hook(hook) => vec![hook],
        Target::Recipe(recipe) => recipe.hooks(config),
        Target::Set(sets) => sets.iter().map(NamedSet::hooks).collect::<Result<Vec<_>>>()?.concat(),
    };
    ensure!(!hooks.is_empty(), "{word} has no hook here; `hookctl add` adds it");
    Ok(hooks)
}
