use crate::lint::{Context, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "no-terminal",
    severity: Severity::Warning,
    summary: "A hook uses `/dev/tty`",
    explanation: "Hooks run without a terminal, so opening `/dev/tty` fails. A bell or a title never shows, and a \
        question is never asked. Print `terminalSequence` for an escape sequence, `systemMessage` for a message, or a \
        `permissionDecision` of `\"ask\"` for a question.",
    evidence: "Claude Code's documentation, since version 2.1.139.",
    bad: &[hook!("Notification", "", r#""command": "printf '\\a' > /dev/tty""#)],
    good: &[hook!("Notification", "", r#""command": "jq -n '{terminalSequence: \"\\u0007\"}'""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context
        .script_runs()
        .iter()
        .filter(|run| !run.facts.terminal_uses.is_empty() && !run.facts.mentions("terminalSequence"))
    {
        run.report(findings, run.facts.terminal_uses[0], "this fails: a hook has no terminal").help(
            "print a `terminalSequence` or a `systemMessage` in JSON, or ask with `\"permissionDecision\": \"ask\"`",
        );
    }
}
