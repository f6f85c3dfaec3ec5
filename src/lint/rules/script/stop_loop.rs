use crate::lint::{Context, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "stop-loop",
    severity: Severity::Warning,
    summary: "A Stop hook blocks without looking at `stop_hook_active`",
    explanation: "After a Stop hook blocks, Claude works on and the hook runs again, with `stop_hook_active` true. If \
        Claude cannot meet its demand, the hook blocks until Claude Code gives up after nine runs. Exit 0 when the \
        field is true. For a hook that writes files or reads the transcript, and so may count its own runs, this is \
        only advice.",
    evidence: "Recorded with Claude Code: nine runs.",
    bad: &[hook!("Stop", "", r#""command": "pytest >&2 || exit 2""#)],
    good: script!(
        "Stop",
        "",
        r#"#!/bin/sh
[ "$(jq -r .stop_hook_active)" = true ] && exit 0
pytest >&2 || exit 2
"#
    ),
    check,
};

const FIELD: &str = "stop_hook_active";

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.has_input(FIELD)) {
        let facts = &run.facts;
        let Some((place, _)) = facts.refusals(event).next() else { continue };
        // The name may also stand in a pattern or a filter that is not understood.
        let is_read = facts.reads_field(FIELD) || facts.reads_event && facts.mentions(FIELD);
        if is_read
            || facts.is_partial()
            || run.hook.handler.is_async()
            || run.hook.handler.node.get_bool("once") == Some(true)
        {
            continue;
        }
        let finding =
            run.report(findings, place, format!("this can block nine times in a row: the hook never reads `{FIELD}`"));
        finding.help(format!("exit 0 at the start when the event's `{FIELD}` is true"));
        if facts.changes_files() && facts.consults_files || facts.reads_field("transcript_path") {
            finding.severity(Severity::Info);
        }
    }
}
