use crate::claude::Event;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Reason, Taint};

pub static RULE: Rule = Rule {
    name: "guard-misses-write",
    severity: Severity::Warning,
    summary: "A file guard matches Edit but not Write",
    explanation: "`Edit` does not match the Write tool, which replaces a whole file. When the edit is refused, Claude \
        can write the file instead. Match `Edit|Write`.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Edit",
        r#"#!/bin/sh
if jq -r .tool_input.file_path | grep -q "[.]env$"; then
  echo "Blocked: protected file" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Edit|Write",
        r#"#!/bin/sh
if jq -r .tool_input.file_path | grep -q "[.]env$"; then
  echo "Blocked: protected file" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.guards() {
        let facts = &run.facts;
        let judges_path = |taint: Taint| taint.has(Taint::PATH | Taint::WHOLE) && !taint.has(Taint::FILE);
        let is_about_edits = facts.reads_field("old_string") || facts.reads_field("new_string");
        if facts.refusals(event).any(|(_, cause)| judges_path(cause.taint) || cause.reason == Reason::Always)
            && !is_about_edits
            && !has_own_guard_for_write(event, context)
        {
            let message = "this guard stops Edit, but Write can still replace the same file";
            super::report_gap(run, ["Edit", "Write"], message, context, findings);
        }
    }
}

fn has_own_guard_for_write(event: &Event, context: &Context) -> bool {
    context.guards().any(|(run, on)| {
        let matches = |tool| context.matcher(run.hook).matches(event, tool) == Some(true);
        on == event
            && matches("Write")
            && !matches("Edit")
            && run.facts.refusals(event).any(|(_, cause)| cause.taint.has(Taint::PATH))
    })
}
