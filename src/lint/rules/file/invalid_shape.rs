use super::{Intent, Rewriter, report_fault};
use crate::json::{Node, quote};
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
        let finding = report_fault(findings, file, fault).help(help);
        let fix = Rewriter::of(file).and_then(|rewriter| repair(&rewriter, rewriter.node_at(&fault.span)?));
        if let Some((intent, splice)) = fix {
            intent.offer(finding, "give it that shape", vec![splice]);
        }
    }
}

type Repair = fn(&Rewriter, &Node) -> Option<(Intent, Splice)>;

fn wrap_in_array(rewriter: &Rewriter, node: &Node) -> Option<(Intent, Splice)> {
    Some((Intent::of_entry(node)?, rewriter.replace(node, &format!("[{}]", rewriter.copy(node)?))))
}

fn wrap_in_group(rewriter: &Rewriter, node: &Node) -> Option<(Intent, Splice)> {
    let intent = Intent::of_entry(node)?;
    if node.as_str().is_some() {
        return Some((intent, rewriter.replace(node, &format!(r#"{{"hooks":[{}]}}"#, rewriter.copy(node)?))));
    }
    let (mut group, mut handler) = (Vec::new(), Vec::new());
    for field in node.all_members() {
        let owner = if field.key == "matcher" { &mut group } else { &mut handler };
        owner.push(rewriter.copy_member(field)?);
    }
    group.push(format!(r#""hooks":[{{{}}}]"#, handler.join(",")));
    Some((intent, rewriter.replace(node, &format!("{{{}}}", group.join(",")))))
}

fn join_names(rewriter: &Rewriter, node: &Node) -> Option<(Intent, Splice)> {
    let list = if node.all_members().len() == 1 { node.get("tools")? } else { node };
    let names: Vec<&str> = list.strings().collect();
    if !node.is_null() && (names.is_empty() || names.len() != list.items().len()) {
        return None;
    }
    // `null` could stand for everything or for nothing, and one pattern in a list turns all names into patterns.
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let intent = Intent::certain_if(!node.is_null() && names.iter().all(is_name));
    Some((intent, rewriter.replace(node, &quote(&names.join("|")))))
}
