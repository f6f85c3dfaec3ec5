use crate::arena::Arena;
use crate::claude::Event;
use crate::claude::event::Exit2;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Exit, Facts, Origin, Place, Status, Write};
use crate::shell::{self, Command, Connector, Statement};
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "swallowed-block",
    severity: Severity::Warning,
    summary: "An exit 2 never reaches Claude Code",
    explanation: "Claude Code sees only the status of the whole command. After `guard.sh || true`, `guard.sh | tee \
        log`, `guard.sh; echo done` or `guard.sh &` that is no longer the guard's. Inside a script, an `exit 2` in a \
        pipeline, a subshell or a `$(...)` ends only that part, and Python's bare `except:` catches `sys.exit`. Make \
        the guard the last command, or pass its status on.",
    evidence: "Recorded with Claude Code, for `|| true` and for a pipe.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh || true""#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.runs_with_event() {
        if !(event.can_block() || event.exit_2 == Exit2::TellsModel) || run.facts.is_partial() {
            continue;
        }
        let facts = &run.facts;
        let is_refusal =
            |(_, write): &&(Place, Write)| write.output().is_some_and(|json| json.refusal(event).is_some());
        if let Some((redirect, _)) = facts.discarded.iter().find(is_refusal).filter(|_| !facts.refuses(event)) {
            run.report(findings, *redirect, "this throws away the JSON with which the script blocks")
                .help("leave stdout to Claude Code");
        }
        let Some(exit) = facts.exits.iter().find(|exit| is_lost(exit, facts, event, run)) else { continue };
        let effect = if event.can_block() { "nothing is blocked" } else { "Claude never sees its message" };
        match culprit(run, exit) {
            Some((span, what)) => {
                let place = Place::default().with_span(&span);
                let finding = run.report(findings, place, format!("{what} hides the exit 2 before it, so {effect}"));
                finding
                    .related(run.place(exit.place), "this exit")
                    .help("end the command with the guard, so that its status is the hook's");
                if matches!(facts.excerpt(place).trim(), "|| true" | "|| :" | "|| exit 0") {
                    finding.unsafe_fix("remove it", run.replace(place, ""));
                }
            }
            None => {
                let message =
                    format!("this exit 2 does not end the hook, which goes on to another status, so {effect}");
                run.report(findings, exit.place, message).help(match facts.is_powershell(exit.place) {
                    true => "start the script with `-File`, or follow its call with `; exit $LASTEXITCODE`",
                    false => "pass the status on, as in `check || exit $?`, and catch only `Exception`",
                });
            }
        }
    }
}

fn is_lost(exit: &Exit, facts: &Facts, event: &Event, run: &Run) -> bool {
    let after = || facts.endings.iter().filter(|ending| ending.follows(exit));
    let is_passed_on = |other: &Exit| other.code == 2 && (other.place == exit.place || other.cause == exit.cause);
    let blocks_anyway = |status| status != Status::Code(0) && run.hook.handler.blocks_on_failure();
    exit.code == 2
        && !exit.is_in_helper
        && !after().filter_map(|ending| facts.exit_of(ending)).any(is_passed_on)
        && after().any(|ending| !facts.may_block(ending, event) && !blocks_anyway(ending.status))
        && (!exit.cause.is_trouble()
            || facts.message_of(exit).next().is_some() && !facts.wording_of(exit).reports_trouble())
}

/// The part of the handler's own command that takes the place of the status of `exit`.
fn culprit(run: &Run, exit: &Exit) -> Option<(Span, &'static str)> {
    let facts = &run.facts;
    let arena = Arena::default();
    let is_shell = !run.is_exec_form() && !run.hook.handler.uses_powershell();
    let command = shell::parse(run.command.as_str().filter(|_| is_shell)?, &arena);
    let location = facts.locate(exit.place);
    let start = match &location.origin {
        Origin::File(script) => {
            let launch = facts
                .launches
                .iter()
                .find(|it| it.is_in_command && it.file.as_ref().is_some_and(|it| it.path == script.path))?;
            facts.locate(launch.place).span.start
        }
        _ => location.span.start,
    };
    let holds = |statement: &Statement| statement.span.contains(&start);
    let after = |statements: &[Statement], what| {
        let (index, last) = (statements.iter().position(holds)?, statements.last()?);
        (index + 1 < statements.len()).then(|| (statements[index + 1].span.start..last.span.end, what))
    };
    let mut found = None;
    command.walk(&mut |statement| {
        let here = match &statement.command {
            _ if !holds(statement) => None,
            _ if statement.background.is_some() => {
                statement.background.clone().map(|span| (span, "running in the background"))
            }
            Command::Pipeline(stages) => after(stages, "the end of this pipe"),
            Command::Chain { first, rest } => {
                let before = std::iter::once(&**first).chain(rest.iter().map(|link| &link.1));
                let mut links = before
                    .zip(*rest)
                    .filter(|(_, (connector, next))| *connector == Connector::Or && next.span.start > start);
                links.next().map(|(before, (_, next))| (before.span.end..next.span.end, "this `||`"))
            }
            _ => None,
        };
        found = here.or(found.take());
    });
    found.or_else(|| after(command.body, "this later command").filter(|_| matches!(location.origin, Origin::File(_))))
}
