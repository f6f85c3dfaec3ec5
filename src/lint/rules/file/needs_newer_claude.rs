use crate::claude::condition::Rule as Condition;
use crate::claude::{Event, Matcher, Version, tool};
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::{Hook, Source};
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "needs-newer-claude",
    severity: Severity::Warning,
    summary: "The team's oldest Claude Code lacks this feature",
    explanation: "An older Claude Code ignores a field that it does not know, so a guard with `args` or `onFailure` \
        quietly does something else there. This rule runs once `min-claude-version` is set in \
        `.claude/hookctl.toml` or on the command line.",
    evidence: "Claude Code's changelog and the types of its SDK. A feature dated from the types may have worked a \
        little earlier.",
    bad: &[
        (".claude/hookctl.toml", r#"min-claude-version = "2.1.100""#),
        (
            ".claude/settings.json",
            r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "onFailure": "block"}]}
]}}"#,
        ),
    ],
    good: &[(".claude/hookctl.toml", r#"min-claude-version = "2.1.100""#), CHECK_SETTINGS],
    check,
};

/// Matcher values that came later than their event.
const VALUES: &[(&str, Version)] = &[
    ("agent_needs_input", Version(2, 1, 198)),
    ("agent_completed", Version(2, 1, 198)),
    ("fork", Version(2, 1, 214)),
    ("Agent", Version(2, 1, 63)),
    ("PowerShell", Version(2, 1, 84)),
];

type Feature = (String, Version, Span);

fn check(context: &Context, findings: &mut Findings) {
    let Some(oldest) = context.oldest_version else { return };
    for (hook, event) in context.config.hooks.iter().filter_map(|hook| Some((hook, hook.event?))) {
        let features = of_handler(hook, event)
            .into_iter()
            .chain(of_matcher(hook, event))
            .chain(of_condition(hook))
            .chain(of_source(hook));
        for (feature, since, span) in features.filter(|(_, since, _)| *since > oldest) {
            findings.about(
                hook,
                Place::new(&hook.file, &span),
                format!("{feature} needs Claude Code {since}, so it does not work on {oldest}"),
            );
        }
    }
}

fn of_handler(hook: &Hook, event: &Event) -> Vec<Feature> {
    let event_key = hook.file.document.get("hooks").and_then(|hooks| hooks.member(&hook.event_name));
    let mut features = vec![(
        format!("the event {}", event.name),
        event.since,
        event_key.map_or(hook.span(), |key| key.key_span.clone()),
    )];
    let Some(kind) = hook.handler.kind() else { return features };
    for member in hook.handler.node.members() {
        let feature = match member.key.as_str() {
            "type" if event.handler_since(kind) > kind.since().max(event.since) => {
                Some((format!("{} on this event", kind.name()), event.handler_since(kind)))
            }
            "type" => Some((format!("the type {}", kind.name()), kind.since())),
            "command" if member.node.as_str().is_some_and(|command| command.contains("CLAUDE_PROJECT_DIR")) => {
                Some(("CLAUDE_PROJECT_DIR".into(), Version(1, 0, 58)))
            }
            key => kind.field(key).map(|field| (format!("`{key}`"), field.since)),
        };
        features.extend(feature.map(|(name, since)| (name, since, member.key_span.clone())));
    }
    features
}

fn of_matcher(hook: &Hook, event: &Event) -> Option<Feature> {
    let Matcher::Names(names) = Matcher::new(hook.matcher_text(), event) else { return None };
    let since = |name: &String| VALUES.iter().find(|row| row.0 == name).map(|row| row.1);
    let (feature, since) = if hook.matcher_text().contains([',', ' ']) {
        ("a comma or space in a matcher".into(), Version(2, 1, 191))
    } else if let Some(first) = names.iter().map(since).min().flatten() {
        // One value that is old enough keeps the hook working.
        (format!("the matcher `{}`", hook.matcher_text()), first)
    } else {
        (format!("a matcher on {}", event.name), event.matcher_since?)
    };
    Some((feature, since, hook.matcher.as_ref()?.span.clone()))
}

fn of_condition(hook: &Hook) -> Option<Feature> {
    let condition = Condition::parse(hook.handler.condition()?);
    let (feature, since) = match (condition.pattern.and(tool::subject_field(condition.tool))?, condition.tool) {
        (_, "PowerShell") => ("a PowerShell pattern in `if`", Version(2, 1, 147)),
        ("command", _) => ("matching `if` against each command of a list", Version(2, 1, 89)),
        _ => ("a file pattern in `if`", Version(2, 1, 176)),
    };
    Some((feature.into(), since, hook.handler.get("if")?.span.clone()))
}

fn of_source(hook: &Hook) -> Option<Feature> {
    let (feature, since) = match hook.file.source {
        Source::Plugin => ("a hook in a plugin", Version(2, 0, 12)),
        Source::Skill | Source::Agent => ("a hook in frontmatter", Version(2, 1, 0)),
        _ => return None,
    };
    Some((feature.into(), since, hook.file.document.root.as_ref()?.member("hooks")?.key_span.clone()))
}
