use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{GapReason, SlipKind};

pub static RULE: Rule = Rule {
    name: "set-e-ends-hook",
    severity: Severity::Warning,
    summary: "Under `set -e`, an ordinary outcome ends the hook before it can block",
    explanation: "grep ends with status 1 when it finds nothing, and so does `((n++))` while `n` is 0. Under `set -e` \
        the script stops there with status 1, which blocks nothing, and its later checks never run. Add `|| true` to \
        the grep, and count with `n=$((n + 1))`. A grep that repeats the search of an earlier condition is taken to \
        succeed.",
    evidence: "Recorded with Claude Code, for grep.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/bash
set -e
command=$(jq -r .tool_input.command)
region=$(grep -o "region=[a-z]*" <<<"$command")
if [[ $region == region=eu || $command == *"rm -rf"* ]]; then
  echo "Blocked" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/bash
set -e
command=$(jq -r .tool_input.command)
region=$(grep -o "region=[a-z]*" <<<"$command" || true)
if [[ $region == region=eu || $command == *"rm -rf"* ]]; then
  echo "Blocked" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(run, _)| !run.hook.handler.blocks_on_failure()) {
        let facts = &run.facts;
        // A trap may turn the failure into a decision.
        if facts.gaps.iter().any(|gap| gap.reason == GapReason::Unsupported) {
            continue;
        }
        for slip in facts.slips_of(SlipKind::FatalMiss).filter(|slip| facts.may_refuse_after(slip, event)) {
            let message =
                "when this finds nothing, `set -e` ends the hook with status 1, and the later checks never run";
            run.report(findings, slip.place, message).help("add `|| true` to it, or to the end of its pipeline");
        }
        for slip in facts.slips_of(SlipKind::FatalIncrement) {
            let message = "this fails while the count is 0, so `set -e` ends the hook here with status 1";
            run.report(findings, slip.place, message).help("count with `n=$((n + 1))`");
        }
    }
}
