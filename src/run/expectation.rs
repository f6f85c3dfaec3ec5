//! Whether what happened is what a case expects.

use serde_json::Value;

use super::{Playback, Verdict};
use crate::claude::outcome::Decision;
use crate::settings::hookctl_toml::{Failure, TestCase};

/// Each expectation of `case` that is not met, in words.
pub fn unmet(case: &TestCase, playback: &Playback) -> Vec<String> {
    let Some(verdict) = &playback.verdict else { return vec!["nothing was run".into()] };
    let mut unmet = breakdowns(case, playback);
    if let Some(expected) = case.expect.filter(|expected| *expected != verdict.decision) {
        unmet.push(format!("expected the decision {expected}, but it is {}", verdict.decision));
    }
    for (what, wanted, texts) in
        [("reason", &case.reason_contains, &verdict.reasons), ("context", &case.context_contains, &verdict.context)]
    {
        if let Some(wanted) = wanted.as_ref().filter(|wanted| !texts.iter().any(|text| text.contains(*wanted))) {
            unmet.push(format!("expected \"{wanted}\" in the {what}"));
        }
    }
    unmet.extend(rewrite(case, verdict));
    let waited = playback.waited().as_millis();
    if let Some(limit) = case.max_ms.filter(|limit| waited > u128::from(*limit)) {
        unmet.push(format!("expected the hooks to take at most {limit} ms, but they took {waited} ms"));
    }
    // Nothing beats a block, and another hook can only add to the context.
    let could_differ = verdict.decision != Decision::Block && case.expect.is_some() || case.max_ms.is_some();
    if could_differ && !verdict.left_out.is_empty() && !case.allow_not_run {
        unmet.push(format!(
            "the result depends on {}, which was not run; `allow-not-run = true` accepts that",
            verdict.left_out.join(", ")
        ));
    }
    unmet
}

/// A broken hook can give the right decision by accident, so it fails every case that does not expect it.
fn breakdowns(case: &TestCase, playback: &Playback) -> Vec<String> {
    let mut unmet = Vec::new();
    let mut missing = case.expect_failure;
    for step in &playback.steps {
        match step.breakdown() {
            Some(breakdown) if Some(breakdown.failure) == case.expect_failure => missing = None,
            Some(breakdown) => unmet.push(format!(
                "the hook {} {breakdown}; if that is meant, write `expect-failure = \"{}\"`",
                step.hook.id,
                breakdown.failure.name()
            )),
            None => {}
        }
    }
    for file in &playback.unread_files {
        match case.expect_failure {
            Some(Failure::CannotStart) => missing = None,
            _ => unmet.push(format!("Claude Code skips {file}, so its hooks do not start; `hookctl lint` says why")),
        }
    }
    unmet.extend(missing.map(|failure| format!("expected the failure {}, but no hook failed so", failure.name())));
    unmet
}

fn rewrite(case: &TestCase, verdict: &Verdict) -> Vec<String> {
    if case.updated_input.is_none() && case.updated_input_contains.is_none() {
        return Vec::new();
    }
    let Some(input) = &verdict.updated_input else {
        return vec!["expected the input to be rewritten, but it is not".into()];
    };
    let mut unmet = Vec::new();
    for (field, wanted) in case.updated_input.iter().flatten().filter(|(field, wanted)| input[field] != **wanted) {
        unmet.push(format!("expected `{field}` of the rewritten input to be {wanted}, but it is {}", input[field]));
    }
    if let Some(wanted) = case.updated_input_contains.as_ref().filter(|wanted| !has_text(input, wanted)) {
        unmet.push(format!("expected \"{wanted}\" in the rewritten input"));
    }
    unmet
}

/// Whether any string in `value` contains `text`.
fn has_text(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| has_text(item, text)),
        Value::Object(members) => members.values().any(|member| has_text(member, text)),
        _ => false,
    }
}
