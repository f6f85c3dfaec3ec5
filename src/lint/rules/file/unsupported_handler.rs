use crate::claude::handler::HandlerKind;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::join_words;

pub static RULE: Rule = Rule {
    name: "unsupported-handler",
    severity: Severity::Error,
    summary: "The event does not run this handler",
    explanation: "Not every event runs every type: Setup runs only commands, and so does SessionStart at start-up; \
        after `/clear` it runs `mcp_tool` handlers too. Prompt and agent handlers need an event on which a model can \
        decide something. An empty command or prompt does nothing anywhere.",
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
        let Some(kind) = node.as_str().and_then(HandlerKind::named) else { continue };
        let instead = || format!("use {}", join_words(event.handlers.iter().map(|kind| kind.name()), "or"));
        let place = || Place::new(&hook.file, &node.span);
        if event.handlers_after_startup.contains(&kind) {
            let fired: Vec<&str> = context.matcher(hook).known_matches(event).collect();
            let skipped: Vec<&str> = fired.iter().copied().filter(|source| !event.runs(kind, source)).collect();
            if !skipped.is_empty() {
                let message = format!(
                    "this hook is skipped on {}, when no MCP server is connected yet",
                    join_words(&skipped, "and")
                );
                let severity = if skipped.len() == fired.len() { Severity::Error } else { Severity::Info };
                findings.about(hook, place(), message).severity(severity).help(instead());
            }
        } else if !event.handlers.contains(&kind) {
            let message = format!("this hook does not run: {} takes no {} handlers", event.name, kind.name());
            findings.about(hook, place(), message).help(instead());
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
