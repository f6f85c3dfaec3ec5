use crate::claude::Matcher;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Comparison, Taint};

pub static RULE: Rule = Rule {
    name: "guard-misses-content",
    severity: Severity::Warning,
    summary: "A guard for Edit and Write reads the text of only one of them",
    explanation: "Edit has its new text in `tool_input.new_string`, and Write in `tool_input.content`. A guard that \
        matches both tools and reads one field finds nothing in the other's calls, and lets them all through. Read \
        both. A script that tells the two tools apart by name is not reported.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Edit|Write",
        r#"#!/bin/sh
if jq -r .tool_input.new_string | grep -q "debugger;"; then
  echo "Blocked: remove the debugger statement" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Edit|Write",
        r#"#!/bin/sh
if jq -r '.tool_input.new_string // .tool_input.content' | grep -q "debugger;"; then
  echo "Blocked: remove the debugger statement" >&2
  exit 2
fi
"#
    ),
    check,
};

/// Each tool with the field that holds its new text.
const TEXTS: [(&str, &str); 2] = [("Edit", "new_string"), ("Write", "content")];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.has_tool()) {
        let (facts, matcher) = (&run.facts, context.matcher(run.hook));
        let read_of = |name: &str| facts.fields.iter().find(|it| it.path.as_slice() == ["tool_input", name]);
        let (read, (tool, missed)) = match TEXTS.map(|(_, field)| read_of(field)) {
            [Some(read), None] => (read, TEXTS[1]),
            [None, Some(read)] => (read, TEXTS[0]),
            _ => continue,
        };
        let names = |it: &Comparison, tool: &str| it.candidates.iter().any(|name| name.text.eq_ignore_ascii_case(tool));
        let matches_both = (!matches!(matcher, Matcher::Everything)
            || facts.comparisons_of("tool_name").any(|it| names(it, tool)))
            && run.hook.handler.condition().is_none()
            && TEXTS.iter().all(|(tool, _)| matcher.matches(event, tool) == Some(true));
        let tells_apart = facts.comparisons_of("tool_name").any(|it| names(it, "Edit") != names(it, "Write"));
        // One that reads the file itself sees the text of either tool.
        let judges_text = facts
            .refusals(event)
            .any(|(_, it)| it.taint.has(Taint::SUBJECT) && !it.taint.has(Taint::FILE | Taint::CHECK));
        if matches_both && judges_text && !tells_apart && !facts.reads_whole_event && !facts.is_partial() {
            let message = format!("the text of a call of {tool} is never checked: that tool has it in `{missed}`");
            run.report(findings, read.place, message).help(format!("read `tool_input.{missed}` too"));
        }
    }
}
