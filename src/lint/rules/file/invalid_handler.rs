use super::intent::{is_handler_field, is_remark, is_switch, plain, says_no};
use super::{Intent, Rewriter, report_fault};
use crate::claude::Handler;
use crate::claude::handler::{Flaw, HandlerKind};
use crate::claude::schema::Type;
use crate::json::{Node, quote};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::settings::{FaultKind, HookFile};
use crate::text::{Splice, closest};

pub static RULE: Rule = Rule {
    name: "invalid-handler",
    severity: Severity::Error,
    summary: "A handler lacks a field or has one of the wrong type",
    explanation: "Every handler needs a `type` and that type's required fields, and `timeout` is a number of seconds \
        above 0. Under PreToolUse and PermissionRequest one bad handler makes Claude Code skip the whole \
        file. Under the other events it drops that handler without a word.",
    evidence: "the `shape/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"command": "make check", "timeout": "30"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "timeout": 30}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        let FaultKind::Handler(flaw) = &fault.kind else { continue };
        let finding = report_fault(findings, file, fault);
        let path = file.document.path_to(fault.span.start);
        let Some(at) = path.iter().position(|node| node.span == fault.span) else { continue };
        let node = path[at];
        let is_about_field = matches!(flaw, Flaw::UnknownType | Flaw::Invalid(_));
        let handler = if is_about_field { path[at.saturating_sub(1)] } else { node };
        if let Some(Repair { intent, title, splice }) = repair(file, flaw, node, handler) {
            let intent = intent.min(Intent::certain_if(!has_ignored_field(handler, splice.as_ref())));
            intent.offer(finding.help(&title), title, splice.into_iter().collect());
        }
    }
}

struct Repair {
    intent: Intent,
    title: String,
    /// `None` where the file's structure cannot be rewritten.
    splice: Option<Splice>,
}

/// `node` is what the flaw is about: the handler, or the value of one of its fields.
fn repair(file: &HookFile, flaw: &Flaw, node: &Node, handler: &Node) -> Option<Repair> {
    let rewriter = Rewriter::of(file);
    let write = |(intent, json): (Intent, String)| Repair {
        intent,
        title: format!("write {json}"),
        splice: Some(Splice::new(node.span.clone(), json)),
    };
    match flaw {
        Flaw::NotAnObject => {
            let wrap = |rewriter: Rewriter| {
                Some(rewriter.replace(node, &format!(r#"{{"type":"command","command":{}}}"#, rewriter.copy(node)?)))
            };
            let title = r#"write {"type": "command", "command": ...}"#.into();
            Some(Repair { intent: Intent::of_entry(node)?, title, splice: rewriter.and_then(wrap) })
        }
        Flaw::NoType => {
            let kind = Handler::new(handler.clone()).kind()?;
            let json = quote(kind.name());
            Some(Repair {
                intent: Intent::certain_if(is_only_kind(kind, handler)),
                title: format!(r#"add "type": {json}"#),
                splice: rewriter.map(|rewriter| rewriter.add_member(node, "type", &json)),
            })
        }
        Flaw::UnknownType => meant_kind(node, handler).map(|(intent, name)| write((intent, quote(name)))),
        Flaw::Missing(field) => node.members().find_map(|member| {
            let intent = match closest(&member.key, [field.name]) {
                Some(_) => Intent::of_spelling(&member.key, field.name),
                None if field.name == "command" && matches!(member.key.as_str(), "cmd" | "run") => Intent::Certain,
                // It could be a path or the code itself.
                None if field.name == "command" && member.key == "script" => Intent::Likely,
                None => return None,
            };
            let splice = Some(Splice::new(member.key_span.clone(), quote(field.name)));
            Some(Repair { intent, title: format!("rename `{}` to `{}`", member.key, field.name), splice })
        }),
        Flaw::Invalid(field) => meant_value(&field.wanted, node.as_str()?).map(write),
    }
}

/// Whether the handler, once it runs, would do so without a field such as `tools` that was meant to limit it.
fn has_ignored_field(handler: &Node, repair: Option<&Splice>) -> bool {
    let mut untouched = handler.members().filter(|field| repair.is_none_or(|splice| splice.span != field.key_span));
    untouched.any(|field| !is_handler_field(&field.key) && !is_remark(&field.key) && !is_switch(&field.key))
}

/// Whether the handler's fields fit no other kind. A prompt may be for a model or for an agent.
fn is_only_kind(kind: HandlerKind, handler: &Node) -> bool {
    !matches!(kind, HandlerKind::Prompt | HandlerKind::Agent)
        && handler.members().all(|field| !kind.ignores(&field.key))
}

fn meant_kind(written: &Node, handler: &Node) -> Option<(Intent, &'static str)> {
    const FOR_COMMAND: &[&str] = &["shell", "bash", "sh", "script", "cmd", "exec", "run"];
    let text = written.as_str()?;
    if let Some(name) = closest(text, HandlerKind::NAMES) {
        return Some((Intent::of_spelling(text, name), name));
    }
    if FOR_COMMAND.contains(&text) && is_only_kind(HandlerKind::Command, handler) {
        return Some((Intent::Certain, HandlerKind::Command.name()));
    }
    let kind = Handler::new(handler.clone()).kind()?;
    let intent = if says_no(written) || plain(text).contains(kind.name()) { Intent::Parked } else { Intent::Likely };
    Some((intent, kind.name()))
}

/// The JSON that a string was meant to be.
fn meant_value(wanted: &Type, text: &str) -> Option<(Intent, String)> {
    match wanted {
        Type::Seconds => {
            let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)];
            let seconds = units
                .iter()
                .find_map(|(unit, scale)| Some(text.trim().strip_suffix(unit)?.parse::<f64>().ok()? * scale))?;
            (seconds > 0.0 && seconds.is_finite()).then(|| (Intent::Certain, seconds.to_string()))
        }
        Type::Boolean => text.to_lowercase().parse::<bool>().ok().map(|value| (Intent::Certain, value.to_string())),
        Type::OneOf(values) => {
            closest(text, values.iter().copied()).map(|value| (Intent::of_spelling(text, value), quote(value)))
        }
        _ => None,
    }
}
