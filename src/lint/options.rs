//! What the caller asks of a run, and with hookctl.toml which rules that leaves.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use rustc_hash::FxHashMap;

use super::{Rule, Severity, rules};
use crate::claude::Version;
use crate::settings::Source;
use crate::settings::hookctl_toml::HookctlToml;
use crate::text::Text;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Empty means all.
    pub select: Vec<&'static Rule>,
    pub ignore: Vec<&'static Rule>,
    /// Report only on these sources. Empty means all.
    pub sources: Vec<Source>,
    /// Disregard hookctl.toml and the comments in scripts.
    pub is_isolated: bool,
    /// The git revision to compare with, in place of HEAD.
    pub base: Option<String>,
    /// Leave out the findings that the base has too.
    pub is_only_new: bool,
    /// Whether the files are those of that base. Git's index is today's, and says nothing about them.
    pub is_for_base: bool,
    pub oldest_version: Option<Version>,
    /// What files held before their last change, where the caller knows that better than git.
    pub earlier_texts: FxHashMap<PathBuf, Text>,
}

/// Which rules run, and how severe their findings are.
pub(super) struct RuleSet<'a> {
    options: &'a Options,
    /// From `[rules]` in hookctl.toml, by rule name.
    levels: FxHashMap<&'static str, Level>,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Off,
    Fixed(Severity),
}

impl<'a> RuleSet<'a> {
    pub fn new(options: &'a Options, team: &HookctlToml) -> Result<Self> {
        let mut levels = FxHashMap::default();
        for (name, written) in &team.rules {
            let fail = |message: &str| team.error_at(written.span(), message);
            let level = match Severity::from_str(written.get_ref(), false) {
                Ok(severity) => Level::Fixed(severity),
                Err(_) if written.get_ref() == "off" => Level::Off,
                Err(_) => return Err(fail(r#"a severity is "error", "warning", "info" or "off""#)),
            };
            let rule = rules::named(name).map_err(|error| fail(&error.to_string()))?;
            levels.insert(rule.name, level);
        }
        Ok(Self { options, levels })
    }

    /// The options take precedence over hookctl.toml.
    pub fn is_on(&self, rule: &Rule) -> bool {
        let is_in = |list: &[&Rule]| list.iter().any(|listed| listed.name == rule.name);
        if is_in(&self.options.ignore) {
            false
        } else if self.options.select.is_empty() {
            self.levels.get(rule.name) != Some(&Level::Off)
        } else {
            is_in(&self.options.select)
        }
    }

    /// The severity that the team has set for all findings of the rule.
    pub fn fixed_severity(&self, rule: &Rule) -> Option<Severity> {
        match self.levels.get(rule.name)? {
            Level::Fixed(severity) => Some(*severity),
            Level::Off => None,
        }
    }
}
