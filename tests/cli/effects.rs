//! What scripts are found to do.
//!
//! A case in testdata/script/effects-*.txt is a script, then any other files, each after a line `--- path`, and last
//! a line `=>` with claims between semicolons. A claim is a hazard or a read as [`findings`] words it, with or without
//! what flows into it. `not TEXT` says that no finding has the text, and `harmless` that there is no hazard.

#![cfg(unix)]

use std::fs;

use hookctl::script::{self, EffectKind, Facts};
use hookctl::text::Disk;

use crate::common::{SETTINGS, Sandbox, command, in_parallel, settings};

struct Case {
    line: usize,
    files: Vec<(String, String)>,
    claims: String,
}

fn cases_in(file: &str, script: &str) -> Vec<Case> {
    let text = fs::read_to_string(format!("{}/testdata/script/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let no_files = || vec![(script.to_owned(), String::new())];
    let (mut cases, mut files) = (Vec::new(), no_files());
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.starts_with("###")) {
        if let Some(claims) = line.strip_prefix("=> ") {
            cases.push(Case { line: index + 1, files, claims: claims.into() });
            files = no_files();
        } else if let Some(path) = line.strip_prefix("--- ") {
            files.push((path.into(), String::new()));
        } else {
            files.last_mut().unwrap().1 += &format!("{line}\n");
        }
    }
    cases
}

fn findings(facts: &Facts) -> Vec<String> {
    let mut findings: Vec<String> = facts.gaps.iter().map(ToString::to_string).collect();
    for effect in facts.effects.iter().filter(|it| it.kind != EffectKind::RunsProgram { is_known: true }) {
        let inflows: Vec<String> = effect.inflows().iter().map(ToString::to_string).collect();
        findings.extend([effect.to_string(), format!("{effect} with {}", inflows.join(", "))]);
    }
    findings
}

fn check(case: &Case, runner: &str) -> Result<(), String> {
    let hook = command(&format!(r#"{runner} "$CLAUDE_PROJECT_DIR"/{}"#, case.files[0].0));
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("UserPromptSubmit", "", &[hook]))]);
    for (path, text) in &case.files {
        sandbox.write(path, text);
    }
    let config = sandbox.config();
    let facts = script::analyse(&[&config.hooks[0]], &config.environment, &Disk).remove(0).unwrap();
    let home = config.environment.home.to_str().unwrap();
    let findings: Vec<String> = findings(&facts).iter().map(|finding| finding.replace(home, "~")).collect();
    let holds = |claim: &&str| match claim.strip_prefix("not ") {
        Some(text) => !findings.iter().any(|finding| finding.contains(text)),
        None if *claim == "harmless" => facts.hazards().next().is_none(),
        None => findings.iter().any(|finding| finding == claim),
    };
    match case.claims.split("; ").find(|claim| !holds(claim)) {
        Some(claim) => Err(format!("line {}: `{claim}` does not hold of {findings:?}", case.line)),
        None => Ok(()),
    }
}

fn check_all(file: &str, runner: &str, script: &str, at_least: usize) {
    let cases = cases_in(file, script);
    assert!(cases.len() >= at_least, "{file} has only {} cases", cases.len());
    in_parallel(&cases, |case| check(case, runner));
}

#[test]
fn shell() {
    check_all("effects-shell.txt", "bash", "hook.sh", 55);
}

#[test]
fn python() {
    check_all("effects-python.txt", "python3", "hook.py", 25);
}

#[test]
fn javascript() {
    check_all("effects-javascript.txt", "node", "hook.js", 18);
}
