use super::rewriter::rename_key;
use super::{Intent, Rewriter, report_fault};
use crate::claude::Event;
use crate::edit::layout;
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::{Fault, FaultKind, HookFile};
use crate::text::{Span, Splice};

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
        let finding = report_fault(findings, file, fault).help(help);
        if let Some((intent, splices)) = repair(file, fault) {
            intent.offer(finding, help, splices);
        }
    }
}

/// An event that this leaves in `hooks` twice is merged by the fix of `duplicate-key`.
fn repair(file: &HookFile, fault: &Fault) -> Option<(Intent, Vec<Splice>)> {
    let rewriter = Rewriter::of(file)?;
    match &fault.kind {
        FaultKind::MisspeltHooks(key) => {
            // Whoever wrote `hooks` once knows how, and may keep spare hooks under the other key.
            let is_only_key = Intent::certain_if(file.document.get("hooks").is_none());
            Some((Intent::of_spelling(key, "hooks").min(is_only_key), rename_key(file, &fault.span, "hooks")))
        }
        FaultKind::EventOutsideHooks(key) => {
            Some((Intent::of_spelling(key, Event::resembling(key)?.name), move_into_hooks(&rewriter, &fault.span)?))
        }
        FaultKind::NestedHooks => Some((Intent::Certain, vec![lift_events(&rewriter, &fault.span)?])),
        _ => None,
    }
}

fn move_into_hooks(rewriter: &Rewriter, key: &Span) -> Option<Vec<Splice>> {
    let (parent, event) = rewriter.member_at(key)?;
    let copy = rewriter.copy_member(event)?;
    match parent.get("hooks") {
        None => {
            Some(vec![Splice::new(key.clone(), r#""hooks""#), rewriter.replace(&event.node, &format!("{{{copy}}}"))])
        }
        Some(hooks) if hooks.is_object() => {
            Some(vec![rewriter.append(hooks, &[copy]), layout::remove(parent, key.start)])
        }
        Some(_) => None,
    }
}

fn lift_events(rewriter: &Rewriter, inner_key: &Span) -> Option<Splice> {
    let (outer, inner) = rewriter.member_at(inner_key)?;
    let mut members = Vec::new();
    for member in outer.all_members() {
        let lifted =
            if member.key_span == *inner_key { inner.node.all_members() } else { std::slice::from_ref(member) };
        for member in lifted {
            members.push(rewriter.copy_member(member)?);
        }
    }
    Some(rewriter.replace(outer, &format!("{{{}}}", members.join(","))))
}
