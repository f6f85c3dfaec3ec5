use crate::lint::rules::portability::is_powershell_in_sh;
use crate::lint::{Context, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "syntax-error",
    severity: Severity::Error,
    summary: "A command or script has a syntax error",
    explanation: "A shell exits 2 on a syntax error, and exit 2 blocks. A broken guard therefore blocks every call \
        that it matches, and a broken Stop hook keeps Claude working. Python and Node.js exit 1, so the guard is \
        skipped. An error in shell is reported only where two independent checks agree on it.",
    evidence: "Recorded with Claude Code.",
    bad: &[hook!("PostToolUse", "Write", r#""command": "if [ -f Cargo.toml ]; then cargo fmt""#)],
    good: &[hook!("PostToolUse", "Write", r#""command": "if [ -f Cargo.toml ]; then cargo fmt; fi""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| !run.facts.syntax_errors.is_empty() && !is_powershell_in_sh(run)) {
        for error in &run.facts.syntax_errors {
            let status = if error.language.is_shell() { 2 } else { 1 };
            let message = format!("{}: the code exits {status}, so {}", error.message, run.consequence_of(status));
            run.report(findings, error.place, message).help("correct it, and try the hook with `hookctl run`");
        }
    }
}
