use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::script::{Exit, Taint, Wording};

pub static RULE: Rule = Rule {
    name: "async-guard",
    severity: Severity::Warning,
    summary: "A hook that means to block is not waited for",
    explanation: "With `async` or `asyncRewake`, Claude Code goes on at once. The tool has run by the time the hook \
        exits 2 or prints its decision. Remove the field from any hook that must be able to block.",
    evidence: "Recorded with Claude Code.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh", "async": true"#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in
        context.runs_with_event().filter(|(run, event)| run.hook.handler.is_async() && event.can_be_refused())
    {
        let handler = &run.hook.handler.node;
        let rewakes = handler.get_bool("asyncRewake") == Some(true);
        // Exit 2 is how such a hook wakes Claude, so only a refusal of the call itself is a mistake.
        let is_advice = |wording: Wording| !wording.refuses() && (wording.cautions() || wording.demands());
        let judges_call = |exit: &Exit| exit.cause.taint.has(Taint::SUBJECT) && !exit.cause.taint.has(Taint::CHECK);
        let is_refusal = || {
            run.facts
                .final_exits()
                .any(|(_, exit)| exit.code == 2 && judges_call(exit) && !is_advice(run.facts.wording_of(exit)))
        };
        let refusal = run.facts.refusals(event).find(|_| !rewakes || event.is_guard && is_refusal());
        let (Some((place, _)), Some(field)) = (refusal, handler.member(if rewakes { "asyncRewake" } else { "async" }))
        else {
            continue;
        };
        findings
            .about(
                run.hook,
                Place::new(&run.hook.file, &field.span()),
                "this hook never blocks: Claude Code does not wait for it",
            )
            .related(run.place(place), "it means to block here")
            .help(format!("remove `{}`", field.key));
    }
}
