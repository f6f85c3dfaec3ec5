use crate::claude::Event;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Hook;

pub static RULE: Rule = Rule {
    name: "weakened-duplicate",
    severity: Severity::Warning,
    summary: "A later copy of a guard replaces it with a weaker one",
    explanation: "Of handlers with the same command, only the last runs, with its own `async`, `timeout` and \
        `onFailure`. A local copy that is async, or that times out sooner, quietly disarms the project's guard, while \
        `/hooks` goes on listing both. Remove the copy.",
    evidence: "Recorded with Claude Code, for `async` and for `timeout`.",
    bad: &[
        GUARD_HOOK,
        GUARD_SCRIPT,
        (
            ".claude/settings.local.json",
            hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh", "timeout": 1"#)
                .1,
        ),
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// A guard that may take longer than this under load is let through by a timeout.
const SHORT_SECONDS: f64 = 10.0;

fn check(context: &Context, findings: &mut Findings) {
    let guards = context.hooks_with_event().filter(|(hook, event)| hook.state.is_live() && event.can_be_refused());
    let keyed = guards.map(|(hook, event)| ((hook.file.pool(), hook.handler.duplicate_key()), hook, event));
    // The last copy comes first here, since it is the one that runs.
    for (winner, loser, event) in super::overlapping(keyed.collect::<Vec<_>>().into_iter().rev(), context, |_, _| true)
    {
        let Some((field, effect, severity)) = weakening(winner, loser, event) else { continue };
        let span = winner.handler.node.member(field).map_or(winner.span(), |member| member.span());
        findings
            .about(
                winner,
                Place::new(&winner.file, &span),
                format!("this copy replaces the {} one, and {effect}", loser.file.source),
            )
            .related(Place::new(&loser.file, &loser.span()), "this one does not run")
            .help("remove the copy, or give it the same fields")
            .severity(severity);
    }
}

pub(super) fn weakening(winner: &Hook, loser: &Hook, event: &Event) -> Option<(&'static str, String, Severity)> {
    let (new, old) = (&winner.handler, &loser.handler);
    let (timeout, old_timeout) = (new.timeout_on(event), old.timeout_on(event));
    if old.is_async() {
        None
    } else if new.is_async() {
        Some(("async", "it is not waited for, so it cannot block".into(), Severity::Warning))
    } else if old.blocks_on_failure() && !new.blocks_on_failure() {
        Some(("onFailure", "it lets the action through when it fails".into(), Severity::Warning))
    } else {
        let is_drastic = timeout < SHORT_SECONDS || old.timeout().is_some() && timeout * 2.0 <= old_timeout;
        let effect = format!("it lets the action through after {timeout} s where that waits {old_timeout} s");
        let severity = if is_drastic { Severity::Warning } else { Severity::Info };
        (timeout < old_timeout && !new.blocks_on_failure()).then_some(("timeout", effect, severity))
    }
}
