use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Language;

pub static RULE: Rule = Rule {
    name: "powershell-unchecked",
    severity: Severity::Info,
    summary: "PowerShell code, which hookctl does not read",
    explanation: "hookctl checks that a PowerShell hook's script exists, and nothing about what it does. Try it with \
        `hookctl run`, and see that it reads the event from stdin, writes its reason to stderr and blocks with exit 2.",
    evidence: "A limit of hookctl, and no fault of the hook.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "pwsh -File \"$CLAUDE_PROJECT_DIR/guard.ps1\"""#),
        ("guard.ps1", "exit 0\n"),
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        let is_script = |launch: &&crate::script::Launch| launch.language == Language::PowerShell;
        let script = run.facts.launches.iter().find(is_script).map(|launch| run.place(launch.place));
        let is_inline_guard =
            run.hook.handler.uses_powershell() && run.hook.event.is_some_and(|event| event.can_block());
        if let Some(place) = script.or_else(|| is_inline_guard.then(|| run.command_place())) {
            findings
                .about(run.hook, place, "hookctl does not analyse PowerShell, so what this does is unchecked")
                .help("try it with `hookctl run`");
        }
    }
}
