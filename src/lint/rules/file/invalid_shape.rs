use super::{Rewriter, report_fault};
use crate::edit::member;
use crate::json::{Member, Node, quote};
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::FaultKind;
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "invalid-shape",
    severity: Severity::Error,
    summary: "An event or group does not have the shape that Claude Code demands",
    explanation: "An event holds an array of groups, and a group is `{\"matcher\": \"...\", \"hooks\": [handlers]}`. \
        Under PreToolUse and PermissionRequest any other shape makes Claude Code skip the whole file. Under \
        the other events it drops that entry without a word.",
    evidence: "the `shape/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "type": "command", "command": "make check"}
]}}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

const GROUP: &str = r#"{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}"#;

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        let (help, repair): (String, Repair) = match fault.kind {
            FaultKind::RootNotObject | FaultKind::HooksNotObject => {
                (format!(r#"write {{"hooks": {{"PreToolUse": [{GROUP}]}}}}"#), |_, _| None)
            }
            FaultKind::EventNotArray(_) | FaultKind::GroupHooksNotArray => {
                ("put it in `[` and `]`".into(), wrap_in_array)
            }
            FaultKind::GroupNotObject | FaultKind::HandlerWithoutGroup => (format!("write {GROUP}"), wrap_in_group),
            FaultKind::GroupWithoutHooks => (format!("write {GROUP}"), |_, _| None),
            FaultKind::MatcherNotString => (r#"write one string, such as "Edit|Write""#.into(), join_names),
            _ => continue,
        };
        let fix = Rewriter::of(file).and_then(|rewriter| repair(&rewriter, rewriter.node_at(&fault.span)?));
        report_fault(findings, file, fault).help(help).safe_fix("give it that shape", fix.into_iter().collect());
    }
}

type Repair = fn(&Rewriter, &Node) -> Option<Splice>;

fn wrap_in_array(rewriter: &Rewriter, node: &Node) -> Option<Splice> {
    (node.is_object() || node.as_str().is_some())
        .then(|| Some(rewriter.replace(node, &format!("[{}]", rewriter.copy(node)?))))?
}

fn wrap_in_group(rewriter: &Rewriter, node: &Node) -> Option<Splice> {
    if node.as_str().is_some() {
        return Some(rewriter.replace(node, &format!(r#"{{"hooks":[{}]}}"#, rewriter.copy(node)?)));
    }
    let copy = |field: &Member| Some(member(&field.key, rewriter.copy(&field.node)?));
    let fields: Vec<String> =
        node.all_members().iter().filter(|field| field.key != "matcher").map(copy).collect::<Option<_>>()?;
    let matcher = node.member("matcher").map_or(Some(String::new()), |matcher| Some(copy(matcher)? + ","))?;
    (!fields.is_empty()).then(|| rewriter.replace(node, &format!(r#"{{{matcher}"hooks":[{{{}}}]}}"#, fields.join(","))))
}

fn join_names(rewriter: &Rewriter, node: &Node) -> Option<Splice> {
    let list = if node.all_members().len() == 1 { node.get("tools")? } else { node };
    let names: Vec<&str> = list.strings().collect();
    (node.is_null() || !names.is_empty() && names.len() == list.items().len())
        .then(|| rewriter.replace(node, &quote(&names.join("|"))))
}
