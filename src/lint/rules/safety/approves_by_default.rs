use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Json, Reason};

pub static RULE: Rule = Rule {
    name: "approves-by-default",
    severity: Severity::Warning,
    summary: "A guard approves everything that it does not block",
    explanation: "`\"allow\"` is not \"no objection\": it skips the permission prompt. A guard that prints it for \
        whatever is not on its list lets Claude run any other command without asking. Print nothing and exit 0 to \
        leave the decision to the usual rules. Approving what matches a list of safe calls is not reported.",
    evidence: "Recorded with Claude Code. Seen in public repositories.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
  exit 0
fi
echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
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
    for (run, event) in context.guards().filter(|(run, _)| !run.hook.handler.is_async()) {
        let outputs = run.facts.writes.iter().filter_map(|write| write.output());
        let approvals = outputs
            .filter(|json| json.find(&["hookSpecificOutput", "updatedInput"]).is_empty())
            .flat_map(|json| json.approvals(event));
        let is_default = |approval: &&Json| {
            let cause = approval.cause;
            let is_chosen = cause.is_selected || cause.reason == Reason::Matched && cause.is_enclosing;
            !is_chosen && cause.reason != Reason::Failure && !cause.needs_variable
        };
        if let Some(approval) = approvals.rev().find(is_default) {
            run.report(
                findings,
                approval.place,
                "this skips the permission prompt for every call that the guard does not stop",
            )
            .help("print nothing and exit 0 when the guard has no objection");
        }
    }
}
