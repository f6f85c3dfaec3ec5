use super::misuses;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{MisuseKind, Write};

pub static RULE: Rule = Rule {
    name: "powershell-json-depth",
    severity: Severity::Warning,
    summary: "`ConvertTo-Json` cuts off a hook's output",
    explanation: "`ConvertTo-Json` keeps two levels below the outermost object, unless `-Depth` says more. What lies \
        deeper becomes a string such as `System.Collections.Hashtable`. PowerShell 7 also prints a warning on stdout, \
        so that Claude Code reads none of the JSON.",
    evidence: "Seen with PowerShell 7.",
    bad: guard!(
        r#"@{ hookSpecificOutput = @{ hookEventName = 'PreToolUse'; additionalContext = 'Use pnpm' } } |
    ConvertTo-Json -Depth 0
"#
    ),
    good: guard!(
        r#"@{ hookSpecificOutput = @{ hookEventName = 'PreToolUse'; additionalContext = 'Use pnpm' } } |
    ConvertTo-Json -Depth 10
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, misuse) in misuses(context) {
        if let MisuseKind::JsonTooDeep { object, needed } = misuse.kind
            && run.facts.writes.iter().filter_map(Write::output).any(|json| json.place == object)
        {
            run.report(
                findings,
                misuse.place,
                "the hook's output is nested deeper than this converts, so it is cut off",
            )
            .help(format!("pass `-Depth {needed}` or more"));
        }
    }
}
