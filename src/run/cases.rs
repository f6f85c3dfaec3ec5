//! The `[[test]]` cases of hookctl.toml.

use anyhow::{Result, bail, ensure};

use super::{Options, Payload, Playback, Sample, play, unmet};
use crate::settings::hookctl_toml::{HookctlToml, OneOrMany, TestCase};
use crate::settings::{Config, Environment};

/// A case that is ready to run in one project.
pub struct Case<'a> {
    written: &'a TestCase,
    line: usize,
    /// One for each item of its list.
    events: Vec<(Option<&'a str>, Payload)>,
}

pub struct CaseResult {
    pub name: String,
    /// In the file of cases.
    pub line: usize,
    /// There is at least one.
    pub trials: Vec<Trial>,
}

/// One event of a case, played.
pub struct Trial {
    /// Its command, file or prompt, if the case has a list of them.
    pub item: Option<String>,
    /// Empty if it passed.
    pub failures: Vec<String>,
    pub playback: Playback,
}

impl<'a> Case<'a> {
    /// The cases whose name contains one of `filters`, or all. A mistake in any is reported before anything is run.
    pub fn all_in(file: &'a HookctlToml, filters: &[String], environment: &Environment) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        for spanned in &file.test {
            let written = spanned.get_ref();
            if filters.is_empty() || filters.iter().any(|part| written.name.contains(part)) {
                let events = events_of(written, environment)
                    .map_err(|error| file.error_at(spanned.span(), &error.to_string()))?;
                cases.push(Self { written, line: file.line_of(spanned.span()), events });
            }
        }
        Ok(cases)
    }

    /// Its events are played one after another, as they are in a session.
    pub fn run(self, config: &Config, options: &Options) -> Result<CaseResult> {
        let mut trials = Vec::new();
        for (item, payload) in self.events {
            let playback = play(config, payload, options)?;
            trials.push(Trial { item: item.map(str::to_owned), failures: unmet(self.written, &playback), playback });
        }
        Ok(CaseResult { name: self.written.name.clone(), line: self.line, trials })
    }
}

impl CaseResult {
    pub fn failed_trials(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| !trial.failures.is_empty())
    }

    pub fn has_passed(&self) -> bool {
        self.failed_trials().next().is_none()
    }

    /// The first trial that failed, or else the first.
    pub fn telling_trial(&self) -> &Trial {
        self.failed_trials().next().unwrap_or(&self.trials[0])
    }

    /// Of all trials, each with the item that it is about.
    pub fn failures(&self) -> Vec<String> {
        let mut all = Vec::new();
        for Trial { item, failures, .. } in &self.trials {
            let about = item.as_ref().map(|item| format!("`{item}`: ")).unwrap_or_default();
            all.extend(failures.iter().map(|failure| format!("{about}{failure}")));
        }
        all
    }
}

fn events_of<'a>(case: &'a TestCase, environment: &Environment) -> Result<Vec<(Option<&'a str>, Payload)>> {
    ensure!(case.has_expectation(), "a test needs `expect`, or another expectation such as `reason-contains`");
    let mut lists = Vec::new();
    for field in [&case.command, &case.file, &case.prompt] {
        if let Some(OneOrMany::Many(list)) = field {
            lists.push(list);
        }
    }
    let items = match lists[..] {
        [] => vec![None],
        [list] if list.is_empty() => bail!("its list is empty, so it would test nothing"),
        [list] => list.iter().map(|item| Some(item.as_str())).collect(),
        _ => bail!("only one of `command`, `file` and `prompt` can be a list"),
    };
    items.into_iter().map(|item| Ok((item, sample_of(case, item).payload(environment)?))).collect()
}

/// `item` stands in for the case's list.
fn sample_of(case: &TestCase, item: Option<&str>) -> Sample {
    let text = |field: &Option<OneOrMany>| match field.as_ref()? {
        OneOrMany::One(text) => Some(text.clone()),
        OneOrMany::Many(_) => item.map(str::to_owned),
    };
    Sample {
        event: Some(case.event.clone()),
        tool: case.tool.clone(),
        command: text(&case.command),
        file: text(&case.file),
        prompt: text(&case.prompt),
        matched: case.matched.clone(),
        fields: case.payload.clone().unwrap_or_default(),
    }
}
