use super::repairs::{is_plain_stdout, to_stderr};
use crate::claude::Event;
use crate::claude::event::Exit2;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Cause, Exit, Facts, Reason, Status, Taint};

pub static RULE: Rule = Rule {
    name: "exit-1-for-policy",
    severity: Severity::Warning,
    summary: "A hook tries to block with another status than 2",
    explanation: "Only exit 2 blocks. Any other failure is shown as a hook error, and the action goes ahead. Python's \
        `sys.exit(\"message\")` and an uncaught exception also exit 1. An exit is taken for policy when its condition \
        depends on the event or on a check's result, whatever its message says. For a warning in a hook that \
        blocks with exit 2 elsewhere, this is only advice. Exit 1 for a missing tool or unreadable input is right \
        and is not reported, nor is one beside a JSON decision or with `\"onFailure\": \"block\"`.",
    evidence: "Recorded with Claude Code. Of 60 such exits in public hooks, 15 were meant to block.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 1
fi
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(run, _)| !run.hook.handler.blocks_on_failure()) {
        let (facts, tells_model) = (&run.facts, event.exit_2 == Exit2::TellsModel);
        // Any failure makes WorktreeCreate fail.
        if !(event.can_be_refused() || tells_model) || event.needs_path {
            continue;
        }
        if let ([ending], []) = (facts.endings.as_slice(), facts.writes.as_slice())
            && let Status::OfMatch(place) = ending.status
            && event.can_block()
        {
            let message =
                format!("this blocks nothing: the test ends with 0 or 1, and only exit 2 {}", event.exit_2_effect());
            run.report(findings, place, message).help("write the reason to stderr and exit 2");
        }
        for (ending, exit) in facts.final_exits().filter(|(_, exit)| !matches!(exit.code, 0 | 2)) {
            if facts.may_block(ending, event) || !is_policy(exit, facts, event) {
                continue;
            }
            let code = exit.code;
            let message = match event.exit_2 {
                Exit2::Blocks(effect) => format!("this blocks nothing: it exits {code}, and only exit 2 {effect}"),
                Exit2::TellsModel => {
                    format!("Claude never hears of this: it exits {code}, and only exit 2 shows it the message")
                }
                _ => format!("this blocks nothing: it exits {code}, and {} takes only a JSON decision", event.name),
            };
            let finding = run.report(findings, exit.place, message);
            if event.exit_2 == Exit2::Ignored {
                finding.help(super::PERMISSION_REQUEST_HELP);
                continue;
            }
            finding.help(match facts.is_powershell(exit.place) && exit.code_place.is_none() {
                true => "this ends the script with an error: call `[Console]::Error.WriteLine($reason)` and `exit 2`",
                false => "write the reason to stderr and exit 2",
            });
            if let Some(number) = exit.code_place.filter(|&number| run.place(number).path == finding.place.path) {
                let message = facts.message_of(exit).filter(|write| is_plain_stdout(write));
                let mut changes: Vec<_> = message.filter_map(|write| to_stderr(facts, write)).collect();
                let title = if changes.is_empty() { "exit 2" } else { "exit 2, with the message on stderr" };
                changes.push((number, "2".into()));
                finding.unsafe_fix(title, run.replace_all(number, changes));
            }
            if tells_model && !facts.wording_of(exit).refuses() || is_deliberate_warning(exit, facts, event) {
                finding.severity(Severity::Info);
            }
        }
    }
}

/// Whether the condition alone shows that the exit is a verdict, whatever its message says.
fn is_clear_policy(cause: Cause) -> bool {
    cause.reason == Reason::CheckFailed || cause.reason == Reason::Matched && cause.taint.has(Taint::SUBJECT)
}

/// Whoever blocks elsewhere and warns here knows that exit 1 shows a message and goes on.
fn is_deliberate_warning(exit: &Exit, facts: &Facts, event: &Event) -> bool {
    let wording = facts.wording_of(exit);
    (wording.cautions() || wording.disclaims_blocking()) && !wording.refuses() && facts.refuses(event)
}

/// Where the condition leaves it open, the message decides.
fn is_policy(exit: &Exit, facts: &Facts, event: &Event) -> bool {
    let (wording, cause) = (facts.wording_of(exit), exit.cause);
    if is_clear_policy(cause) {
        return true;
    }
    if wording.disclaims_blocking() || is_deliberate_warning(exit, facts, event) {
        return false;
    }
    let has_message = facts.message_of(exit).next().is_some();
    let is_plain = has_message && !wording.reports_trouble();
    match cause.reason {
        // The whole event is held against a pattern to see whether it is well formed.
        Reason::Unmatched if cause.taint.has(Taint::WHOLE) => wording.refuses() || is_plain && wording.demands(),
        Reason::CheckFailed | Reason::Matched | Reason::Unmatched => is_plain || wording.refuses(),
        Reason::Always => is_plain && (facts.endings.len() == 1 || wording.refuses()),
        Reason::Other => {
            is_plain
                && (wording.refuses()
                    || wording.demands() && (cause.is_selected || cause.taint.has(Taint::FILE | Taint::CHECK)))
        }
        Reason::Missing => {
            is_plain
                && (wording.refuses() || wording.demands() && cause.taint.is_only(Taint::FILE) && !facts.refuses(event))
        }
        Reason::Failure => is_plain && wording.refuses() && !facts.refuses(event),
    }
}
