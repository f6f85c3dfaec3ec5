use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{EffectKind, Taint};

pub static RULE: Rule = Rule {
    name: "input-executed",
    severity: Severity::Warning,
    summary: "Text from the event is run as code",
    explanation: "The event's command, prompt and file names are written by the model, which can be steered by what it \
        reads. Put into `eval`, `sh -c`, `python -c` or `execSync`, they run before any permission prompt, and a stray \
        quote breaks the hook. Pass them as arguments or on stdin. For a file's path alone, which takes an unusual \
        name to exploit, this is only advice.",
    evidence: "Claude Code's documentation tells hook authors never to trust their input.",
    bad: &[hook!(
        "PreToolUse",
        "Bash",
        r#""command": "eval \"echo $(jq -r .tool_input.command)\" >> /tmp/commands.log""#
    )],
    good: &[hook!("PreToolUse", "Bash", r#""command": "jq -r .tool_input.command >> /tmp/commands.log""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        for evaluation in run.facts.effects_of(EffectKind::EvaluatesCode).filter(|it| it.taint.has(Taint::VERBATIM)) {
            let is_only_path =
                evaluation.taint.has(Taint::PATH) && !evaluation.taint.has(Taint::COMMAND | Taint::WHOLE);
            run.report(
                findings,
                evaluation.place,
                "text from the event becomes part of this code, so a quote or `$(...)` in it runs as code",
            )
            .help("pass it as an argument, in a variable or on stdin")
            .severity(if is_only_path { Severity::Info } else { Severity::Warning });
        }
    }
}
