use super::{Rewriter, report_fault};
use crate::claude::Handler;
use crate::claude::handler::{Flaw, Kind};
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
        if let Some((title, splice)) = repair(file, flaw, path[at], path[at.saturating_sub(1)]) {
            finding.help(&title).safe_fix(title, splice.into_iter().collect());
        }
    }
}

fn repair(file: &HookFile, flaw: &Flaw, node: &Node, parent: &Node) -> Option<(String, Option<Splice>)> {
    let rewriter = Rewriter::of(file);
    let kind_of = |handler: &Node| Handler::new(handler.clone()).kind().map(Kind::name);
    let write = |json: String| Some((format!("write {json}"), Some(Splice::new(node.span.clone(), json))));
    match flaw {
        Flaw::NotAnObject => {
            let handler = |rewriter: Rewriter| {
                Some(rewriter.replace(node, &format!(r#"{{"type":"command","command":{}}}"#, rewriter.copy(node)?)))
            };
            node.as_str().map(|_| (r#"write {"type": "command", "command": ...}"#.into(), rewriter.and_then(handler)))
        }
        Flaw::NoType => {
            let kind = quote(kind_of(node)?);
            Some((format!(r#"add "type": {kind}"#), rewriter.map(|rewriter| rewriter.add_member(node, "type", &kind))))
        }
        Flaw::UnknownType => write(quote(closest(node.as_str()?, Kind::NAMES).or(kind_of(parent))?)),
        Flaw::Missing(field) => {
            let is_stand_in = |key: &str| {
                closest(key, [field.name]).is_some()
                    || field.name == "command" && matches!(key, "cmd" | "run" | "script")
            };
            let key = node.members().find(|member| is_stand_in(&member.key))?;
            Some((
                format!("rename `{}` to `{}`", key.key, field.name),
                Some(Splice::new(key.key_span.clone(), quote(field.name))),
            ))
        }
        Flaw::Invalid(field) => write(meant_value(&field.wanted, node.as_str()?)?),
    }
}

/// The JSON that a string was meant to be.
fn meant_value(wanted: &Type, text: &str) -> Option<String> {
    match wanted {
        Type::Seconds => {
            let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)];
            let seconds = units
                .iter()
                .find_map(|(unit, scale)| Some(text.trim().strip_suffix(unit)?.parse::<f64>().ok()? * scale))?;
            (seconds > 0.0 && seconds.is_finite()).then(|| seconds.to_string())
        }
        Type::Boolean => text.to_lowercase().parse::<bool>().ok().map(|value| value.to_string()),
        Type::OneOf(values) => closest(text, values.iter().copied()).map(quote),
        _ => None,
    }
}
