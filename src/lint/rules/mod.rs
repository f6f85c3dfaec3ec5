//! The rules, by family. A rule is one file, listed in its family's `RULES`.

#[macro_use]
mod example;

pub(super) mod command;
pub(super) mod file;
pub(super) mod matcher;
mod overlap;
mod portability;
mod powershell;
mod safety;
mod script;

use anyhow::{Result, anyhow};

use super::Rule;
use crate::text::closest;

pub static FAMILIES: &[(&str, &[&Rule])] = &[
    ("File", file::RULES),
    ("Matcher and `if`", matcher::RULES),
    ("Command", command::RULES),
    ("Script", script::RULES),
    ("PowerShell", powershell::RULES),
    ("Safety", safety::RULES),
    ("Portability", portability::RULES),
    ("Across files", overlap::RULES),
];

/// Names that people may have stored, each with the rule that has taken over.
const FORMER_NAMES: &[(&str, &str)] = &[("powershell-unchecked", "partly-checked")];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn named(name: &str) -> Result<&'static Rule> {
    let find = |name: &str| all().find(|rule| rule.name == name);
    find(name).or_else(|| find(successor_of(name)?)).ok_or_else(|| match closest(name, all().map(|rule| rule.name)) {
        Some(similar) => anyhow!("there is no rule `{name}`; did you mean `{similar}`?"),
        None => anyhow!("there is no rule `{name}`; `hookctl explain` lists them"),
    })
}

/// The name of the rule that has taken over from a former one.
pub(super) fn successor_of(name: &str) -> Option<&'static str> {
    FORMER_NAMES.iter().find(|(former, _)| *former == name).map(|(_, current)| *current)
}
