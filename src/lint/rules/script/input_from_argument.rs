use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "input-from-argument",
    severity: Severity::Warning,
    summary: "A script expects the event as an argument",
    explanation: "Claude Code passes only the arguments that the command names, and writes the event to stdin. A \
        script that takes the command or the file from `$1`, `sys.argv` or `process.argv` and never reads stdin always \
        works on nothing.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if echo "$1" | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs().iter().filter(|run| !run.facts.reads_event && !run.facts.is_partial()) {
        let facts = &run.facts;
        let has_subject = run.event.is_some_and(|event| event.has_tool() || event.has_input("prompt"));
        // An optional argument leaves the script something else to do.
        let does_nothing_else = facts.programs().next().is_none()
            && !facts.changes_files()
            && facts.writes.iter().all(|write| write.output().is_none());
        if let Some(&place) =
            facts.absent_arguments.first().filter(|_| has_subject && (facts.uses_absent_argument || does_nothing_else))
        {
            run.report(findings, place, "the hook passes no such argument, and the script never reads the event").help(
                match facts.is_powershell(place) {
                    true => "read the event with `[Console]::In.ReadToEnd() | ConvertFrom-Json`",
                    false => "read the JSON on stdin, as in `jq -r .tool_input.command`",
                },
            );
        }
    }
}
