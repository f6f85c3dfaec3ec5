use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::FaultKind;

pub static RULE: Rule = Rule {
    name: "unread-frontmatter",
    severity: Severity::Error,
    summary: "The hooks of a skill, command or agent lie outside its frontmatter",
    explanation: "Frontmatter starts with `---` on the very first line and ends at the next `---`. After a blank \
        line, a doubled `---` or a second block, Claude Code takes `hooks` for part of the text and says nothing.",
    evidence: "measured for each of these ways.",
    bad: &[(
        ".claude/skills/release/SKILL.md",
        "---
---
description: Cut a release
hooks:
  Stop:
    - hooks: [{type: command, command: make check}]
---
",
    )],
    good: &[(
        ".claude/skills/release/SKILL.md",
        "---
description: Cut a release
hooks:
  Stop:
    - hooks: [{type: command, command: make check}]
---
",
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        if let FaultKind::UnreadFrontmatter(reason) = fault.kind {
            findings
                .add(Place::new(file, &fault.span), format!("Claude Code does not read these hooks: {reason}"))
                .help("write `---` on the first line, then all of the keys, then `---` once more");
        }
    }
}
