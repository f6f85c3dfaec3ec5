use super::{GUARD_HOOK, GUARD_SCRIPT, misuses};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::MisuseKind;

pub static RULE: Rule = Rule {
    name: "powershell-event-not-parsed",
    severity: Severity::Warning,
    summary: "A PowerShell script reads a field of the event's text",
    explanation: "`[Console]::In.ReadToEnd()` gives a string. A field of a string is `$null`, without an error, so a \
        guard finds nothing to object to. Pass the text through `ConvertFrom-Json` first.",
    evidence: "PowerShell's documentation of properties that do not exist.",
    bad: guard!(
        r#"$data = [Console]::In.ReadToEnd()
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
    for (run, misuse) in misuses(context).filter(|(_, misuse)| misuse.kind == MisuseKind::EventNotParsed) {
        run.report(findings, misuse.place, "this is always `$null`: the event is still text here")
            .help("read it with `[Console]::In.ReadToEnd() | ConvertFrom-Json`");
    }
}
