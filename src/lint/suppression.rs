//! Findings that a team has chosen to ignore, in hookctl.toml or in a script's comment.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use memchr::memmem::Finder;
use toml::Spanned;

use super::options::RuleSet;
use super::rules::{self, file::unused_ignore, successor_of};
use super::{Context, Finding, Findings, Place, Severity};
use crate::settings::hookctl_toml::{HookctlToml, Ignore};
use crate::settings::{Config, Scope, Source};
use crate::text::{Text, line_start};

const MARK: &str = "hookctl: ignore";

struct Suppression {
    place: Place,
    rule: Option<String>,
    hook: Option<String>,
    reach: Reach,
    is_used: bool,
}

enum Reach {
    Everywhere,
    Files(Box<Gitignore>),
    /// Of the file that the suppression is in.
    Lines(RangeInclusive<usize>),
}

pub struct Suppressions {
    all: Vec<Suppression>,
    project: PathBuf,
    /// Whether the user has settings that this run does not look at.
    are_user_hooks_left_out: bool,
}

impl Suppressions {
    pub fn gather(team: &HookctlToml, context: &Context) -> Result<Self> {
        let mut all = Vec::new();
        for entry in &team.ignore {
            all.push(
                Suppression::of_entry(entry, team).map_err(|error| team.error_at(entry.span(), &error.to_string()))?,
            );
        }
        let finder = Finder::new(MARK);
        for file in context.scripts_read() {
            if let Some(text) = file.text() {
                all.extend(in_comments(&finder, &file.path, text));
            }
        }
        let Config { environment, request, .. } = context.config;
        let are_user_hooks_left_out = !team.ignore.is_empty()
            && !request.sources.contains(&Source::User)
            && context.fs.exists(&Scope::User.path(environment));
        Ok(Self { all, project: environment.project.clone(), are_user_hooks_left_out })
    }

    /// Takes out the findings that are ignored, and notes which suppressions did that.
    pub fn apply(&mut self, findings: &mut Vec<Finding>) {
        for finding in std::mem::take(findings) {
            let mut is_silenced = false;
            for suppression in self.all.iter_mut().filter(|suppression| suppression.fits(&finding, &self.project)) {
                suppression.is_used = true;
                is_silenced = true;
            }
            if !is_silenced {
                findings.push(finding);
            }
        }
    }

    /// A suppression counts as unused only if every rule that it could silence has run.
    pub fn unused(self, rule_set: &RuleSet) -> Vec<Finding> {
        let mut findings = Findings { rule: &unused_ignore::RULE, found: Vec::new() };
        if !rule_set.is_on(findings.rule) {
            return Vec::new();
        }
        for suppression in self.all.into_iter().filter(|suppression| !suppression.is_used) {
            let has_run = match suppression.rule.as_deref().map(rules::named) {
                None => rules::all().all(|rule| rule_set.is_on(rule)),
                // The rule that has taken over need not report the same places.
                Some(Ok(rule)) if suppression.rule.as_deref() != Some(rule.name) => false,
                // It has findings only between a change and its commit.
                Some(Ok(rule)) if rule.name == "hooks-replaced" => false,
                Some(Ok(rule)) => rule_set.is_on(rule),
                Some(Err(error)) => {
                    findings.add(suppression.place, format!("this ignores nothing: {error}"));
                    continue;
                }
            };
            if has_run {
                let may_be_for_user = matches!(suppression.reach, Reach::Everywhere) && self.are_user_hooks_left_out;
                let finding = findings.add(suppression.place, "this ignore matches no finding").help("remove it");
                if may_be_for_user {
                    finding.severity(Severity::Info);
                }
            }
        }
        findings.found
    }
}

impl Suppression {
    fn of_entry(entry: &Spanned<Ignore>, team: &HookctlToml) -> Result<Self> {
        let Ignore { rule, file, hook, reason } = entry.get_ref();
        ensure!(
            !reason.trim().is_empty() && (rule.is_some() || file.is_some() || hook.is_some()),
            "an ignore needs a `reason`, and a `rule`, `file` or `hook`"
        );
        if let Some(name) = rule {
            rules::named(name)?;
        }
        let reach = match file.as_deref().map(|pattern| pattern.trim_start_matches("./")) {
            Some(pattern) => Reach::Files(Box::new(GitignoreBuilder::new("").add_line(None, pattern)?.build()?)),
            None => Reach::Everywhere,
        };
        let place = Place { path: team.path.clone(), text: team.text.clone().unwrap_or_default(), span: entry.span() };
        Ok(Self { place, rule: rule.clone(), hook: hook.clone(), reach, is_used: false })
    }

    fn fits(&self, finding: &Finding, project: &Path) -> bool {
        let is_in_reach = || match &self.reach {
            Reach::Everywhere => true,
            Reach::Lines(lines) => finding.place.path == self.place.path && lines.contains(&finding.place.start().line),
            Reach::Files(files) => {
                let path = finding.place.path.strip_prefix(project);
                path.is_ok_and(|path| files.matched_path_or_any_parents(path, false).is_ignore())
            }
        };
        self.rule.as_ref().is_none_or(|name| name == finding.rule.name || successor_of(name) == Some(finding.rule.name))
            && self.hook.as_ref().is_none_or(|id| finding.hooks.iter().any(|hook| hook.id.starts_with(id)))
            && is_in_reach()
    }
}

/// `# hookctl: ignore[rule, ...]` covers its own line, or the next if it stands alone; `ignore-file` covers all.
fn in_comments(mark: &Finder, path: &Path, text: &Arc<Text>) -> Vec<Suppression> {
    let source = text.as_str();
    let mut found = Vec::new();
    for at in mark.find_iter(source.as_bytes()) {
        let before = source[line_start(source, at)..at].trim();
        let Some(code) = ["#", "//", "/*"].iter().find_map(|opener| before.strip_suffix(opener)) else { continue };
        let rest = source[at + MARK.len()..].lines().next().unwrap_or_default();
        let line = text.position(at).line;
        let lines = if rest.starts_with("-file") { 1..=usize::MAX } else { line..=line + usize::from(code.is_empty()) };
        let list =
            rest.trim_start_matches("-file").trim_start().strip_prefix('[').and_then(|list| list.split_once(']'));
        let rules =
            list.map_or(vec![None], |(list, _)| list.split(',').map(|rule| Some(rule.trim().to_owned())).collect());
        found.extend(rules.into_iter().map(|rule| Suppression {
            place: Place { path: path.to_owned(), text: text.clone(), span: at..at + MARK.len() + rest.len() },
            rule,
            hook: None,
            reach: Reach::Lines(lines.clone()),
            is_used: false,
        }));
    }
    found
}
