use super::gate_never_blocks::idle_gate;
use crate::claude::Event;
use crate::claude::event::Exit2;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Content, Facts, Json, Reason, Status, Stream, Taint, Wording, Write};

pub static RULE: Rule = Rule {
    name: "unseen-message",
    severity: Severity::Warning,
    summary: "A hook warns and then exits 0, so nobody sees it",
    explanation: "At exit 0, stderr reaches nobody, and plain stdout reaches the model only on SessionStart, \
        UserPromptSubmit and UserPromptExpansion. To tell Claude, exit 2 or print `additionalContext`. To tell the \
        user, print a `systemMessage`. Progress and debugging output is not reported.",
    evidence: "Recorded with Claude Code. Seen in 19 of 177 public repositories.",
    bad: script!(
        "PostToolUse",
        "Edit|Write",
        r#"#!/bin/sh
if jq -r .tool_input.file_path | grep -q "[.]env$"; then
  echo "Warning: secrets belong in the vault" >&2
fi
"#
    ),
    good: script!(
        "PostToolUse",
        "Edit|Write",
        r#"#!/bin/sh
if jq -r .tool_input.file_path | grep -q "[.]env$"; then
  echo "Warning: secrets belong in the vault" >&2
  exit 2
fi
"#
    ),
    check,
};

/// Each message is held against all the others, so their number is bounded.
const MAX_PLACES: usize = 64;

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(run, _)| !run.facts.is_partial()) {
        let facts = &run.facts;
        // The reason of an exit 2 that gets lost is another rule's finding.
        if facts.exits.iter().any(|exit| exit.code == 2) && facts.final_exits().all(|(_, exit)| exit.code != 2) {
            continue;
        }
        let is_heard =
            |write: &Write| write.stream == Stream::Stdout && (event.stdout_reaches_model || event.needs_path);
        let help = match event.exit_2 {
            _ if event.stdout_reaches_model => "write it to stdout for Claude, or print a `systemMessage` for the user",
            Exit2::TellsModel => "write it to stderr and exit 2 for Claude, or print a `systemMessage` for the user",
            Exit2::Blocks(_) => "print a `systemMessage` for the user, or write it to stderr and exit 2 to block",
            _ => "print a `systemMessage`",
        };
        // The lines that are printed under one condition are one message.
        let mut conditions = Vec::new();
        for write in facts.writes.iter().filter(|write| !is_heard(write)) {
            let is_open = conditions.len() < MAX_PLACES && !conditions.contains(&write.cause.since);
            if is_open && is_for_a_reader(write, facts, event) && ends_in_silence(write, facts) {
                conditions.push(write.cause.since);
                let message = "nobody sees this: the hook then exits 0, and Claude Code drops the output";
                run.report(findings, write.place, message).help(help);
            }
        }
    }
}

fn is_for_a_reader(write: &Write, facts: &Facts, event: &Event) -> bool {
    let cause = write.cause;
    let is_match = cause.reason == Reason::Matched && cause.taint.has(Taint::SUBJECT) && cause.is_enclosing;
    let Some(text) = write.text() else {
        let is_report = cause.is_verdict() || facts.checks.iter().any(|check| !check.is_consulted);
        let is_from_check = write.json().is_none() && write.taint.has(Taint::CHECK) && !facts.checks.is_empty();
        // The script's own words, which it has picked from a table by what it found in the event.
        let is_objection = matches!(write.content, Content::Unknown)
            && event.is_guard
            && is_match
            && !write.taint.has(Taint::OPAQUE | Taint::PROGRAM | Taint::WHOLE | Taint::FILE)
            && !cause.needs_variable
            && facts.stands_alone(write)
            && !facts.refuses(event);
        return is_objection || is_from_check && is_report && idle_gate(facts, event).is_none();
    };
    if cause.needs_variable || cause.is_trouble() && !cause.taint.is_only(Taint::FILE) {
        return false;
    }
    let wording = Wording::of([text]);
    let is_advice = || wording.demands() || cause.is_verdict() && wording.refuses();
    let is_finding = cause.reason == Reason::CheckFailed || facts.stands_alone(write) && (is_match || is_advice());
    (wording.cautions() || is_finding && !wording.reports_progress()) && !wording.reports_trouble()
}

/// Whether the hook always exits 0 after `write`, and says nothing by JSON either.
fn ends_in_silence(write: &Write, facts: &Facts) -> bool {
    let speaks = |other: &Write| {
        let has_words = other.output().is_some_and(Json::says_something);
        (other.may_be_output() || has_words) && other.can_accompany(write)
    };
    let mut statuses = facts.endings_after(write).map(|ending| ending.status).peekable();
    statuses.peek().is_some()
        && statuses.all(|status| matches!(status, Status::Code(0) | Status::Ordinary | Status::OfMatch(_)))
        && !facts.writes.iter().any(speaks)
}
