use super::{Rewriter, report_fault};
use crate::edit::member;
use crate::json::{Member, Node};
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::{Fault, FaultKind};
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "misplaced-hooks",
    severity: Severity::Error,
    summary: "Hooks are not directly inside the `hooks` object",
    explanation: "Events count only as keys of the top-level `hooks` object. Anywhere else they never run, and a guard \
        event or a group in the wrong place makes Claude Code skip the whole file. A plugin's \
        `hooks/hooks.json` needs the wrapper too; hooks written inside its manifest must not have a second \
        one.",
    evidence: "`shape/event-at-top-level-PreToolUse`, `shape/hooks-nested-twice`, `plugin/unwrapped-guard`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        let help = match fault.kind {
            FaultKind::EventOutsideHooks(_) => r#"put it inside "hooks": {...}"#,
            FaultKind::MisspeltHooks(_) => "write `hooks`",
            FaultKind::NestedHooks => "remove the inner `hooks` and keep its events",
            FaultKind::StrayHooks(_) => {
                "move them into `hooks` or out of this file; `hookctl disable` switches a hook off in place"
            }
            _ => continue,
        };
        let fix = Rewriter::of(file).and_then(|rewriter| repair(&rewriter, fault));
        report_fault(findings, file, fault).help(help).safe_fix(help, fix.unwrap_or_default());
    }
}

/// Any duplicate key that this leaves is merged by the fix of `duplicate-key`.
fn repair(rewriter: &Rewriter, fault: &Fault) -> Option<Vec<Splice>> {
    let (parent, misplaced) = rewriter.member_at(&fault.span)?;
    let copy = |inner: &Member| Some(member(&inner.key, rewriter.copy(&inner.node)?));
    match fault.kind {
        FaultKind::MisspeltHooks(_) => Some(vec![Splice::new(misplaced.key_span.clone(), r#""hooks""#)]),
        FaultKind::EventOutsideHooks(_) => {
            let wrapped = rewriter.replace(&misplaced.node, &format!("{{{}}}", copy(misplaced)?));
            parent
                .get("hooks")
                .is_none_or(Node::is_object)
                .then(|| vec![Splice::new(misplaced.key_span.clone(), r#""hooks""#), wrapped])
        }
        FaultKind::NestedHooks => {
            let lifted = parent.all_members().iter().flat_map(|outer| match outer.key_span == misplaced.key_span {
                true => outer.node.all_members(),
                false => std::slice::from_ref(outer),
            });
            let members: Vec<String> = lifted.map(copy).collect::<Option<_>>()?;
            Some(vec![rewriter.replace(parent, &format!("{{{}}}", members.join(",")))])
        }
        _ => None,
    }
}
