use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{MisuseKind, Status};

pub static RULE: Rule = Rule {
    name: "powershell-exit-not-reached",
    severity: Severity::Warning,
    summary: "`Write-Error` jumps to a `catch`, past the `exit 2` after it",
    explanation: "When `$ErrorActionPreference` is `Stop`, `Write-Error` throws. Inside `try` the script goes on in \
        the `catch`, and if that exits 0, nothing is blocked. Without a `catch` the script exits 1, which \
        `exit-1-for-policy` reports.",
    evidence: "Recorded with Claude Code, without the `catch`.",
    bad: guard!(
        r#"$ErrorActionPreference = 'Stop'
try {
    $data = [Console]::In.ReadToEnd() | ConvertFrom-Json
    if ($data.tool_input.command -match 'push\s+--force') {
        Write-Error 'Blocked: force push'
        exit 2
    }
} catch {
    exit 0
}
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context).filter(|(_, misuse)| misuse.kind == MisuseKind::ExitNotReached) {
        let always_passes = run.facts.endings.iter().all(|ending| ending.status == Status::Code(0));
        if always_passes && run.hook.event.is_some_and(|event| !run.facts.refuses(event)) {
            run.report(findings, misuse.place, "under `Stop` this throws, so the `exit 2` after it never runs")
                .help("write the reason with `[Console]::Error.WriteLine(...)`");
        }
    }
}
