use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::MisuseKind;

pub static RULE: Rule = Rule {
    name: "powershell-input-variable",
    severity: Severity::Warning,
    summary: "A PowerShell script loses the event through `$input`",
    explanation: "`$input` is PowerShell's own variable. When `pwsh -File` starts a script that names it, even only to \
        assign it, PowerShell reads all of stdin first, and `[Console]::In` gets nothing. In a script that is called \
        with `&` it is the other way round: `$input` is empty. `[Console]::In.ReadToEnd()` works in both, if the \
        script never names `$input`.",
    evidence: "Recorded with Claude Code, for both forms.",
    bad: guard!(
        r#"$data = $input | ConvertFrom-Json
if ($data.tool_input.command -match 'push\s+--force') {
    [Console]::Error.WriteLine('Blocked: force push')
    exit 2
}
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context) {
        let (message, help) = match misuse.kind {
            MisuseKind::InputAssigned => (
                "because the script names `$input`, PowerShell uses up stdin first, and the script reads nothing",
                "give the variable another name, such as `$json`",
            ),
            MisuseKind::InputEmpty if !run.facts.reads_event && !run.facts.is_partial() => (
                "this is empty: the script is called with nothing piped to it, and never reads the event",
                "read the event with `[Console]::In.ReadToEnd()`",
            ),
            _ => continue,
        };
        run.report(findings, misuse.place, message).help(help);
    }
}
