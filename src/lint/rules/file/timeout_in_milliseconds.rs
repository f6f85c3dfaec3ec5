use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "timeout-in-milliseconds",
    severity: Severity::Warning,
    summary: "A timeout is in milliseconds, but Claude Code reads seconds",
    explanation: "`\"timeout\": 5000` is 83 minutes, so a hook that hangs holds up the session instead of being cut \
        off. The fix is unsafe: a guard that needs longer than the new timeout lets the call through.",
    evidence: "in 177 public repositories, timeouts up to 1800 were meant as seconds and every one of 3000 or more \
        as milliseconds.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check", "timeout": 5000}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check", "timeout": 5}]}
]}}"#,
    )],
    check,
};

const LONGEST_MEANT_AS_SECONDS: f64 = 1800.0;

fn check(context: &Context, findings: &mut Findings) {
    for hook in context.hooks() {
        let Some((node, timeout)) = hook.handler.get("timeout").zip(hook.handler.timeout()) else { continue };
        if timeout <= LONGEST_MEANT_AS_SECONDS || !timeout.is_finite() {
            continue;
        }
        let message = format!("`timeout` is in seconds, so a hook that hangs is given {:.0} minutes", timeout / 60.0);
        let finding = findings.about(hook, Place::new(&hook.file, &node.span), message);
        let seconds = timeout / 1000.0;
        if timeout % 500.0 == 0.0 && seconds <= LONGEST_MEANT_AS_SECONDS {
            finding.unsafe_fix(format!("write {seconds}"), vec![Splice::new(node.span.clone(), seconds.to_string())]);
        } else {
            // 3600 and 7200 are what somebody who wants hours would write.
            let is_whole_hours = timeout % 1800.0 == 0.0 && timeout % 1000.0 != 0.0;
            let severity = if timeout < 3000.0 || is_whole_hours { Severity::Info } else { Severity::Warning };
            finding.severity(severity).help(format!("if you meant milliseconds, write {seconds}"));
        }
    }
}
