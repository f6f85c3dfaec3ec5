//! The `[[test]]` cases of hookctl.toml.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Options, Playback, Sample, Verdict, play};
use crate::claude::outcome::Decision;
use crate::edit::{Access, Change, FileChange};
use crate::settings::hookctl_toml::{HookctlToml, OneOrMany, TestCase};
use crate::settings::{Config, Environment};
use crate::text::{Overlay, Splice, Text};

pub struct CaseResult {
    pub name: String,
    /// In hookctl.toml.
    pub line: usize,
    /// Empty if it passed.
    pub failures: Vec<String>,
    pub playback: Playback,
}

/// Runs the cases whose name contains one of `filters`, or all. They run one after another, as events do.
pub fn run_cases(
    config: &Config,
    file: &HookctlToml,
    filters: &[String],
    options: &Options,
) -> Result<Vec<CaseResult>> {
    let chosen = file
        .test
        .iter()
        .filter(|case| filters.is_empty() || filters.iter().any(|part| case.get_ref().name.contains(part)));
    // A mistake in any case is reported before anything is run.
    let prepared = chosen.map(|spanned| {
        let case = spanned.get_ref();
        let expects = case.expect.is_some() || case.reason_contains.is_some() || case.context_contains.is_some();
        let payload =
            expects.then(|| sample_of(case)).context("a test needs `expect`, `reason-contains` or `context-contains`");
        let payload = payload.and_then(|sample| sample.payload(&config.environment));
        Ok((
            case,
            file.line_of(spanned.span()),
            payload.map_err(|error| file.error_at(spanned.span(), &error.to_string()))?,
        ))
    });
    let prepared = prepared.collect::<Result<Vec<_>>>()?;
    let place = config.environment.display(&file.path);
    ensure!(!file.test.is_empty(), "there is no [[test]] in {place}; `hookctl run EVENT ... --save NAME` adds one");
    ensure!(!prepared.is_empty(), "no test in {place} has that in its name");
    let results = prepared.into_iter().map(|(case, line, payload)| {
        let playback = play(config, payload, options)?;
        let failures = playback
            .verdict
            .iter()
            .flat_map(|verdict| failures(case, verdict))
            .map(|text| playback.hide_secrets(&text))
            .collect();
        Ok(CaseResult { name: case.name.clone(), line, failures, playback })
    });
    results.collect()
}

fn sample_of(case: &TestCase) -> Sample {
    let TestCase { event, tool, command, file, prompt, matched, payload, .. } = case.clone();
    let first = |texts: Option<OneOrMany>| texts?.texts().first().cloned();
    let [command, file, prompt] = [command, file, prompt].map(first);
    Sample { event: Some(event), tool, command, file, prompt, matched, fields: payload.unwrap_or_default() }
}

fn failures(case: &TestCase, verdict: &Verdict) -> Vec<String> {
    let mut failures = Vec::new();
    if let Some(expected) = case.expect.filter(|expected| *expected != verdict.decision) {
        failures.push(format!("expected the decision {expected}, but it is {}", verdict.decision));
    }
    for (what, wanted, texts) in
        [("reason", &case.reason_contains, &verdict.reasons), ("context", &case.context_contains, &verdict.context)]
    {
        if let Some(wanted) = wanted.as_ref().filter(|wanted| !texts.iter().any(|text| text.contains(*wanted))) {
            failures.push(format!("expected \"{wanted}\" in the {what}"));
        }
    }
    // Nothing beats a block, and another hook can only add to the context.
    let could_differ = verdict.decision != Decision::Block && case.expect.is_some();
    if could_differ && !verdict.left_out.is_empty() && !case.allow_not_run {
        failures.push(format!(
            "the verdict depends on {}, which was not run; `allow-not-run = true` accepts that",
            verdict.left_out.join(", ")
        ));
    }
    failures
}

/// Appends a case that expects what has just happened.
pub fn save_case(environment: &Environment, name: &str, sample: &Sample, playback: &Playback) -> Result<Change> {
    #[derive(Serialize)]
    struct Addition {
        test: [TestCase; 1],
    }
    let file = HookctlToml::read(&Overlay::default(), &environment.project)?;
    let place = environment.display(&file.path);
    ensure!(file.test.iter().all(|case| case.get_ref().name != name), "{place} already has a test named \"{name}\"");
    let decision = playback.verdict.as_ref().context("a dry run has no verdict to save")?.decision;
    let Sample { tool, command, file: path, prompt, matched, mut fields, .. } = sample.clone();
    // These name one session on one machine.
    fields.retain(|key, _| !matches!(key.as_str(), "hook_event_name" | "session_id" | "transcript_path"));
    let payload = Some(without_nulls(fields)).filter(|fields| !fields.is_empty());
    let (name, event) = (name.to_owned(), playback.payload.event.name.to_owned());
    let case = TestCase {
        name: name.clone(),
        event,
        tool,
        command: command.map(OneOrMany::One),
        file: path.map(OneOrMany::One),
        prompt: prompt.map(OneOrMany::One),
        matched,
        payload,
        expect: Some(decision),
        ..TestCase::default()
    };
    let before = file.text.as_deref().cloned();
    let old = before.clone().unwrap_or_default();
    let gap = match old.as_str() {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let addition = format!("{gap}{}", toml::to_string(&Addition { test: [case] })?);
    let addition = if old.as_str().contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
    let after: Text = old.spliced(&[Splice::insert(old.as_str().len(), addition)]);
    HookctlToml::parse(after.clone(), file.path.clone()).context("a [[test]] cannot be appended to this file")?;
    let files = vec![FileChange { path: file.path, before, after: Some(after), access: Access::Usual }];
    Ok(Change { summary: format!("saved the test \"{name}\" in {place}"), files, notes: Vec::new() })
}

/// TOML has no null.
fn without_nulls(fields: Map<String, Value>) -> Map<String, Value> {
    let inner = |value| if let Value::Object(fields) = value { without_nulls(fields).into() } else { value };
    fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, inner(value))).collect()
}
