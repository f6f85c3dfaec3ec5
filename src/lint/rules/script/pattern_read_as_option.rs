use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::SlipKind;

pub static RULE: Rule = Rule {
    name: "pattern-read-as-option",
    severity: Severity::Warning,
    summary: "A grep pattern starts with `-`",
    explanation: "grep takes an argument that starts with a hyphen for an option, quoted or not, and fails. A guard \
        reads that as no match, so `--force` or `-----BEGIN` is never found. Put `-e` or `--` before the pattern.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "--no-verify"; then
  echo "Blocked: let git's hooks run" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q -e "--no-verify"; then
  echo "Blocked: let git's hooks run" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        for slip in &run.facts.slips {
            let SlipKind::PatternAsOption(pattern) = slip.kind else { continue };
            let finding = run.report(
                findings,
                slip.place,
                "grep takes a pattern that starts with `-` for an option, so it is never found",
            );
            finding.help("put `-e` before the pattern");
            if !slip.place.contains(pattern) {
                finding.related(run.place(pattern), "this pattern");
            }
        }
    }
}
