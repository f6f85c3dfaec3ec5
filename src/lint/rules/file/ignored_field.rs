use crate::claude::Event;
use crate::claude::event::Exit2;
use crate::claude::handler::HandlerKind;
use crate::json::Member;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::{Hook, Source};

pub static RULE: Rule = Rule {
    name: "ignored-field",
    severity: Severity::Warning,
    summary: "A real field has no effect where it stands",
    explanation: "`once` works only in a skill, a field of one handler type does nothing on another, and \
        `\"onFailure\": \"block\"` needs a hook that is waited for on an event that can be blocked. Stop \
        ignores it too.",
    evidence: "`frontmatter/once`, `shape/handler-fields`, `outcome/on-failure-block-async`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check", "once": true}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (hook, event) in context.hooks_with_event() {
        for field in hook.handler.node.members().filter(|field| field.node.as_bool() != Some(false)) {
            if let Some(reason) = why_ignored(hook, event, field) {
                findings
                    .about(
                        hook,
                        Place::new(&hook.file, &field.key_span),
                        format!("`{}` has no effect: {reason}", field.key),
                    )
                    .help("remove it");
            }
        }
    }
}

fn why_ignored(hook: &Hook, event: &Event, field: &Member) -> Option<String> {
    let handler = &hook.handler;
    let kind = handler.node.get_str("type").and_then(HandlerKind::named)?;
    let can_fail_closed = (event.can_be_refused() || event.exit_2 == Exit2::TellsModel) && !event.is_stop();
    match field.key.as_str() {
        key if kind.ignores(key) => Some(format!("a handler of type {} has no such field", kind.name())),
        "once" if hook.file.source != Source::Skill => Some("outside a skill the hook runs every time".into()),
        "shell" if handler.args().is_some() && handler.uses_powershell() => {
            Some("with `args` there is no shell".into())
        }
        "onFailure" if handler.blocks_on_failure() && handler.is_async() => Some("an async hook never blocks".into()),
        "onFailure" if handler.blocks_on_failure() && !can_fail_closed => {
            Some(format!("a failure never blocks {}", event.name))
        }
        _ => None,
    }
}
