use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Language;

pub static RULE: Rule = Rule {
    name: "shell-syntax",
    severity: Severity::Error,
    summary: "A command or shell script has a syntax error",
    explanation: "A shell exits 2 on a syntax error, and exit 2 blocks. A broken guard therefore blocks every call that it \
        matches, and a broken Stop hook keeps Claude working. An error is reported only where two independent checks \
        agree on it.",
    evidence: "Recorded with Claude Code.",
    bad: &[hook!("PostToolUse", "Write", r#""command": "if [ -f Cargo.toml ]; then cargo fmt""#)],
    good: &[hook!("PostToolUse", "Write", r#""command": "if [ -f Cargo.toml ]; then cargo fmt; fi""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        for code in run.facts.shell_code.iter().filter(|code| code.is_exact && code.language != Language::Zsh) {
            if let Some(error) = code.script.error.as_ref().filter(|error| error.is_certain) {
                let message = format!("{}: the shell exits 2, so {}", error.message, run.consequence_of(2));
                run.report(findings, code.place.with_span(&error.span), message)
                    .help("correct it, and check with `bash -n`");
            }
        }
    }
}
