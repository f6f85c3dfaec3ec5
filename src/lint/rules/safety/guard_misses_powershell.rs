use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Taint;

pub static RULE: Rule = Rule {
    name: "guard-misses-powershell",
    severity: Severity::Info,
    summary: "A command guard matches Bash but not PowerShell",
    explanation: "On Windows, Claude Code can run commands with its PowerShell tool, which a `Bash` matcher does not \
        match. If anyone on the team works there, match `Bash|PowerShell`, and teach the guard PowerShell's spellings.",
    evidence: "Claude Code's documentation; the tool came in version 2.1.84.",
    bad: &[GUARD_HOOK, GUARD_SCRIPT],
    good: &[
        hook!("PreToolUse", "Bash|PowerShell", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#),
        GUARD_SCRIPT,
    ],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.guards() {
        if run.facts.refusals(event).any(|(_, cause)| cause.taint.has(Taint::COMMAND)) {
            let message = "on Windows, commands that Claude runs with PowerShell pass this guard by";
            super::report_gap(run, ["Bash", "PowerShell"], message, context, findings);
        }
    }
}
