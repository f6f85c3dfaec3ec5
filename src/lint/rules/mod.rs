//! The rules, by family. A rule is one file, listed in its family's `RULES`.

#[macro_use]
mod example;

mod command;
pub(super) mod file;
pub(super) mod matcher;
mod overlap;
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
    ("Safety", safety::RULES),
    ("Across files", overlap::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn named(name: &str) -> Result<&'static Rule> {
    all().find(|rule| rule.name == name).ok_or_else(|| match closest(name, all().map(|rule| rule.name)) {
        Some(similar) => anyhow!("there is no rule `{name}`; did you mean `{similar}`?"),
        None => anyhow!("there is no rule `{name}`; `hookctl explain` lists them"),
    })
}
