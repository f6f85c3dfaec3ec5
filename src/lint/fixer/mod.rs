//! Applies fixes in memory, round after round, until none is left. docs/fixes.md says what makes a fix safe.

mod draft;
mod risk;

use std::path::PathBuf;

use anyhow::{Result, bail};

use self::draft::Draft;
pub(super) use self::risk::demote_risky_fixes;
use super::{Finding, Options, Severity, Target, lint_config, rules};
use crate::edit::Change;
use crate::settings::{Config, Environment, State};
use crate::text::{Disk, Files, Overlay, join_words};

/// A fix can uncover another, and fixes that touch take a round each. Real files need a few.
const MAX_ROUNDS: usize = 50;

pub fn fix_all(targets: &[Target], options: &Options, allows_unsafe: bool) -> Result<Change> {
    let mut draft = Draft::default();
    for target in targets {
        converge(&mut draft, &target.environment, |overlay| {
            let mut findings = target.lint(overlay, options)?.findings;
            findings.retain(|finding| finding.fix.as_ref().is_some_and(|fix| fix.is_safe || allows_unsafe));
            Ok(findings)
        })?;
        if !allows_unsafe {
            withdraw_weakening(&mut draft, target)?;
        }
    }
    Ok(draft.into_change())
}

/// Any fix that starts a hook can start a weaker copy of a guard, which then runs in that guard's place.
fn withdraw_weakening(draft: &mut Draft, target: &Target) -> Result<()> {
    let weaker_copies = |files: &dyn Files| -> Result<Vec<PathBuf>> {
        let config = Config::load(files, &target.environment, &target.request)?;
        if !config.hooks.iter().any(|hook| matches!(hook.state, State::Duplicate { is_exact: false, .. })) {
            return Ok(Vec::new());
        }
        let options =
            Options { select: vec![rules::named("weakened-duplicate")?], is_isolated: true, ..Options::default() };
        let findings = lint_config(&config, files, &options)?.findings.into_iter();
        Ok(findings.filter(|it| it.severity >= Severity::Warning).map(|it| it.place.path).collect())
    };
    let after = weaker_copies(draft.overlay())?;
    let before = if after.is_empty() { Vec::new() } else { weaker_copies(&Disk)? };
    let count_in = |paths: &[PathBuf], file: &PathBuf| paths.iter().filter(|path| *path == file).count();
    for file in after.iter().filter(|file| count_in(&after, file) > count_in(&before, file)) {
        draft.withdraw(file, "a weaker copy in it would take the place of a guard", &target.environment);
    }
    Ok(())
}

pub fn fix_one(finding: &Finding, environment: &Environment) -> Result<Change> {
    let mut draft = Draft::default();
    draft.apply(std::slice::from_ref(finding), environment)?;
    draft.withdraw_harmful(environment);
    let change = draft.into_change();
    if change.files.is_empty() {
        bail!("{}", change.notes.first().map_or("it has no fix", String::as_str));
    }
    Ok(change)
}

/// Applies what `fixable` finds until that changes nothing more.
fn converge(
    draft: &mut Draft,
    environment: &Environment,
    fixable: impl Fn(&Overlay) -> Result<Vec<Finding>>,
) -> Result<()> {
    let mut findings = Vec::new();
    for _ in 0..MAX_ROUNDS {
        findings = fixable(draft.overlay())?;
        if draft.apply(&findings, environment)? == 0 {
            draft.withdraw_harmful(environment);
            return Ok(());
        }
    }
    let mut rules: Vec<&str> = findings.iter().map(|finding| finding.rule.name).collect();
    rules.sort_unstable();
    rules.dedup();
    bail!(
        "nothing was written: after {MAX_ROUNDS} rounds, the fixes of {} still change the files. `--ignore {}` \
         applies the others",
        join_words(&rules, "and"),
        rules.join(",")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::{Findings, Place};
    use crate::platform::real_path;
    use crate::text::Splice;

    #[test]
    fn a_fix_that_never_ends_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let project = real_path(folder.path()).unwrap();
        let path = project.join("hook.sh");
        std::fs::write(&path, "true\n").unwrap();
        let environment = Environment {
            cwd: project.clone(),
            project: project.clone(),
            home: project.join("home"),
            config_dir: project.join("home/.claude"),
            plugins_dir: project.join("home/.claude/plugins"),
            managed_dir: project.join("managed"),
            state_dir: project.join("state"),
            platform: crate::platform::Platform::CURRENT,
        };
        let endless = |overlay: &Overlay| {
            let mut findings = Findings { rule: rules::named("crlf-script")?, found: Vec::new() };
            let place = Place { path: path.clone(), text: overlay.read(&path)?.into(), span: 0..0 };
            findings.add(place, "too short").safe_fix("add a line", vec![Splice::insert(0, "\n")]);
            Ok(findings.found)
        };
        let error = converge(&mut Draft::default(), &environment, endless).unwrap_err();
        assert!(error.to_string().contains("the fixes of crlf-script still change the files"), "{error}");
    }
}
