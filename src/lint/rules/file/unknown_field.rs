use super::Intent;
use super::intent::{
    FOREIGN_CONDITIONS, FOREIGN_MATCHERS, is_handler_field, is_off_switch, is_remark, is_switch, plain,
};
use crate::claude::handler::FIELDS;
use crate::json::{Member, Node, quote};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Hook;
use crate::text::{Splice, closest};

pub static RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Warning,
    summary: "Claude Code ignores this field and runs the hook anyway",
    explanation: "`\"enabled\": false` disables nothing, `if` and `timeout` do nothing on a group, and `matcher` does \
        nothing on a handler. Fields that only describe, such as `description`, are left alone.",
    evidence: "`shape/unknown-field-on-PreToolUse`, `shape/if-on-group-on-PreToolUse`, \
        `shape/matcher-on-handler-on-PostToolUse`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "enabled": false}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "if": "Disabled"}]}
]}}"#,
    )],
    check,
};

/// Fields of other tools' hook formats, in lower case, with what does their job here.
const FOREIGN: &[(&[&str], &str)] = &[
    (FOREIGN_MATCHERS, "the group's `matcher`"),
    (FOREIGN_CONDITIONS, "the handler's `if`"),
    (&["timeoutms", "timeoutsec", "timeoutseconds"], "`timeout`, in seconds"),
    (&["background", "runinbackground"], "`async`"),
    (&["arguments", "argv"], "`args`"),
    (&["env", "environment", "cwd", "workingdirectory"], "the command itself"),
];

fn check(context: &Context, findings: &mut Findings) {
    for hook in context.hooks().filter(|hook| hook.group != hook.span()) {
        let group = hook.file.document.path_to(hook.group.start).into_iter().find(|node| node.span == hook.group);
        for field in hook.handler.node.members().filter(|field| !is_handler_field(&field.key)) {
            let names = FIELDS.iter().map(|field| field.name);
            report(hook, field, &hook.handler.node, closest(&field.key, names), findings);
        }
        let Some(group) = group else { continue };
        for field in group.members().filter(|field| !matches!(field.key.as_str(), "matcher" | "hooks")) {
            if !is_handler_field(&field.key) || field.key == "tool" {
                report(hook, field, group, closest(&field.key, ["matcher"]), findings);
            } else if field.key != "type" && hook.handler.get(&field.key).is_none() {
                let message = format!("`{}` does nothing on a group: its hooks run without it", field.key);
                findings
                    .about(hook, Place::new(&hook.file, &field.key_span), message)
                    .help("move it into each handler");
            }
        }
    }
}

fn report(hook: &Hook, field: &Member, owner: &Node, meant: Option<&str>, findings: &mut Findings) {
    let key = field.key.as_str();
    let place = Place::new(&hook.file, &field.key_span);
    if is_switch(key) {
        // `_disabled` reads as a remark.
        if is_off_switch(field) && key.starts_with(char::is_alphabetic) {
            findings
                .about(hook, place, format!("`{key}` disables nothing: the hook still runs"))
                .help(format!("run `hookctl disable {}`", hook.id));
        }
        return;
    }
    if !key.starts_with(char::is_alphabetic) || key.starts_with("x-") || is_remark(key) {
        return;
    }
    if key == "matcher" {
        if field.node.as_str() != Some(hook.matcher_text()) {
            findings
                .about(hook, place, "`matcher` does nothing on a handler: the group's decides")
                .help("move it to the group");
        }
        return;
    }
    let finding = findings.about(hook, place, format!("Claude Code ignores `{key}` and runs the hook without it"));
    if let Some(meant) = meant.filter(|meant| owner.get(meant).is_none()) {
        if Intent::of_spelling(key, meant) != Intent::Parked {
            finding.unsafe_fix(format!("write `{meant}`"), vec![Splice::new(field.key_span.clone(), quote(meant))]);
        }
    } else if let Some((_, instead)) = FOREIGN.iter().find(|(names, _)| names.contains(&plain(key).as_str())) {
        finding.help(format!("use {instead}"));
    } else {
        finding.severity(Severity::Info);
    }
}
