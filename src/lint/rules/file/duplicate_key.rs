use rustc_hash::FxHashMap;

use super::{Intent, Rewriter};
use crate::edit::layout;
use crate::json::{Member, Node};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::HookFile;
use crate::text::count;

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
    let is_same = first.node.to_value() == later.node.to_value() && lost == holds_hooks(later);
    let (severity, effect) = match lost {
        _ if is_same => (Severity::Info, "which has the same value".into()),
        0 => (Severity::Warning, "whose value is lost".into()),
        _ => (Severity::Error, format!("so Claude Code loses {}", count(lost, "hook"))),
    };
    let finding =
        findings.add(Place::new(file, &later.key_span), format!("this `{key}` replaces the one before it, {effect}"));
    finding.severity(severity).related(Place::new(file, &first.key_span), "replaced").help(format!("keep one `{key}`"));
    // Two matchers in one object are two groups that lack their braces. Either fix would mix them up.
    let Some(rewriter) = Rewriter::of(file).filter(|_| !has_two_matchers) else { return };
    let drop_first = vec![layout::remove(object, first.key_span.start)];
    if is_same {
        finding.safe_fix("remove one", drop_first);
    } else if let Some(splices) = rewriter.merge(object, later, &first.node).filter(|_| key != "args") {
        // Keys that meet in a merged object are merged in the next round. The fields of two groups must not meet.
        let is_root = file.document.root.as_ref().is_some_and(|root| root.span == object.span);
        let lists_hooks = if first.node.is_array() { lost + holds_hooks(later) > 0 } else { is_root && key == "hooks" };
        // An empty second key is a way to switch the first off.
        let empties = lost > 0 && holds_hooks(later) == 0;
        Intent::certain_if(lists_hooks && !empties).offer(finding, "merge the two", splices);
    } else {
        finding.unsafe_fix("remove the first", drop_first);
    }
}
