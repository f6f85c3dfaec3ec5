//! Every rule's own examples, the recorded pitfall pairs, and the fixes of both.

#![cfg(unix)]

mod common;

use std::collections::HashMap;

use common::{Case, Sandbox, in_parallel};
use hookctl::lint::{Example, rules};
use serde_json::Value;

fn lay_out(example: Example) -> Sandbox {
    let sandbox = Sandbox::new();
    let (committed, current): (Vec<_>, Vec<_>) = example.iter().partition(|(path, _)| path.contains("(committed)"));
    let write = |files: &[&(&str, &str)]| {
        for (label, text) in files {
            let path = label.split(" (").next().unwrap();
            sandbox.write(path, text);
            if label.contains("(not executable)") {
                sandbox.chmod(path, 0o644);
            }
        }
    };
    write(&committed);
    if !committed.is_empty() {
        sandbox.commit();
    }
    write(&current);
    sandbox
}

#[test]
fn each_rule_finds_its_bad_example_and_passes_its_good_one() {
    in_parallel(&rules::all().collect::<Vec<_>>(), |rule| {
        let (bad, good) = (lay_out(rule.bad).findings(), lay_out(rule.good).findings());
        let is_own = |finding: &Value| finding["rule"] == rule.name;
        let is_right =
            bad.iter().any(is_own) && !good.iter().any(|finding| is_own(finding) || finding["severity"] != "info");
        is_right.then_some(()).ok_or_else(|| format!("{}\n  bad: {bad:?}\n  good: {good:?}", rule.name))
    });
}

#[test]
fn every_pitfall_is_caught_by_its_rule_without_a_false_alarm() {
    let mut rule_of = HashMap::new();
    for line in include_str!("../testdata/script/pitfall-rules.txt").lines() {
        let (rule, pitfalls) = line.split_once(": ").unwrap();
        rule_of.extend(pitfalls.split(' ').map(|pitfall| (format!("{pitfall}/bad"), rule.to_owned())));
    }
    let mut cases: Vec<Case> =
        ["pitfalls.jsonl", "powershell.jsonl", "reported.jsonl"].into_iter().flat_map(Case::all_in).collect();
    cases.retain(|case| rule_of.contains_key(&case.name.replace("/good", "/bad")));
    assert_eq!(cases.len(), 2 * rule_of.len());
    in_parallel(&cases.chunks(2).collect::<Vec<_>>(), |pair| {
        let (bad, good, rule) = (pair[0].lay_out().alarms(), pair[1].lay_out().alarms(), &rule_of[&pair[0].name]);
        (bad.contains(rule) && good.is_empty())
            .then_some(())
            .ok_or_else(|| format!("{} wants {rule}: {bad:?}, good: {good:?}", pair[0].name))
    });
}

/// Fixing leaves nothing to fix, loses no working hook and no loaded file, and is undone to the byte.
fn check_fixes(sandbox: &Sandbox, flags: &[&str]) -> Result<(), String> {
    let working = || {
        let hooks = sandbox.hooks().iter().filter(|hook| hook["state"] != "dropped").count();
        (hooks, sandbox.list(&["show"], "files").iter().filter(|file| file["state"] == "loaded").count())
    };
    let (before, working_before) = (sandbox.snapshot(), working());
    let is_fixable = |finding: &Value| {
        finding["fix"]["safe"] == true || finding["fix"].is_object() && flags.contains(&"--unsafe-fixes")
    };
    let hooks_before = sandbox.hooks().len();
    let was_fixable = sandbox.findings().iter().any(is_fixable);
    let fixed = sandbox.hookctl(&[&["lint", "--fix"], flags].concat());
    let working_after = working();
    if fixed.status == 2 || sandbox.findings().iter().any(is_fixable) || was_fixable == (sandbox.snapshot() == before) {
        return Err(format!("does not converge:\n{}{}", fixed.stdout, fixed.stderr));
    }
    if working_after.0 < working_before.0 || working_after.1 < working_before.1 {
        return Err(format!("breaks something:\n{}", fixed.stdout));
    }
    if flags.is_empty() && hooks_before > 0 && sandbox.hooks().len() > hooks_before {
        return Err(format!("multiplies hooks:\n{}", fixed.stdout));
    }
    sandbox.hookctl(&["undo"]);
    (sandbox.snapshot() == before).then_some(()).ok_or("is not undone".into())
}

fn check_both_kinds_of_fix(name: &str, sandbox: &Sandbox) -> Result<(), String> {
    let both = || check_fixes(sandbox, &[]).and_then(|()| check_fixes(sandbox, &["--unsafe-fixes"]));
    both().map_err(|complaint| format!("{name} {complaint}"))?;
    // Some rules compare with the last commit, and must not take a fix for a fault.
    sandbox.commit();
    both().map_err(|complaint| format!("{name}, committed, {complaint}"))
}

#[test]
fn fixes_of_the_examples_converge_and_break_nothing() {
    in_parallel(&rules::all().collect::<Vec<_>>(), |rule| check_both_kinds_of_fix(rule.name, &lay_out(rule.bad)));
}

#[test]
fn fixes_of_the_recorded_cases_converge_and_break_nothing() {
    let mut cases = Case::all_in("pitfalls.jsonl");
    cases.extend(Case::all_in("settings.jsonl"));
    cases.retain(|case| {
        case.name.ends_with("/bad") || ["shape/", "syntax/", "matcher/"].iter().any(|kind| case.name.starts_with(kind))
    });
    in_parallel(&cases, |case| check_both_kinds_of_fix(&case.name, &case.lay_out()));
}
