use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::script::{self, Blocking};
use crate::settings::Hook;

pub static RULE: Rule = Rule {
    name: "disabled-guard",
    severity: Severity::Info,
    summary: "A guard is switched off in a file that others get too",
    explanation: "A hook that can block is easily switched off for one task and committed that way. It is then off for \
        everybody, while the file still looks as if it were guarded.",
    evidence: "the `off/` cases: a handler whose `if` is `Disabled` never runs and shows no error.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh", "if": "Disabled""#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let all = context.config.hooks.iter();
    let off: Vec<&Hook> = all.filter(|hook| hook.handler.is_switched_off() && hook.file.source.is_shared()).collect();
    if off.is_empty() {
        return;
    }
    for (hook, facts) in off.iter().zip(script::analyse(&off, &context.config.environment, context.fs)) {
        let is_guard = match Blocking::of(hook, facts.as_deref()) {
            Blocking::Refuses => true,
            Blocking::Unknown => hook.event.is_some_and(|event| event.is_guard),
            Blocking::Never => false,
        };
        if let Some(condition) = hook.handler.get("if").filter(|_| is_guard) {
            findings
                .about(hook, Place::new(&hook.file, &condition.span), "this guard is switched off for everybody")
                .help(format!("`hookctl enable {}` switches it on", hook.id));
        }
    }
}
