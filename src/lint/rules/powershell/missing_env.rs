use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{MisuseKind, Nesting};

pub static RULE: Rule = Rule {
    name: "powershell-missing-env",
    severity: Severity::Warning,
    summary: "PowerShell reads one of Claude Code's variables without `env:`",
    explanation: "In PowerShell, `$CLAUDE_PROJECT_DIR` is a variable of the script's own, and empty. The environment's \
        is `$env:CLAUDE_PROJECT_DIR`. Only in the command of a `\"shell\": \"powershell\"` handler does Claude Code \
        rewrite the braced `${CLAUDE_PROJECT_DIR}` to that.",
    evidence: "Recorded with Claude Code: the script is not found, and the guard is skipped.",
    bad: &[
        hook!(
            "PreToolUse",
            "Bash|PowerShell",
            r#""shell": "powershell", "command": "& \"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.ps1\"""#
        ),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context).filter(|(_, misuse)| misuse.kind == MisuseKind::MissingEnv) {
        let written = run.facts.excerpt(misuse.place);
        let mended = if written.contains("${") {
            written.replacen("${", "${env:", 1)
        } else {
            written.replacen('$', "$env:", 1)
        };
        let finding = run.report(findings, misuse.place, format!("`{written}` is empty in PowerShell"));
        finding.help(format!("write `{mended}`"));
        if run.facts.nesting(misuse.place) == Nesting::None && !written.contains(':') {
            finding.safe_fix("read it from the environment", run.replace(misuse.place, &mended));
        }
    }
}
