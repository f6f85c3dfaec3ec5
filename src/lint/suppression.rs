//! Findings that a team has chosen to ignore, in hookctl.toml or in a script's comment.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use memchr::memmem::Finder;

use super::rules::{self, file::unused_ignore};
use super::{Context, Finding, Findings, Place, Rule};
use crate::settings::hookctl_toml::HookctlToml;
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
}

impl Suppressions {
    pub fn gather(team: &HookctlToml, context: &Context) -> Result<Self> {
        let mut all = Vec::new();
        for entry in &team.ignore {
            let (ignore, fail) = (entry.get_ref(), |message: &str| team.error_at(entry.span(), message));
            if ignore.reason.trim().is_empty()
                || [&ignore.rule, &ignore.file, &ignore.hook].iter().all(|field| field.is_none())
            {
                return Err(fail("an ignore needs a `reason`, and a `rule`, `file` or `hook`"));
            }
            ignore.rule.as_deref().map(rules::named).transpose().map_err(|error| fail(&error.to_string()))?;
            let files = ignore
                .file
                .as_deref()
                .map(|pattern| GitignoreBuilder::new("").add_line(None, pattern.trim_start_matches("./"))?.build());
            let files = files.transpose().map_err(|error| fail(&error.to_string()))?;
            all.push(Suppression {
                place: Place {
                    path: team.path.clone(),
                    text: team.text.clone().unwrap_or_default(),
                    span: entry.span(),
                },
                rule: ignore.rule.clone(),
                hook: ignore.hook.clone(),
                reach: files.map_or(Reach::Everywhere, |files| Reach::Files(Box::new(files))),
                is_used: false,
            });
        }
        let finder = Finder::new(MARK);
        for file in context.scripts_read() {
            all.extend(file.text().into_iter().flat_map(|text| in_comments(&finder, &file.path, text)));
        }
        Ok(Self { all, project: context.config.environment.project.clone() })
    }

    pub fn silence(&mut self, finding: &Finding) -> bool {
        let fitting = self.all.iter_mut().filter(|suppression| suppression.fits(finding, &self.project));
        fitting.map(|suppression| suppression.is_used = true).count() > 0
    }

    /// A suppression counts as unused only if every rule that it could silence has run.
    pub fn unused(self, is_on: &dyn Fn(&Rule) -> bool) -> Vec<Finding> {
        let mut findings = Findings { rule: &unused_ignore::RULE, found: Vec::new() };
        for suppression in self.all.into_iter().filter(|suppression| !suppression.is_used && is_on(findings.rule)) {
            match suppression.rule.as_deref().map(rules::named) {
                Some(Err(error)) => drop(findings.add(suppression.place, format!("this ignores nothing: {error}"))),
                Some(Ok(rule)) if !is_on(rule) => {}
                None if !rules::all().all(is_on) => {}
                _ => drop(findings.add(suppression.place, "this ignore matches no finding").help("remove it")),
            }
        }
        findings.found
    }
}

impl Suppression {
    fn fits(&self, finding: &Finding, project: &Path) -> bool {
        let is_in_reach = || match &self.reach {
            Reach::Everywhere => true,
            Reach::Lines(lines) => finding.place.path == self.place.path && lines.contains(&finding.place.start().line),
            Reach::Files(files) => {
                let path = finding.place.path.strip_prefix(project);
                path.is_ok_and(|path| files.matched_path_or_any_parents(path, false).is_ignore())
            }
        };
        self.rule.as_ref().is_none_or(|rule| rule == finding.rule.name)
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
