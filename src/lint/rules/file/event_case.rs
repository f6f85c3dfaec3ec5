use super::Intent;
use super::rewriter::rename_key;
use crate::claude::Event;
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::FaultKind;
use crate::text::same_but_for_case;

pub static RULE: Rule = Rule {
    name: "event-case",
    severity: Severity::Error,
    summary: "An event name has the wrong case",
    explanation: "Event names are case-sensitive. Claude Code drops `preToolUse` or `pre_tool_use` without a word.",
    evidence: "`shape/miscased-event`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"preToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        let FaultKind::UnknownEvent(name) = &fault.kind else { continue };
        let Some(right) = same_but_for_case(name, Event::names()) else { continue };
        let intent = Intent::of_spelling(name, right);
        let cause = if intent == Intent::Parked { "" } else { "event names are case-sensitive, and " };
        let message = format!("these hooks never run: {cause}`{name}` is not `{right}`");
        let finding = findings.add(Place::new(file, &fault.span), message);
        intent.offer(finding, format!("write `{right}`"), rename_key(file, &fault.span, right));
    }
}
