use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::edit::{layout, member};
use crate::json::{Member, Node};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::HookFile;
use crate::text::{Splice, count};

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Error,
    summary: "A second key replaces the first, with the hooks under it",
    explanation: "Of two equal keys in one object the last wins, without a word. This is what pasting a snippet beside \
        an existing `hooks` or event does. `hookctl add --from` merges a snippet instead.",
    evidence: "`syntax/duplicate-hooks-key` and `syntax/duplicate-event-key`.",
    bad: &[(
        ".claude/settings.json",
        r#"{
  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make check"}]}]},
  "hooks": {"Setup": [{"hooks": [{"type": "command", "command": "make deps"}]}]}
}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {
  "Stop": [{"hooks": [{"type": "command", "command": "make check"}]}],
  "Setup": [{"hooks": [{"type": "command", "command": "make deps"}]}]
}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for file in context.files() {
        file.document.root.iter().for_each(|root| visit(file, root, findings));
    }
}

fn visit(file: &HookFile, node: &Node, findings: &mut Findings) {
    let mut earlier: FxHashMap<&str, &Member> = FxHashMap::default();
    let has_two_matchers = node.all_members().iter().any(|other| other.is_replaced && other.key == "matcher");
    for later in node.all_members() {
        if let Some(first) = earlier.remove(later.key.as_str()) {
            report(file, node, [first, later], has_two_matchers, findings);
        }
        if later.is_replaced {
            earlier.insert(&later.key, later);
        }
        visit(file, &later.node, findings);
    }
    node.items().iter().for_each(|item| visit(file, item, findings));
}

fn report(
    file: &HookFile,
    object: &Node,
    [first, later]: [&Member; 2],
    has_two_matchers: bool,
    findings: &mut Findings,
) {
    let before = |offset| file.entries.partition_point(|entry| entry.span().start < offset);
    let holds_hooks = |held: &Member| before(held.node.span.end).saturating_sub(before(held.node.span.start));
    let (key, lost) = (&first.key, holds_hooks(first));
    let is_same = first.node.to_value() == later.node.to_value();
    let (severity, effect) = match lost {
        _ if is_same => (Severity::Info, "which has the same value".into()),
        0 => (Severity::Warning, "whose value is lost".into()),
        _ => (Severity::Error, format!("so Claude Code loses {}", count(lost, "hook"))),
    };
    let finding =
        findings.add(Place::new(file, &later.key_span), format!("this `{key}` replaces the one before it, {effect}"));
    finding.severity(severity).related(Place::new(file, &first.key_span), "replaced").help(format!("keep one `{key}`"));
    let Some(rewriter) = Rewriter::of(file) else { return };
    let drop_first = layout::remove(object, first.key_span.start);
    match merge(&rewriter, object, first, later).filter(|_| key != "args" && !has_two_matchers) {
        _ if is_same => finding.safe_fix("remove one", vec![drop_first]),
        Some(splices) if key == "hooks" || lost + holds_hooks(later) > 0 => finding.safe_fix("merge the two", splices),
        Some(splices) => finding.unsafe_fix("merge the two", splices),
        None if has_two_matchers => finding,
        None => finding.unsafe_fix("remove the first", vec![drop_first]),
    };
}

/// Moves what the later holds into the first. Keys that then meet are merged in the next round.
fn merge(rewriter: &Rewriter, object: &Node, first: &Member, later: &Member) -> Option<Vec<Splice>> {
    let moved: Vec<String> = if first.node.is_object() && later.node.is_object() {
        later
            .node
            .all_members()
            .iter()
            .map(|inner| Some(member(&inner.key, rewriter.copy(&inner.node)?)))
            .collect::<Option<_>>()?
    } else if first.node.is_array() && later.node.is_array() {
        let present: rustc_hash::FxHashSet<_> = first.node.items().iter().map(Node::to_value).collect();
        let new = later.node.items().iter().filter(|item| !present.contains(&item.to_value()));
        new.map(|item| rewriter.copy(item).map(str::to_owned)).collect::<Option<_>>()?
    } else {
        return None;
    };
    let added = (!moved.is_empty()).then(|| rewriter.append(&first.node, &moved));
    Some(added.into_iter().chain([layout::remove(object, later.key_span.start)]).collect())
}
