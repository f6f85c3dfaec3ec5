use crate::lint::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unused-ignore",
    severity: Severity::Warning,
    summary: "An ignore matches no finding",
    explanation: "An ignore that has outlived its finding would hide the next real one. This covers `[[ignore]]` in \
        `.claude/hookctl.toml` and `hookctl: ignore` comments in scripts.",
    evidence: "hookctl's own bookkeeping, after all other rules have run.",
    bad: &[
        (
            ".claude/hookctl.toml",
            r#"[[ignore]]
rule = "matcher-ignored"
reason = "Shared with another agent""#,
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
    ],
    good: &[
        (
            ".claude/hookctl.toml",
            r#"[[ignore]]
rule = "matcher-ignored"
reason = "Shared with another agent""#,
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
    ],
    check: |_, _| {},
};
