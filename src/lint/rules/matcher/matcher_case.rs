use super::{Subject, subjects};
use crate::lint::rules::example::CHECK_SETTINGS;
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
            let message = format!(
                "`{}` never matches: matchers are case-sensitive, and the name is `{right}`",
                &text[span.clone()]
            );
            findings.about(hook, Place::in_string(&hook.file, node, span.clone()), message).safe_fix(
                format!("write `{right}`"),
                hook.file.document.edit_string(node, &[Splice::new(span, right)]),
            );
        }
    }
}
