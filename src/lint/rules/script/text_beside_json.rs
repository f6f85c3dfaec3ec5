use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Json, Status, Stream, Taint, Write};

pub static RULE: Rule = Rule {
    name: "text-beside-json",
    severity: Severity::Warning,
    summary: "A hook prints other text beside its JSON",
    explanation: "Stdout must be one JSON object and nothing else. With a progress line before or after it, or a \
        second object, the decision is not read and the action goes ahead. Send everything else to stderr.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Checking command"
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Checking command" >&2
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        let facts = &run.facts;
        let stdout = || facts.writes.iter().filter(|write| write.stream == Stream::Stdout);
        let matters = |write: &&Write| {
            write.output().is_some_and(has_effect) && facts.endings_after(write).any(|it| it.status != Status::Code(2))
        };
        let spoiled = stdout().filter(matters).find_map(|output| {
            let refuses = output.output().is_some_and(|json| json.refusal(event).is_some());
            let spoils = |other: &&Write| match other.json() {
                Some(_) => {
                    refuses
                        && other.place != output.place
                        && other.follows(output)
                        && other.cause.reason != output.cause.reason
                }
                // Debugging output that a variable switches on is the author's own business.
                None => {
                    (other.text().is_some()
                        || other.taint.has(Taint::CHECK | Taint::VERBATIM) && !other.may_be_output())
                        && !other.cause.needs_variable
                        && other.can_accompany(output)
                }
            };
            Some((output, stdout().find(spoils)?))
        });
        if let Some((output, other)) = spoiled {
            let help = if other.json().is_some() {
                "exit after printing the first object"
            } else if facts.is_powershell(other.place) {
                "drop it with `| Out-Null`, or write it with `[Console]::Error.WriteLine(...)`"
            } else {
                "write this to stderr"
            };
            run.report(findings, other.place, "with this on stdout as well, Claude Code does not read the hook's JSON")
                .related(run.place(output.place), "this JSON is lost")
                .help(help);
        }
    }
}

fn has_effect(output: &Json) -> bool {
    ["decision", "hookSpecificOutput", "systemMessage", "stopReason"].iter().any(|key| output.member(key).is_some())
}
