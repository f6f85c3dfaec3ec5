use crate::claude::Version;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::PERMISSION_DECISION;

pub static RULE: Rule = Rule {
    name: "output-too-new",
    severity: Severity::Warning,
    summary: "A hook prints a field that the team's oldest Claude Code ignores",
    explanation: "An older Claude Code does not know the field, so for those who run it the hook has no such effect. \
        The oldest version comes from `min-claude-version` in .claude/hookctl.toml.",
    evidence: "Claude Code's changelog.",
    bad: &[
        hook!("Notification", "", r#""command": "jq -n '{terminalSequence: \"\\u0007\"}'""#),
        (".claude/hookctl.toml", "min-claude-version = \"2.1.100\"\n"),
    ],
    good: &[
        hook!("Notification", "", r#""command": "jq -n '{terminalSequence: \"\\u0007\"}'""#),
        (".claude/hookctl.toml", "min-claude-version = \"2.1.141\"\n"),
    ],
    check,
};

struct Feature {
    path: &'static [&'static str],
    /// Set if only this value is new.
    value: Option<&'static str>,
    /// Empty for any.
    events: &'static [&'static str],
    since: Version,
}

const fn field(path: &'static [&'static str], events: &'static [&'static str], since: Version) -> Feature {
    Feature { path, value: None, events, since }
}

const CONTEXT: &[&str] = &["hookSpecificOutput", "additionalContext"];

const FEATURES: &[Feature] = &[
    field(PERMISSION_DECISION, &[], Version(1, 0, 59)),
    field(CONTEXT, &["UserPromptSubmit"], Version(1, 0, 59)),
    field(&["systemMessage"], &[], Version(1, 0, 64)),
    field(&["hookSpecificOutput", "updatedInput"], &[], Version(2, 0, 10)),
    field(CONTEXT, &["PreToolUse"], Version(2, 1, 9)),
    Feature { value: Some("defer"), ..field(PERMISSION_DECISION, &[], Version(2, 1, 89)) },
    field(&["hookSpecificOutput", "updatedToolOutput"], &[], Version(2, 1, 121)),
    field(&["terminalSequence"], &[], Version(2, 1, 141)),
    field(CONTEXT, &["Stop", "SubagentStop"], Version(2, 1, 163)),
];

fn check(context: &Context, findings: &mut Findings) {
    let Some(oldest) = context.oldest_version else { return };
    for (run, event) in context.script_runs_with_event() {
        for feature in
            FEATURES.iter().filter(|it| it.since > oldest && (it.events.is_empty() || it.events.contains(&event.name)))
        {
            let values =
                run.facts.writes.iter().filter_map(|write| write.output()).flat_map(|json| json.find(feature.path));
            let Some(value) = values.into_iter().find(|it| feature.value.is_none() || it.as_str() == feature.value)
            else {
                continue;
            };
            let name = feature.value.unwrap_or(feature.path[feature.path.len() - 1]);
            let message =
                format!("Claude Code {oldest} ignores this: `{name}` on {} came in {}", event.name, feature.since);
            run.report(findings, value.place, message).help(format!("require {}, or do without it", feature.since));
        }
    }
}
