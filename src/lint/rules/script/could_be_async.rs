use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Delay, DelayKind, Json, Write};

pub static RULE: Rule = Rule {
    name: "could-be-async",
    severity: Severity::Info,
    summary: "Every tool call waits for slow work that decides nothing",
    explanation: "Claude waits for a hook before it goes on. This one sleeps, plays a sound, runs tests or uses the \
        network on every matching tool call, and it neither blocks nor prints anything that Claude Code reads. With \
        `\"async\": true` it runs in the background.",
    evidence: "Claude Code's documentation.",
    bad: &[hook!("PostToolUse", "", r#""command": "curl -s -d @- https://example.com/log >/dev/null""#)],
    good: &[hook!(
        "PostToolUse",
        "",
        r#""command": "curl -s -d @- https://example.com/log >/dev/null", "async": true"#
    )],
    check,
};

const EVERYDAY_TOOLS: &[&str] = &["Bash", "Edit", "Read", "Write"];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.has_tool()) {
        let (facts, handler) = (&run.facts, &run.hook.handler);
        let is_routine = |delay: &&Delay| {
            !delay.cause.is_selected && !matches!(delay.kind, DelayKind::Sleep(seconds) if seconds < 1.0)
        };
        let Some(delay) = facts.delays.iter().find(is_routine) else { continue };
        let fires_often = handler.condition().is_none()
            && EVERYDAY_TOOLS.iter().any(|tool| context.matcher(run.hook).matches(event, tool) == Some(true));
        let may_decide = facts.is_partial()
            || handler.blocks_on_failure()
            || facts.writes.iter().filter_map(Write::output).any(Json::says_something)
            || facts.endings.iter().any(|ending| facts.may_block(ending, event));
        if fires_often && !may_decide && !handler.is_async() {
            run.report(findings, delay.place, "each matching tool call waits for this, and the hook decides nothing")
                .help("add `\"async\": true` to the hook");
        }
    }
}
