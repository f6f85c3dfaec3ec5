use crate::claude::Event;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Check, Facts, Status};

pub static RULE: Rule = Rule {
    name: "gate-never-blocks",
    severity: Severity::Warning,
    summary: "A test or linter runs as a gate, but its failure cannot block",
    explanation: "Test runners and linters fail with status 1, and a pipe into `tail` hides even that. Neither blocks, \
        and Claude never sees the output. Turn the failure into exit 2, with the output on stderr.",
    evidence: "That only exit 2 blocks is recorded with Claude Code. Such gates are seen in public repositories.",
    bad: &[hook!("Stop", "", r#""command": "pytest 2>&1 | tail -5""#)],
    good: script!(
        "Stop",
        "",
        r#"#!/bin/sh
[ "$(jq -r .stop_hook_active)" = true ] && exit 0
pytest >&2 || exit 2
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        let handler = &run.hook.handler;
        if let Some(check) =
            idle_gate(&run.facts, event).filter(|_| !handler.is_async() && !handler.blocks_on_failure())
        {
            let message =
                format!("when `{}` fails nothing is blocked: only exit 2 {}", check.name, event.exit_2_effect());
            run.report(findings, check.place, message).help("add `>&2 || exit 2` to it, with no pipe in between");
        }
    }
}

pub(super) fn idle_gate<'a>(facts: &'a Facts, event: &Event) -> Option<&'a Check> {
    let is_gate_event = event.can_block() && !event.stdout_reaches_model && !event.needs_path;
    if !is_gate_event || facts.is_partial() || facts.endings.iter().any(|ending| facts.may_block(ending, event)) {
        return None;
    }
    let ends_with = |status| facts.endings.iter().any(|ending| ending.status == status);
    facts.checks.iter().find(|check| match ends_with(Status::OfCheck(check.place)) {
        true => !check.fails_with_2,
        false => !check.is_consulted && ends_with(Status::Ordinary),
    })
}
