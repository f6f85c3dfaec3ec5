//! One run of the rules on a loaded configuration.

use std::path::Path;

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fixer::demote_risky_fixes;
use super::options::RuleSet;
use super::report::merge_equal;
use super::suppression::Suppressions;
use super::{Cache, CheckedHook, Context, Finding, Findings, Options, Report, rules};
use crate::git::Repository;
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, FileState, Source};
use crate::text::Files;

pub fn lint_config(config: &Config, files: &dyn Files, options: &Options) -> Result<Report> {
    let cache = &Cache::default();
    let project = &config.environment.project;
    let team = if options.is_isolated { HookctlToml::default() } else { HookctlToml::read(files, project)? };
    let rule_set = RuleSet::new(options, &team)?;
    if let Some(base) = &options.base {
        let not_in_git = || format!("--base compares with a commit, but {} is not in git", project.display());
        Repository::open(project)?.with_context(not_in_git)?.base(base)?;
    }
    let context = Context::new(config, files, cache, options, &team);

    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| rule_set.is_on(rule)) {
        let mut of_rule = Findings { rule, found: Vec::new() };
        (rule.check)(&context, &mut of_rule);
        findings.append(&mut of_rule.found);
    }
    // A comparison that was asked for must not pass because the clone lacks the old files.
    if options.base.is_some()
        && let Some(repository) = cache.repository(project)
    {
        repository.check()?;
    }
    let hooks = checked_hooks(&context);
    if !options.is_isolated {
        let mut suppressions = Suppressions::gather(&team, &context)?;
        suppressions.apply(&mut findings);
        findings.extend(suppressions.unused(&rule_set));
    }
    for finding in &mut findings {
        finding.severity = rule_set.fixed_severity(finding.rule).unwrap_or(finding.severity);
    }

    let mut report = Report {
        findings,
        files: config.files.iter().filter(|file| file.state != FileState::Absent).cloned().collect(),
        hooks,
        start_folder_notice: config.start_folder_notice.clone(),
        ..Report::default()
    };
    if !options.sources.is_empty() {
        keep_sources(&mut report, &options.sources, config);
    }
    merge_equal(&mut report.findings);
    demote_risky_fixes(&mut report.findings, &context);
    Ok(report)
}

fn checked_hooks(context: &Context) -> Vec<CheckedHook> {
    let runs: FxHashMap<&str, _> = context.runs().iter().map(|run| (run.hook.id.as_str(), run)).collect();
    let partly_checked: FxHashSet<&str> = context.partly_checked().map(|hook| hook.id.as_str()).collect();
    let mut hooks = Vec::new();
    for hook in &context.config.hooks {
        let scripts = runs.get(hook.id.as_str()).map(|run| run.facts.files()).unwrap_or_default();
        hooks.push(CheckedHook {
            hook: hook.clone(),
            scripts: scripts.iter().map(|file| file.path.clone()).collect(),
            is_partly_checked: partly_checked.contains(hook.id.as_str()),
        });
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
    report.files.retain(|file| wanted.contains(&file.source));
    report.hooks.retain(|checked| wanted.contains(&checked.hook.file.source));
}
