use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::SlipKind;

pub static RULE: Rule = Rule {
    name: "jq-keyword-variable",
    severity: Severity::Warning,
    summary: "A jq variable is named after a keyword",
    explanation: "jq 1.6, which Debian 12 and Ubuntu 22.04 have, cannot compile a filter with a variable such as \
        `$label`, `$end` or `$def`. It prints nothing, so a check comes back empty and a decision is never given. \
        Rename the variable.",
    evidence: "Recorded with Claude Code and jq 1.6.",
    bad: &[hook!("Stop", "", r#""command": "jq -n --arg label Done '{systemMessage: $label}'""#)],
    good: &[hook!("Stop", "", r#""command": "jq -n --arg text Done '{systemMessage: $text}'""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        for slip in run.facts.slips_of(SlipKind::KeywordAsVariable) {
            let keyword = run.facts.excerpt(slip.place).trim_start_matches('$');
            let message = format!("jq 1.6 cannot compile this filter and prints nothing: `{keyword}` is a keyword");
            run.report(findings, slip.place, message).help("give the variable another name");
        }
    }
}
