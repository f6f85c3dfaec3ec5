use crate::claude::time_limit::MAX_SHARED_SECONDS;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Delay, DelayKind, Reason};
use crate::settings::Source;

pub static RULE: Rule = Rule {
    name: "session-end-too-slow",
    severity: Severity::Warning,
    summary: "A SessionEnd hook needs more time than it gets",
    explanation: "SessionEnd hooks are killed after 1.5 seconds, silently, so a hook that sleeps, runs tests or asks \
        Claude never finishes. A `timeout` in a settings file raises the limit, up to 60 seconds. A plugin's \
        `timeout` does not: there, start the work in the background. For a request over the network, which may \
        be quick enough, this is only advice.",
    evidence: "Recorded with Claude Code.",
    bad: &[hook!("SessionEnd", "", r#""command": "sleep 3; date >> /tmp/sessions.log""#)],
    good: &[hook!("SessionEnd", "", r#""command": "sleep 3; date >> /tmp/sessions.log", "timeout": 10"#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.has_shared_time_limit) {
        if run.facts.delays.is_empty() || run.hook.handler.is_async() {
            continue;
        }
        let limit = context.config.time_limit(run.hook, event, None);
        let is_raised = limit > event.timeout_seconds;
        // A pause after a failure is no part of an ordinary run.
        let delays = || run.facts.delays.iter().filter(|delay| !(delay.cause.is_trouble() && delay.cause.is_enclosing));
        let mut slept = 0.0;
        let is_too_long = |delay: &&Delay| match delay.kind {
            // Only the pauses that every run takes add up.
            DelayKind::Sleep(seconds) if delay.cause.reason == Reason::Always => {
                slept += seconds;
                slept >= limit
            }
            DelayKind::Sleep(seconds) => seconds >= limit,
            DelayKind::Session | DelayKind::Check => !is_raised,
            DelayKind::Network | DelayKind::Sound => false,
        };
        let (delay, severity, outcome) = match delays().find(is_too_long) {
            Some(delay) => (delay, Severity::Warning, "is"),
            None => match delays().find(|delay| delay.kind == DelayKind::Network && !is_raised) {
                Some(delay) => (delay, Severity::Info, "may be"),
                None => continue,
            },
        };
        let help = match run.hook.file.source {
            Source::Plugin => "start the work in the background: a plugin's `timeout` does not raise the limit".into(),
            _ => format!("give the hook a longer `timeout`, of at most {MAX_SHARED_SECONDS} seconds"),
        };
        let message =
            format!("the hook {outcome} killed before this is done: on {} it gets {limit} seconds", event.name);
        run.report(findings, delay.place, message).help(help).severity(severity);
    }
}
