use crate::claude::Event;
use crate::json::quote;
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::FaultKind;
use crate::text::{Splice, same_but_for_case};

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
        findings
            .add(
                Place::new(file, &fault.span),
                format!("these hooks never run: event names are case-sensitive, and `{name}` is not `{right}`"),
            )
            .safe_fix(format!("write `{right}`"), vec![Splice::new(fault.span.clone(), quote(right))]);
    }
}
