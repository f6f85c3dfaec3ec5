use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Reason, Status};

pub static RULE: Rule = Rule {
    name: "guard-fails-open",
    severity: Severity::Info,
    summary: "A guard lets the call through when it breaks",
    explanation: "Without jq, or after an exception that it catches, this guard ends without exit 2 and the call goes \
        ahead. If it protects something that matters, check for the tool and exit 2 when it is missing, or exit 2 from \
        the handler.",
    evidence: "That other statuses do not block is recorded with Claude Code.",
    bad: &[GUARD_HOOK, GUARD_SCRIPT],
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
command -v jq >/dev/null || { echo "The guard needs jq" >&2; exit 2; }
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.guards() {
        let facts = &run.facts;
        let fails_closed = facts.exits.iter().any(|exit| exit.code == 2 && exit.cause.is_trouble());
        let jq = facts.program("jq").filter(|_| !facts.probes("jq") && !fails_closed);
        let gives_up = facts.final_exits().find(|(ending, exit)| {
            let is_let_through = ending.status == Status::Code(0) || !run.hook.handler.blocks_on_failure();
            exit.cause.reason == Reason::Failure && is_let_through && !facts.may_block(ending, event)
        });
        if let Some(jq) = jq {
            run.report(findings, jq.place, "where jq is not installed, this guard lets every call through")
                .help("start with `command -v jq >/dev/null || { echo 'jq is missing' >&2; exit 2; }`");
        } else if let Some((_, exit)) = gives_up {
            run.report(findings, exit.place, "after an error this guard lets the call through")
                .help("exit 2 here if that is not wanted");
        }
    }
}
