//! Hooks that let through, run or reveal more than was meant.

mod approves_by_default;
mod download_executed;
mod guard_fails_open;
mod guard_misses_content;
mod guard_misses_powershell;
mod guard_misses_write;
mod input_executed;
mod secret_in_header;

use crate::lint::Rule;
use crate::lint::{Context, Findings, Place, Run};

pub static RULES: &[&Rule] = &[
    &approves_by_default::RULE,
    &download_executed::RULE,
    &input_executed::RULE,
    &secret_in_header::RULE,
    &guard_fails_open::RULE,
    &guard_misses_write::RULE,
    &guard_misses_content::RULE,
    &guard_misses_powershell::RULE,
];

/// Reports a guard that matches the first of two tools when no hook runs its script for the second.
fn report_gap<'a>(
    run: &Run<'a>,
    [covered, missed]: [&str; 2],
    message: &str,
    context: &Context<'a>,
    findings: &mut Findings,
) {
    let (Some(event), Some(matcher)) = (run.hook.event, &run.hook.matcher) else { return };
    let may_match = |run: &Run<'a>, tool| {
        run.hook.event == Some(event) && context.matcher(run.hook).matches(event, tool) != Some(false)
    };
    if may_match(run, covered) && !context.runs_of_script(run).chain([run]).any(|other| may_match(other, missed)) {
        let place = Place::new(&run.hook.file, &matcher.span);
        findings.about(run.hook, place, message).help(format!("match `{}|{missed}`", run.hook.matcher_text()));
    }
}
