use super::{Subject, subjects};
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::rules::file::Intent;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "matcher-case",
    severity: Severity::Error,
    summary: "A matcher has the wrong case",
    explanation: "Matching is case-sensitive: `bash` never matches the tool `Bash`, and `Startup` never matches \
        `startup`.",
    evidence: "`matcher/on-Bash` and `matcher/on-SessionStart`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for subject in subjects(context) {
        let Subject { hook, node, text, .. } = subject;
        for (span, right) in subject.miscased() {
            let written = &text[span.clone()];
            let intent = Intent::of_spelling(written, right);
            let cause = if intent == Intent::Parked { "" } else { "matchers are case-sensitive, and " };
            let message = format!("`{written}` never matches: {cause}the name is `{right}`");
            let finding = findings.about(hook, Place::in_string(&hook.file, node, span.clone()), message);
            let splices = hook.file.document.edit_string(node, &[Splice::new(span, right)]);
            intent.offer(finding, format!("write `{right}`"), splices);
        }
    }
}
