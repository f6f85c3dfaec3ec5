use super::{Subject, subjects};
use crate::json::quote;
use crate::lint::rules::file::Rewriter;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "matcher-permission-rule",
    severity: Severity::Error,
    summary: "A permission rule is used as a matcher",
    explanation: "A matcher sees only the tool's name. `Bash(git *)` is a regular expression there, and one that no \
        name fits. Conditions on the command or the file go in the handler's `if`.",
    evidence: "`matcher/on-Bash` and `matcher/on-Write`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash(git push *)", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "if": "Bash(git push *)"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for subject in subjects(context) {
        let Subject { hook, node, text, .. } = subject;
        for (span, tool) in subject.permission_rules() {
            let rule = &text[span.clone()];
            let message = format!("`{rule}` never matches: a matcher sees only the tool's name");
            let finding = findings.about(hook, Place::in_string(&hook.file, node, span.clone()), message);
            finding.help(format!(r#"write "matcher": "{tool}", and put the rule in the handler's `if`"#));
            if span.len() == text.len() && !rule.contains(['|', '\\']) && !rule.contains(".*") {
                finding.unsafe_fix("move the rule to `if`", move_to_condition(&subject, tool).unwrap_or_default());
            }
        }
    }
}

fn move_to_condition(subject: &Subject, tool: &str) -> Option<Vec<Splice>> {
    let rewriter = Rewriter::of(&subject.hook.file)?;
    let handlers = rewriter.node_at(&subject.hook.group)?.get("hooks")?.items();
    let condition = quote(&format!("{tool}{}", &subject.text[tool.len()..]));
    let added = handlers.iter().map(|handler| {
        (handler.is_object() && handler.get("if").is_none()).then(|| rewriter.add_member(handler, "if", &condition))
    });
    added.chain([Some(rewriter.replace(subject.node, &quote(tool)))]).collect()
}
