use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{MisuseKind, Nesting};

pub static RULE: Rule = Rule {
    name: "powershell-script-not-called",
    severity: Severity::Error,
    summary: "A PowerShell command names a script without running it",
    explanation: "To PowerShell, a quoted path by itself is a string, which it prints. The script runs only after the \
        call operator `&`.",
    evidence: "PowerShell's documentation of the call operator.",
    bad: &[
        hook!(
            "PreToolUse",
            "Bash|PowerShell",
            r#""shell": "powershell", "command": "\"$env:CLAUDE_PROJECT_DIR/.claude/hooks/guard.ps1\"""#
        ),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context).filter(|(_, misuse)| misuse.kind == MisuseKind::ScriptNotCalled) {
        let finding =
            run.report(findings, misuse.place, "PowerShell takes this path for a value, so the script never runs");
        finding.help("put `& ` before it");
        if run.facts.nesting(misuse.place) == Nesting::None {
            let call = format!("& {}", run.facts.excerpt(misuse.place));
            finding.unsafe_fix("call the script", run.replace(misuse.place, &call));
        }
    }
}
