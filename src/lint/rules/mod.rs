//! The rules, by family. A rule is one file, listed in its family's `RULES`.

pub(super) mod file;
mod matcher;

use anyhow::{Result, anyhow};

use super::Rule;
use crate::text::closest;

pub static FAMILIES: &[(&str, &[&Rule])] = &[("File", file::RULES), ("Matcher and `if`", matcher::RULES)];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn named(name: &str) -> Result<&'static Rule> {
    all().find(|rule| rule.name == name).ok_or_else(|| match closest(name, all().map(|rule| rule.name)) {
        Some(similar) => anyhow!("there is no rule `{name}`; did you mean `{similar}`?"),
        None => anyhow!("there is no rule `{name}`; `hookctl explain` lists them"),
    })
}
