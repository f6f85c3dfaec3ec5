use crate::claude::event::Exit2;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Exit, Facts, Taint};

pub static RULE: Rule = Rule {
    name: "cannot-block",
    severity: Severity::Warning,
    summary: "A hook tries to block on an event where exit 2 does not",
    explanation: "On PostToolUse the tool has already run, and exit 2 only shows Claude a message. PermissionRequest \
        ignores exit 2 and takes only a JSON decision. On events such as SessionStart and Notification there is \
        nothing to block. A guard belongs on PreToolUse.",
    evidence: "Recorded with Claude Code, on PostToolUse and PermissionRequest.",
    bad: &[
        hook!("PostToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// Parts of commands that it is too late to object to once they have run.
const HARMFUL: [&str; 7] = ["rm -r", r"rm\s", "--force", "reset --hard", "DROP ", "mkfs", "sudo"];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| !event.can_block()) {
        let facts = &run.facts;
        // A script that also serves an event where it does block is shared on purpose.
        let blocks_elsewhere = || {
            event.exit_2 != Exit2::Ignored
                && context.runs_of_script(run).any(|it| it.event.is_some_and(|it| it.can_block()))
        };
        for (ending, exit) in facts.final_exits().filter(|(_, exit)| exit.code == 2) {
            let (is_meant, help) = match event.exit_2 {
                Exit2::Ignored if event.is_guard => {
                    let denies = run.hook.handler.blocks_on_failure()
                        || facts.writes_before(ending).any(|it| it.may_refuse(event));
                    (!denies, super::PERMISSION_REQUEST_HELP)
                }
                Exit2::TellsModel => (refuses_the_call(exit, facts), "move the hook to PreToolUse"),
                _ => (
                    !exit.cause.is_trouble()
                        && !facts.wording_of(exit).reports_trouble()
                        && (event.exit_2 == Exit2::Ignored || facts.wording_of(exit).refuses()),
                    "block on PreToolUse, UserPromptSubmit or Stop; to show a message here, print a `systemMessage`",
                ),
            };
            if is_meant && !run.hook.handler.is_async() && !blocks_elsewhere() {
                let message = format!("this blocks nothing: on {} exit 2 {}", event.name, event.exit_2_effect());
                run.report(findings, exit.place, message).help(help);
            }
        }
    }
}

/// Tells a refusal of the call from feedback on its result, which is what exit 2 is for after a tool.
fn refuses_the_call(exit: &Exit, facts: &Facts) -> bool {
    let (taint, wording) = (exit.cause.taint, facts.wording_of(exit));
    let is_about_call =
        taint.has(Taint::COMMAND | Taint::PATH | Taint::WHOLE) && !taint.has(Taint::FILE | Taint::CHECK);
    let looks_for_harm =
        taint.has(Taint::COMMAND) && HARMFUL.iter().any(|text| facts.mentions(text)) && !wording.demands();
    exit.cause.is_verdict()
        && is_about_call
        && (wording.refuses() || looks_for_harm)
        && !wording.cautions()
        && !facts.reads_field("tool_response")
}
