use super::report_fault;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::FaultKind;

pub static RULE: Rule = Rule {
    name: "invalid-plugin",
    severity: Severity::Error,
    summary: "A plugin's manifest or hooks file keeps its hooks from loading",
    explanation: "A manifest needs a `name`, and its paths start with `./`. If it is broken the whole plugin fails, \
        with no sign of it in /hooks. A hooks file that is missing or starts with a BOM is passed over.",
    evidence: "the `plugin/manifest-` cases.",
    bad: &[
        (".claude-plugin/plugin.json", r#"{"name": "guards", "hooks": "guards.json"}"#),
        (
            "guards.json",
            r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
    ],
    good: &[
        (".claude-plugin/plugin.json", r#"{"name": "guards", "hooks": "./guards.json"}"#),
        (
            "guards.json",
            r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
    ],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        if matches!(fault.kind, FaultKind::Manifest(_) | FaultKind::NoHooksFile | FaultKind::ByteOrderMark) {
            report_fault(findings, file, fault);
        }
    }
}
