//! One run of the rules on a loaded configuration.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::options::RuleSet;
use super::report::merge_equal;
use super::suppression::Suppressions;
use super::{Cache, CheckedHook, Context, Finding, Findings, Options, Report, rules};
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, FileState, Source, git};
use crate::text::Overlay;

pub fn lint_config(config: &Config, files: &Overlay, options: &Options) -> Result<Report> {
    lint_with(config, files, &Cache::default(), options)
}

pub(super) fn lint_with(config: &Config, files: &Overlay, cache: &Cache, options: &Options) -> Result<Report> {
    let project = &config.environment.project;
    let team = if options.is_isolated { HookctlToml::default() } else { HookctlToml::read(files, project)? };
    let rule_set = RuleSet::new(options, &team)?;
    if let Some(base) = &options.base {
        cache.repository(project).ok_or_else(|| git::unresolved(base))?.base(base)?;
    }
    let context = Context::new(config, files, cache, options, &team);

    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| rule_set.is_on(rule)) {
        let mut of_rule = Findings { rule, found: Vec::new() };
        (rule.check)(&context, &mut of_rule);
        findings.append(&mut of_rule.found);
    }
    let hooks = checked_hooks(&context);
    if !options.is_isolated {
        let mut suppressions = Suppressions::gather(&team, &context)?;
        findings.retain(|finding| !suppressions.silence(finding));
        findings.extend(suppressions.unused(&|rule| rule_set.is_on(rule)));
    }
    for finding in &mut findings {
        finding.severity = rule_set.fixed_severity(finding.rule).unwrap_or(finding.severity);
    }

    let present = config.files.iter().filter(|file| file.state != FileState::Absent);
    let files = present.map(|file| file.path.clone()).collect();
    let mut report = Report { findings, files, hooks, ..Report::default() };
    if !options.sources.is_empty() {
        keep_sources(&mut report, &options.sources, config);
    }
    merge_equal(&mut report.findings);
    super::fixer::demote_risky_fixes(&mut report.findings, config);
    Ok(report)
}

fn checked_hooks(context: &Context) -> Vec<CheckedHook> {
    let runs: FxHashMap<&str, _> = context.runs().iter().map(|run| (run.hook.id.as_str(), run)).collect();
    let mut hooks = Vec::new();
    for hook in &context.config.hooks {
        let mut scripts: Vec<PathBuf> = Vec::new();
        if let Some(run) = runs.get(hook.id.as_str()) {
            let launched = run.facts.launches.iter().filter_map(|launch| launch.file.as_ref());
            scripts.extend(launched.chain(&run.facts.modules).map(|file| file.path.clone()));
        }
        hooks.push(CheckedHook { hook: hook.clone(), scripts, is_partly_checked: false });
    }
    hooks
}

fn keep_sources(report: &mut Report, wanted: &[Source], config: &Config) {
    let sources: FxHashMap<&Path, Source> = config.files.iter().map(|file| (&*file.path, file.source)).collect();
    let of_path = |path: &Path| match sources.get(path) {
        Some(source) => *source,
        None if path.starts_with(&config.environment.config_dir) => Source::User,
        None => Source::Project,
    };
    let of_finding = |finding: &Finding| match finding.hooks.first() {
        Some(hook) => hook.file.source,
        None => of_path(&finding.place.path),
    };
    report.findings.retain(|finding| wanted.contains(&of_finding(finding)));
    report.files.retain(|path| wanted.contains(&of_path(path)));
    report.hooks.retain(|checked| wanted.contains(&checked.hook.file.source));
}
