use super::report_fault;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::FaultKind;

pub static RULE: Rule = Rule {
    name: "invalid-setting",
    severity: Severity::Error,
    summary: "Another setting has a value that makes Claude Code skip the file",
    explanation: "Claude Code validates the file as a whole. A wrong type in `model`, `permissions` or `statusLine` \
        switches off the hooks beside it.",
    evidence: "the `shape/other-setting-` cases.",
    bad: &[(".claude/settings.json", r#"{"statusLine": "status.sh"}"#)],
    good: &[(".claude/settings.json", r#"{"statusLine": {"type": "command", "command": "status.sh"}}"#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults().filter(|(_, fault)| matches!(fault.kind, FaultKind::OtherSetting(..))) {
        report_fault(findings, file, fault);
    }
}
