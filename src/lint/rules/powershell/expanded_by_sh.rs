use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::MisuseKind;

pub static RULE: Rule = Rule {
    name: "powershell-expanded-by-sh",
    severity: Severity::Warning,
    summary: "sh replaces a variable that is meant for PowerShell",
    explanation: "A command without `\"shell\": \"powershell\"` goes to sh, or to Git Bash on Windows. That replaces \
        every `$name` outside single quotes before PowerShell starts. `$env:CLAUDE_PROJECT_DIR` becomes \
        `:CLAUDE_PROJECT_DIR`, and `exit $LASTEXITCODE` a bare `exit`, which gives 0.",
    evidence: "Recorded with Claude Code, for both forms.",
    bad: &[
        hook!(
            "PreToolUse",
            "Bash|PowerShell",
            r#""command": "pwsh -File \"$env:CLAUDE_PROJECT_DIR/.claude/hooks/guard.ps1\"""#
        ),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context).filter(|(_, misuse)| misuse.kind == MisuseKind::ExpandedBySh) {
        let message =
            format!("sh replaces `{}` with nothing before PowerShell sees it", run.facts.excerpt(misuse.place));
        run.report(findings, misuse.place, message)
            .help("give the handler `\"shell\": \"powershell\"`, or put the code after `-Command` in single quotes");
    }
}
