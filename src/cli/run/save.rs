//! `--expect` and `--save`, which `run` and `replay` share.

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::claude::outcome::Decision;
use crate::cli::{Status, output};
use crate::edit::Store;
use crate::run::{self, Expected, Playback, Sample, Step};
use crate::settings::Environment;
use crate::settings::hookctl_toml::{Failure, TestCase};
use crate::text::{printable, wrap};

// A doc comment here would replace the description of each command that has these flags.
#[derive(Args)]
pub struct CaseFlags {
    /// Append the event to .claude/hookctl.toml as a test
    #[arg(long, value_name = "NAME", conflicts_with = "dry_run")]
    pub save: Option<String>,
    /// The right decision: exit 1 on any other, and save this one [default: the one that is made]
    #[arg(long, value_name = "DECISION", value_parser = decisions(), conflicts_with = "dry_run")]
    expect: Option<Decision>,
    /// A hook is meant to fail in this way
    #[arg(long, value_name = "FAILURE", value_enum, conflicts_with = "dry_run")]
    expect_failure: Option<Failure>,
    /// Save an event that holds a credential
    #[arg(long, requires = "save")]
    allow_secrets: bool,
}

fn decisions() -> impl TypedValueParser<Value = Decision> {
    let names = ["none", "allow", "ask", "defer"].map(PossibleValue::new).into_iter();
    PossibleValuesParser::new(names.chain([PossibleValue::new("block").alias("deny")]))
        .try_map(|name| serde_json::from_value::<Decision>(name.into()))
}

impl CaseFlags {
    pub fn is_given(&self) -> bool {
        self.save.is_some() || self.expect.is_some() || self.expect_failure.is_some()
    }

    /// Checks what was played against the flags, and saves it if asked to.
    pub fn apply(
        &self,
        sample: &Sample,
        playback: &Playback,
        environment: &Environment,
        is_for_people: bool,
    ) -> Result<Status> {
        let expected = Expected { decision: self.expect, failure: self.expect_failure };
        let case = run::case_from(self.save.as_deref().unwrap_or_default(), sample, playback, expected, environment);
        let unmet = run::unmet(&case, playback);
        let mut page = String::from("\n");
        for failure in &unmet {
            page += &(wrap(&printable(failure), output::width(), "FAIL  ", "      ") + "\n");
        }
        // What a broken hook happens to do is nothing to hold on to.
        let is_broken =
            playback.steps.iter().filter_map(Step::breakdown).any(|it| Some(it.failure) != expected.failure);
        let is_refused = self.save.is_some() && self.expect.is_none() && is_broken;
        if is_refused {
            page += "Nothing was saved. Mend the hook, or say with --expect what should happen.\n";
        } else if self.save.is_some() {
            let store = Store::lock(environment)?;
            let mut change = run::save_case(environment, &case, self.allow_secrets)?;
            change.notes.extend(self.caveat(&case, playback, unmet.is_empty()));
            store.commit(&change)?;
            page += &output::outcome(&change, environment, false);
        }
        output::print_beside(is_for_people, &page)?;
        let is_checked = self.expect.is_some() || self.expect_failure.is_some();
        Ok(Status::from_failure(is_refused || is_checked && !unmet.is_empty()))
    }

    /// What could surprise the user about a case that was saved.
    fn caveat(&self, case: &TestCase, playback: &Playback, has_passed: bool) -> Option<String> {
        let is_personal = |step: &&Step| step.outcome().is_some() && !step.hook.file.source.is_shared();
        if let Some(Step { hook, .. }) = playback.steps.iter().find(is_personal) {
            let source = hook.file.source;
            Some(format!("{} is a {source} hook, which `hookctl test` loads only with `--scope {source}`", hook.id))
        } else if !has_passed {
            Some("`hookctl test` fails on it for now".into())
        } else if self.expect.is_none() && case.expect == Some(Decision::None) {
            Some("it expects that no hook decides; for a guard, give `--expect block`".into())
        } else {
            None
        }
    }
}
