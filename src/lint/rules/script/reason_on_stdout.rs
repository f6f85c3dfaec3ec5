use super::repairs::{Replacement, is_plain_stdout, to_stderr};
use crate::claude::Event;
use crate::claude::event::Exit2;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Ending, Exit, Facts, Stream, Taint, Write};

pub static RULE: Rule = Rule {
    name: "reason-on-stdout",
    severity: Severity::Warning,
    summary: "A hook blocks with its reason on stdout",
    explanation: "At exit 2, Claude is shown stderr and never plain stdout. It learns that it was blocked, with \"No \
        stderr output\" for a reason, and tries again another way. The same goes for `pytest || exit 2`, since most \
        test runners and linters report on stdout. Write the reason to stderr.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete"
  exit 2
fi
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.exit_2 != Exit2::Ignored) {
        let facts = &run.facts;
        // An `asyncRewake` hook's stdout is passed on.
        if facts.is_partial() || run.hook.handler.is_async() {
            continue;
        }
        for (ending, exit) in facts.final_exits().filter(|(_, exit)| exit.code == 2) {
            if let Some(redirect) =
                facts.discarded_message_of(exit).filter(|_| facts.writes_before(ending).next().is_none())
            {
                run.report(findings, redirect, "this throws away the reason that the hook gives for its exit 2")
                    .help("remove it");
            } else if let Some(reason) = lost_reason(ending, exit, facts, event) {
                run.report(
                    findings,
                    reason.place,
                    "this reason is lost: at exit 2 only stderr is shown, and it is empty",
                )
                .help(match facts.is_powershell(reason.place) {
                    true => "write it to stderr with `[Console]::Error.WriteLine(...)`",
                    false => "write it to stderr: `>&2`, `file=sys.stderr` or `console.error`",
                })
                .unsafe_fix("write it to stderr", run.replace_all(reason.place, move_message(exit, reason, facts)));
            }
        }
    }
}

/// Moves `reason`, and the rest of the exit's message with it.
fn move_message(exit: &Exit, reason: &Write, facts: &Facts) -> Vec<Replacement> {
    let Some(first) = to_stderr(facts, reason) else { return Vec::new() };
    let rest = facts.message_of(exit).filter(|write| is_plain_stdout(write));
    rest.filter_map(|write| to_stderr(facts, write)).chain([first]).collect()
}

fn lost_reason<'a>(ending: &'a Ending, exit: &'a Exit, facts: &'a Facts, event: &Event) -> Option<&'a Write> {
    let is_news = |write: &&Write| {
        write.stream == Stream::Stdout
            && (write.text().is_some() || write.json().is_none() && write.taint.has(Taint::CHECK))
    };
    // A program says something on stderr when it fails.
    let is_shown = |write: &Write| {
        write.stream == Stream::Stderr
            && (!write.taint.is_only(Taint::PROGRAM) || write.text().is_some() || exit.cause.is_trouble())
    };
    let is_decided_by_json = facts.writes_before(ending).any(|write| write.json().is_some() && write.may_refuse(event));
    if is_decided_by_json || facts.message_of(exit).any(is_shown) {
        return None;
    }
    // What went to stderr before the condition is a mere log if the condition has a message of its own.
    let own = facts.message_of(exit).find(is_news).filter(|_| !exit.cause.taint.has(Taint::CHECK));
    own.or_else(|| facts.writes_before(ending).rfind(is_news).filter(|_| !facts.writes_before(ending).any(is_shown)))
}
