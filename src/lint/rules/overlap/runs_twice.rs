use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::script::Launch;
use crate::settings::{Hook, State};

pub static RULE: Rule = Rule {
    name: "runs-twice",
    severity: Severity::Warning,
    summary: "One script is spelt two ways, and so runs twice",
    explanation: "Claude Code drops a duplicate only when the commands are equal byte for byte, and never between \
        settings, managed settings and plugins. Two spellings of one script both run, at the same time. Remove one of \
        them.",
    evidence: "Recorded with Claude Code.",
    bad: &[
        GUARD_HOOK,
        GUARD_SCRIPT,
        (
            ".claude/settings.local.json",
            hook!("PreToolUse", "Bash", r#""command": "bash \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#).1,
        ),
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let keyed =
        context.runs_with_event().filter(|(run, _)| run.hook.state == State::Active).filter_map(|(run, event)| {
            let launch = only_script(run)?;
            Some((
                (launch.file.as_ref()?.path.as_os_str(), &launch.arguments, run.hook.handler.condition()),
                run.hook,
                event,
            ))
        });
    let both_run = |a: &Hook, b: &Hook| a.file.pool() != b.file.pool() || a.handler.action() != b.handler.action();
    for (first, second, event) in super::overlapping(keyed, context, both_run) {
        findings
            .about(
                second,
                Place::new(&second.file, &second.span()),
                format!("this script runs twice on one {} event", event.name),
            )
            .related(Place::new(&first.file, &first.span()), "this hook runs it too")
            .help("remove one of the two");
    }
}

/// The script, if running it with constant arguments is all that the command does.
fn only_script<'a>(run: &'a Run) -> Option<&'a Launch> {
    let facts = &run.facts;
    let launch = facts.launches.iter().find(|launch| launch.is_in_command)?;
    // An `=` outside the arguments sets a variable, which may make the script do something else.
    let equals_signs = |text: &str| text.matches('=').count();
    let in_arguments: usize = launch.arguments.iter().flatten().map(|it| equals_signs(it)).sum();
    let is_plain =
        !facts.is_compound && run.strings().map(|(_, text)| equals_signs(text)).sum::<usize>() == in_arguments;
    (is_plain && launch.arguments.iter().all(Option::is_some)).then_some(launch)
}
