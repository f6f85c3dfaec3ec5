use crate::claude::handler::Kind;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::join_words;

pub static RULE: Rule = Rule {
    name: "unsupported-handler",
    severity: Severity::Error,
    summary: "The event does not run this handler",
    explanation: "Not every event runs every type: SessionStart and Setup run only commands, and prompt and agent \
        handlers need an event on which a model can decide something. An empty command or prompt does \
        nothing anywhere.",
    evidence: "measured for SessionStart, Setup, PermissionRequest and the newest events; Claude Code's \
        documentation for the rest.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"SessionStart": [
  {"hooks": [{"type": "prompt", "prompt": "Read the README"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"SessionStart": [
  {"hooks": [{"type": "command", "command": "cat README.md"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (hook, event) in context.hooks_with_event() {
        let Some(node) = hook.handler.get("type") else { continue };
        let Some(kind) = node.as_str().and_then(Kind::named) else { continue };
        if !event.handlers.contains(&kind) {
            // At the start no server is connected yet, but one may be after /clear.
            let severity = if kind == Kind::McpTool { Severity::Warning } else { Severity::Error };
            findings
                .about(
                    hook,
                    Place::new(&hook.file, &node.span),
                    format!("this hook does not run: {} takes no {} handlers", event.name, kind.name()),
                )
                .severity(severity)
                .help(format!("use {}", join_words(event.handlers.iter().map(|kind| kind.name()), "or")));
        }
        let mut required = kind
            .fields()
            .filter(|field| field.is_required)
            .filter_map(|field| Some((field.name, hook.handler.get(field.name)?)));
        if let Some((name, empty)) =
            required.find(|(_, value)| value.as_str().is_some_and(|text| text.trim().is_empty()))
        {
            findings
                .about(
                    hook,
                    Place::new(&hook.file, &empty.span),
                    format!("this hook does nothing: its `{name}` is empty"),
                )
                .severity(Severity::Warning);
        }
    }
}
