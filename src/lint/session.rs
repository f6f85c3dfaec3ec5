//! One run of the rules.

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::suppression::Suppressions;
use super::{Context, Finding, Findings, Memory, Rule, Severity, Target, rules};
use crate::claude::Version;
use crate::parallel;
use crate::settings::git;
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, FileState, Source};
use crate::text::Overlay;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Empty means all.
    pub select: Vec<&'static Rule>,
    pub ignore: Vec<&'static Rule>,
    /// Report only on these sources. Empty means all.
    pub sources: Vec<Source>,
    /// Disregard hookctl.toml and the comments in scripts.
    pub is_isolated: bool,
    pub base: Option<String>,
    pub oldest_version: Option<Version>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Finding>,
    pub files: usize,
    pub hooks: usize,
}

impl Report {
    pub fn join(reports: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for report in reports {
            all.findings.extend(report.findings);
            all.files += report.files;
            all.hooks += report.hooks;
        }
        merge_equal(&mut all.findings);
        all
    }
}

pub fn lint(targets: &[Target], options: &Options) -> Result<Report> {
    let overlay = Overlay::default();
    let reports = parallel::map(targets, targets.len(), |target| target.lint(&overlay, options));
    Ok(Report::join(reports.into_iter().collect::<Result<Vec<_>>>()?))
}

pub fn lint_config(config: &Config, overlay: &Overlay, options: &Options) -> Result<Report> {
    lint_with(config, overlay, &Memory::default(), options)
}

pub(super) fn lint_with(config: &Config, overlay: &Overlay, memory: &Memory, options: &Options) -> Result<Report> {
    let project = &config.environment.project;
    let team = if options.is_isolated { HookctlToml::default() } else { HookctlToml::read(overlay, project)? };
    let overrides = severity_overrides(&team)?;
    let override_of = |rule: &Rule| overrides.iter().find(|(name, _)| *name == rule.name).map(|row| row.1);
    let is_on = |rule: &Rule| {
        let is_in = |list: &[&Rule]| list.iter().any(|listed| listed.name == rule.name);
        !is_in(&options.ignore)
            && if options.select.is_empty() { override_of(rule) != Some(None) } else { is_in(&options.select) }
    };
    let context = Context::new(
        config,
        overlay,
        memory,
        options.oldest_version.or(team.min_claude_version),
        options.base.as_deref(),
    );
    if let Some(base) = &options.base {
        memory.repository(project).ok_or_else(|| git::unresolved(base))?.base(base)?;
    }
    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| is_on(rule)) {
        let mut of_rule = Findings { rule, found: Vec::new() };
        (rule.check)(&context, &mut of_rule);
        findings.append(&mut of_rule.found);
    }
    if !options.is_isolated {
        let mut suppressions = Suppressions::gather(&team, &context)?;
        findings.retain(|finding| !suppressions.silence(finding));
        findings.extend(suppressions.unused(&is_on));
    }
    for finding in &mut findings {
        finding.severity = override_of(finding.rule).flatten().unwrap_or(finding.severity);
    }
    let is_wanted = |source| options.sources.is_empty() || options.sources.contains(&source);
    findings.retain(|finding| options.sources.is_empty() || is_wanted(source_of(finding, config)));
    merge_equal(&mut findings);
    Ok(Report {
        findings,
        files: config.files.iter().filter(|file| is_wanted(file.source) && file.state != FileState::Absent).count(),
        hooks: config.hooks.iter().filter(|hook| is_wanted(hook.file.source)).count(),
    })
}

/// `None` switches a rule off.
fn severity_overrides(team: &HookctlToml) -> Result<Vec<(&'static str, Option<Severity>)>> {
    let rows = team.rules.iter().map(|(name, level)| {
        let parse = || {
            let severity =
                Some(level.get_ref()).filter(|level| *level != "off").map(|level| Severity::from_str(level, false));
            let severity = severity
                .transpose()
                .map_err(|_| anyhow!("a severity is \"error\", \"warning\", \"info\" or \"off\""))?;
            anyhow::Ok((rules::named(name)?.name, severity))
        };
        parse().map_err(|error| team.error_at(level.span(), &error.to_string()))
    });
    rows.collect()
}

fn source_of(finding: &Finding, config: &Config) -> Source {
    let file = finding
        .hooks
        .first()
        .map(|hook| &hook.file)
        .or_else(|| config.files.iter().find(|file| file.path == finding.place.path));
    let is_personal = finding.place.path.starts_with(&config.environment.config_dir);
    file.map_or(if is_personal { Source::User } else { Source::Project }, |file| file.source)
}

/// Sorts, and makes one of the findings that differ only in their hook.
fn merge_equal(findings: &mut Vec<Finding>) {
    fn key(finding: &Finding) -> (&std::ffi::OsStr, usize, &str, &str) {
        (finding.place.path.as_os_str(), finding.place.span.start, finding.rule.name, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|next, kept| {
        let is_equal = key(next) == key(kept);
        if is_equal {
            kept.hooks.append(&mut next.hooks);
            kept.severity = kept.severity.max(next.severity);
        }
        is_equal
    });
}
