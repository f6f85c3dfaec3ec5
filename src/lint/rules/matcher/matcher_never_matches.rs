use super::{Subject, pattern, subjects};
use crate::claude::event::Values;
use crate::claude::{Matcher, Version, tool};
use crate::lint::rules::file::Intent;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::{Span, Splice, closest, join_words};

pub static RULE: Rule = Rule {
    name: "matcher-never-matches",
    severity: Severity::Error,
    summary: "A matcher, or a part of it, can never match",
    explanation: "A matcher is either exact names separated by `|`, or a JavaScript regular expression, and it is \
        tried on one value: on tool events, the tool's name. So a glob, an expression, names separated by \
        spaces, another agent's tool name and an MCP server without `__.*` all match nothing. A name that \
        resembles no known one could be newer than hookctl, and is only noted.",
    evidence: "the `matcher/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [
  {"matcher": "Edit Write", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [
  {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

/// What is wrong with a part of a matcher.
struct Verdict {
    severity: Severity,
    reason: String,
    help: Option<String>,
    /// What the part plainly stands for.
    meant: Option<String>,
}

fn verdict(severity: Severity, reason: impl Into<String>) -> Verdict {
    Verdict { severity, reason: reason.into(), help: None, meant: None }
}

fn check(context: &Context, findings: &mut Findings) {
    for subject in subjects(context) {
        let Subject { hook, node, text, .. } = subject;
        for (span, verdict) in dead_parts(&subject) {
            let part = &text[span.clone()];
            let message = match verdict.severity {
                Severity::Info => format!("`{part}` may never match: {}", verdict.reason),
                _ => format!("`{part}` never matches: {}", verdict.reason),
            };
            let finding = findings.about(hook, Place::in_string(&hook.file, node, span.clone()), message);
            finding.severity(verdict.severity).help = verdict.help;
            if let Some(meant) = verdict.meant {
                finding.unsafe_fix(
                    format!("write `{meant}`"),
                    hook.file.document.edit_string(node, &[Splice::new(span, meant)]),
                );
            }
        }
    }
}

fn dead_parts(subject: &Subject) -> Vec<(Span, Verdict)> {
    let whole = 0..subject.text.len();
    let explained: Vec<Span> =
        subject.miscased().into_iter().chain(subject.permission_rules()).map(|(span, _)| span).collect();
    let parts = subject
        .parts()
        .into_iter()
        .filter(|part| !explained.iter().any(|span| span.start < part.end && part.start < span.end));
    match subject.matcher {
        Matcher::Everything => Vec::new(),
        Matcher::TooComplex => vec![(
            whole,
            verdict(Severity::Info, "it is past hookctl's limits on regular expressions, and was not checked"),
        )],
        Matcher::Invalid(_) if !subject.permission_rules().is_empty() => Vec::new(),
        Matcher::Invalid(error) => vec![(whole, invalid(subject, error))],
        Matcher::Names(names) if names.is_empty() => vec![(whole, verdict(Severity::Error, "it names nothing"))],
        Matcher::Names(_) => {
            parts.filter_map(|span| Some((span.clone(), dead_name(subject, &subject.text[span])?))).collect()
        }
        Matcher::Pattern(_) => {
            parts.filter_map(|span| Some((span.clone(), dead_pattern(subject, &subject.text[span])?))).collect()
        }
    }
}

fn what_is_matched(subject: &Subject) -> String {
    match subject.values {
        Values::Tools => {
            "a matcher sees only the tool's name; put conditions on the command or file in the handler's `if`".into()
        }
        Values::Only(values) | Values::Usually(values) => {
            format!("{} has {}", subject.event.name, join_words(*values, "and"))
        }
        Values::FileNames => "list the file names, as in `.env|.envrc`".into(),
        Values::Any => "write exact names, or `.*` for any text".into(),
    }
}

fn invalid(subject: &Subject, error: &str) -> Verdict {
    let help = match subject.text.starts_with("(?i)") {
        true => "JavaScript has no `(?i)`; write the name in its real case, or `(?i:...)`".into(),
        false => what_is_matched(subject),
    };
    Verdict {
        help: Some(help),
        ..verdict(Severity::Error, format!("it is not a valid regular expression ({})", error.to_lowercase()))
    }
}

fn dead_name(subject: &Subject, name: &str) -> Option<Verdict> {
    let known = subject.event.matcher_values();
    if known.is_empty() || known.contains(&tool::current_name(name)) {
        return None;
    }
    let is_alone = subject.matcher.known_matches(subject.event).next().is_none();
    let certain = if is_alone { Severity::Error } else { Severity::Warning };
    if name.contains(' ') && name.split_whitespace().all(|word| known.contains(&word) || tool::RETIRED.contains(&word))
    {
        let meant = name.split_whitespace().collect::<Vec<_>>().join("|");
        return Some(Verdict { meant: Some(meant), ..verdict(Severity::Error, "a space does not separate names") });
    }
    let is_tools = *subject.values == Values::Tools;
    if is_tools && (name == "mcp" || name.starts_with("mcp_")) {
        let parts = name.split("__").filter(|part| !part.is_empty()).count();
        let meant = name.starts_with("mcp__").then(|| format!("{}__.*", name.trim_end_matches('_')));
        return (parts < 3).then(|| Verdict {
            meant,
            ..verdict(Severity::Error, "it is compared with the whole name, which is `mcp__SERVER__TOOL`")
        });
    }
    if is_tools && tool::RETIRED.contains(&name) {
        return is_alone.then(|| verdict(Severity::Info, "Claude Code no longer has this tool"));
    }
    let is_part_of = |value: &&str| name.len() > 3 && (value.starts_with(name) || name.starts_with(*value));
    let similar = if is_tools {
        tool::resembling(name)
    } else {
        closest(name, known.iter().copied()).or(known.iter().copied().find(is_part_of))
    };
    match similar {
        // Hooks that serve several agents list each one's name for the same thing.
        Some(similar) if subject.fires_on(similar) => None,
        Some(similar) => Some(Verdict {
            meant: (Intent::of_spelling(name, similar) != Intent::Parked).then(|| similar.into()),
            ..verdict(certain, format!("Claude Code calls it `{similar}`"))
        }),
        None => {
            let could_be_new = match subject.values {
                Values::Tools => {
                    name.starts_with(char::is_uppercase) && !name.contains([' ', '-']) && !matches!(name, "All" | "Any")
                }
                Values::Usually(_) => name.contains('_'),
                _ => false,
            };
            let severity = if could_be_new || !is_alone { Severity::Info } else { Severity::Warning };
            let reason =
                format!("Claude Code {} has no such {}", Version::MEASURED, if is_tools { "tool" } else { "value" });
            Some(Verdict { help: Some(what_is_matched(subject)), ..verdict(severity, reason) })
        }
    }
}

fn dead_pattern(subject: &Subject, part: &str) -> Option<Verdict> {
    let is_alone = || subject.matcher.known_matches(subject.event).next().is_none();
    let (severity, reason) = match subject.values {
        Values::Any | Values::FileNames => return None,
        _ if !pattern::can_match_a_name(part) => (Severity::Error, "it asks for a character that no name has"),
        Values::Tools if pattern::is_anchored_server(part) => {
            (Severity::Error, "a tool's name goes on after its server's")
        }
        Values::Tools if part.contains("mcp") || !is_alone() => return None,
        Values::Tools => match tool::resembling(part.trim_matches(['^', '$', '(', ')', '.', '*'])) {
            Some(_) if !part.starts_with(".*") => (Severity::Warning, "it fits none of Claude Code's tools"),
            _ => (Severity::Info, "it fits none of Claude Code's own tools"),
        },
        Values::Only(_) if is_alone() => (Severity::Warning, "it fits none of the event's values"),
        Values::Usually(_) if is_alone() => (Severity::Info, "it fits none of the event's known values"),
        _ => return None,
    };
    Some(Verdict { help: Some(what_is_matched(subject)), ..verdict(severity, reason) })
}
