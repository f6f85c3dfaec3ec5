use rustc_hash::FxHashSet;

use super::output_flaws::{Cure, Flaw, SPECIFIC, flaws};
use super::repairs::{Notation, Replacement, prepend, rename};
use crate::claude::Event;
use crate::lint::Run;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Content, Facts, Json, JsonMember, Reason, Status, Stream, Write};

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
    for (run, event) in context.script_runs_with_event() {
        let mut seen = FxHashSet::default();
        for write in run.facts.writes.iter().filter(|write| !write.cause.needs_variable) {
            let Some(flaw) = flaw_of(write, run, event) else { continue };
            // A script that serves several events may tell them apart by the fields that they have.
            let suits = |other: &Run| other.event.is_some_and(|it| flaw_of(write, run, it).is_none());
            let may_be_for_other_event = write.cause.reason != Reason::Always && !write.cause.is_selected;
            if !(may_be_for_other_event && context.runs_of_script(run).any(suits)) && seen.insert(flaw.place) {
                let finding = run.report(findings, flaw.place, &flaw.message);
                finding.help(&flaw.help);
                // A fix for this event might break the script on another.
                if let Some(title) = flaw.cure.map(title_of)
                    && context.runs_of_script(run).all(|other| other.event == run.event)
                {
                    let changes = write.output().and_then(|output| cure(&flaw, output, &run.facts, event));
                    finding.unsafe_fix(title, run.replace_all(flaw.place, changes.unwrap_or_default()));
                }
            }
        }
    }
}

fn title_of(cure: Cure) -> String {
    match cure {
        Cure::Write(word) => format!("write `{word}`"),
        Cure::AddEventName => "add `hookEventName`".into(),
        Cure::Nest => format!("move it into `{SPECIFIC}`"),
    }
}

fn cure(flaw: &Flaw, output: &Json, facts: &Facts, event: &Event) -> Option<Vec<Replacement>> {
    let event_name = |notation: &Notation| notation.member("hookEventName", event.name) + ", ";
    match flaw.cure? {
        Cure::Write(word) => {
            let old = facts.excerpt(flaw.place).trim_matches(['"', '\'']);
            let is_word = old.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            // JavaScript's `{ systemMsg }` also names a variable.
            let is_shorthand =
                old == facts.excerpt(flaw.place) && facts.around(flaw.place).1.trim_start().starts_with([',', '}']);
            Some(vec![rename(facts, flaw.place, old, word).filter(|_| is_word && !is_shorthand)?])
        }
        Cure::AddEventName => {
            let specific = *output.find(&[SPECIFIC]).first()?;
            let first = specific.members().first()?;
            Some(vec![prepend(facts, first.place, &event_name(&Notation::of(facts, specific, first)?))])
        }
        Cure::Nest => {
            // Only the last members can be moved by adding braces around them.
            let belongs = |member: &JsonMember| member.key == "hookEventName" || event.has_output(&member.key);
            let moved = &output.members()[output.members().iter().position(belongs)?..];
            let is_written = |member: &JsonMember| belongs(member) && output.place.contains(member.place);
            if !moved.iter().all(is_written) || !output.is_closed_object() || output.member(SPECIFIC).is_some() {
                return None;
            }
            let notation = Notation::of(facts, output, &moved[0])?;
            let name = if output.member("hookEventName").is_some() { String::new() } else { event_name(&notation) };
            let length = output.place.span().len();
            Some(vec![
                prepend(facts, moved[0].place, &format!("{}{{{name}", notation.key(SPECIFIC))),
                (output.place.part(length - 1..length), "}}".into()),
            ])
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
