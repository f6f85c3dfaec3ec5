use super::pattern;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::same_but_for_case;

pub static RULE: Rule = Rule {
    name: "matcher-ignored",
    severity: Severity::Warning,
    summary: "The event has no matchers, so the hook always runs",
    explanation: "Stop, UserPromptSubmit and some other events ignore `matcher`. To act on some prompts only, test the \
        input in the hook itself.",
    evidence: "`matcher/on-Stop` and `matcher/on-UserPromptSubmit`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"UserPromptSubmit": [
  {"matcher": "deploy", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"UserPromptSubmit": [
  {"hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (hook, event) in context.hooks_with_event().filter(|(_, event)| event.matched.is_none()) {
        let Some(node) = &hook.matcher else { continue };
        let text = hook.matcher_text();
        if !pattern::is_catch_all(text) && same_but_for_case(text, ["all", "always", "any", event.name]).is_none() {
            findings
                .about(
                    hook,
                    Place::new(&hook.file, &node.span),
                    format!("{} ignores matchers, so this hook runs every time", event.name),
                )
                .help("remove it, and test the event's input in the hook");
        }
    }
}
