use rustc_hash::FxHashSet;

use super::output_flaws::{Flaw, flaws};
use crate::claude::Event;
use crate::lint::Run;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Content, Reason, Status, Stream, Write};

pub static RULE: Rule = Rule {
    name: "ignored-output",
    severity: Severity::Warning,
    summary: "A hook prints JSON that Claude Code does not act on",
    explanation: "Claude Code ignores fields that it does not know or that stand at the wrong level, and one wrong \
        value voids the whole object, a denial included. `permissionDecision` and `additionalContext` belong in \
        `hookSpecificOutput`, beside the event's `hookEventName`. `decision` is `\"block\"` or `\"approve\"`, and \
        `permissionDecision` is `\"allow\"`, `\"deny\"`, `\"ask\"` or `\"defer\"`. JSON on stderr is never read.",
    evidence: "Each of these is recorded with Claude Code. Seen in 12 of 177 public repositories.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo '{"permissionDecision": "deny"}'
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.runs_with_event() {
        // A script tends to repeat its mistake, and once is enough to be told.
        let mut seen = FxHashSet::default();
        for write in run.facts.writes.iter().filter(|write| !write.cause.needs_variable) {
            let Some(flaw) = flaw_of(write, run, event) else { continue };
            // A script that serves several events may tell them apart by the fields that they have.
            let suits = |other: &Run| other.hook.event.is_some_and(|it| flaw_of(write, run, it).is_none());
            let may_be_for_other_event = write.cause.reason != Reason::Always && !write.cause.is_selected;
            if !(may_be_for_other_event && context.runs_of_script(run).any(suits)) && seen.insert(flaw.message.clone())
            {
                run.report(findings, flaw.place, flaw.message).help(flaw.help);
            }
        }
    }
}

fn flaw_of(write: &Write, run: &Run, event: &Event) -> Option<Flaw> {
    let always_exits_2 = || run.facts.endings_after(write).all(|ending| ending.status == Status::Code(2));
    match (&write.content, write.stream) {
        (Content::Json(json), Stream::Stdout) => flaws(json, event),
        (Content::Json(json), Stream::Stderr) => {
            let is_addressed = ["decision", "hookSpecificOutput", "permissionDecision", "systemMessage"]
                .iter()
                .any(|key| json.member(key).is_some());
            let is_copy =
                || run.facts.writes.iter().any(|other| other.output().is_some() && other.can_accompany(write));
            (is_addressed && !always_exits_2() && !is_copy()).then(|| {
                Flaw::new(write.place, "this has no effect: JSON is read from stdout only", "print it to stdout")
            })
        }
        (Content::BrokenJson, Stream::Stdout)
            if !event.stdout_reaches_model || run.facts.mentions("hookSpecificOutput") =>
        {
            Some(Flaw::new(
                write.place,
                "this has no effect: what it prints is not valid JSON",
                "build it with `jq -n`, `json.dumps` or `JSON.stringify`",
            ))
        }
        _ => None,
    }
}
