use crate::claude::condition::Rule as Condition;
use crate::claude::{Event, Matcher, tool};
use crate::lint::rules::file::Intent;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::text::{Splice, same_but_for_case};

pub static RULE: Rule = Rule {
    name: "if-never-matches",
    severity: Severity::Error,
    summary: "A handler's `if` can never hold",
    explanation: "`if` is exactly one permission rule, `Tool` or `Tool(pattern)`, about a tool that the matcher lets \
        through. On an event that is not about a tool it never holds. Patterns work on shell commands, file \
        paths, Glob and Grep; on other tools they never match.",
    evidence: "the `if/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "if": "git push *"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "if": "Bash(git push *)"}]}
]}}"#,
    )],
    check,
};

enum Problem {
    Certain(String, String),
    Likely(String, String),
    Miscased(&'static str),
    UnknownTool,
}

fn check(context: &Context, findings: &mut Findings) {
    for (hook, event) in context.hooks_with_event() {
        let Some((node, text)) = hook.handler.get("if").zip(hook.handler.condition()) else { continue };
        let condition = Condition::parse(text);
        let place = Place::new(&hook.file, &node.span);
        let never = |reason: &str| format!("this hook never runs: {reason}");
        let problem = in_form(text, &condition, event)
            .or_else(|| in_tool(condition.tool, context.matcher(hook), event))
            .or_else(|| in_pattern(&condition));
        match problem {
            Some(Problem::Certain(reason, help)) => findings.about(hook, place, never(&reason)).help(help),
            Some(Problem::Likely(reason, help)) => {
                findings.about(hook, place, reason).severity(Severity::Warning).help(help)
            }
            Some(Problem::Miscased(right)) => {
                let message = never(&format!("`if` is case-sensitive, and the tool is `{right}`"));
                let splices = hook.file.document.edit_string(node, &[Splice::new(0..condition.tool.len(), right)]);
                let intent = Intent::of_spelling(condition.tool, right);
                intent.offer(findings.about(hook, place, message), format!("write `{right}`"), splices)
            }
            Some(Problem::UnknownTool) => findings
                .about(
                    hook,
                    place,
                    format!(
                        "`{}` is no tool that hookctl knows: unless it is newer, this hook never runs",
                        condition.tool
                    ),
                )
                .severity(Severity::Info),
            None => continue,
        };
    }
}

fn certain(reason: impl Into<String>, help: impl Into<String>) -> Option<Problem> {
    Some(Problem::Certain(reason.into(), help.into()))
}

fn in_form(text: &str, condition: &Condition, event: &Event) -> Option<Problem> {
    let is_name =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let joins_rules =
        text.split(['|', ',', '&', ' ']).filter(|part| tool::is_known(part.split('(').next().unwrap_or(part))).count()
            > 1;
    let closes_early = condition
        .pattern
        .as_ref()
        .is_none_or(|pattern| pattern.split('(').next().is_some_and(|start| start.contains(')')));
    if !event.has_tool() {
        certain(
            format!("`if` needs a tool call, and {} has none", event.name),
            "remove it, and test the event's input in the hook",
        )
    } else if joins_rules && closes_early {
        certain("`if` takes one rule, and these are read as one that fits nothing", "write one handler for each rule")
    } else if !is_name(condition.tool) {
        certain(
            "`if` must be `Tool` or `Tool(pattern)`, with nothing around it",
            "write, for example, `Bash(git push *)` or `Edit(*.ts)`",
        )
    } else {
        None
    }
}

fn in_tool(name: &str, matcher: &Matcher, event: &Event) -> Option<Problem> {
    let is_mcp = name.starts_with("mcp__");
    if is_mcp && name.split("__").filter(|part| !part.is_empty()).count() < 3 {
        return certain(
            "`if` needs a tool's whole name",
            format!(r#"write "matcher": "{}__.*" instead"#, name.trim_end_matches('_')),
        );
    }
    if !is_mcp && !tool::is_known(name) && !tool::RETIRED.contains(&name) {
        return match (same_but_for_case(name, tool::NAMES.iter().copied()), tool::resembling(name)) {
            (Some(right), _) => Some(Problem::Miscased(right)),
            (None, Some(similar)) => certain(format!("there is no tool `{name}`"), format!("write `{similar}(...)`")),
            (None, None) if name.starts_with(char::is_uppercase) => Some(Problem::UnknownTool),
            (None, None) => {
                certain(format!("there is no tool `{name}`"), format!("for a shell command, write `Bash({name} *)`"))
            }
        };
    }
    // A matcher that matches nothing at all has its own finding.
    let lets_others_through =
        is_mcp || matcher.known_matches(event).next().is_some() || matches!(matcher, Matcher::Pattern(_));
    let is_shut_out = matcher.matches(event, tool::current_name(name)) == Some(false);
    (is_shut_out && lets_others_through).then(|| {
        certain(format!("its `if` is about {name}, which the matcher does not let through"), "change one of the two")
    })?
}

fn in_pattern(condition: &Condition) -> Option<Problem> {
    let (name, pattern) = (condition.tool, condition.pattern.as_deref()?);
    let likely = |reason: &str, help: &str| Some(Problem::Likely(reason.into(), help.into()));
    match tool::subject_field(name) {
        None if tool::RETIRED.contains(&name) => None,
        None => certain(
            format!("no pattern ever matches a call of {name}"),
            format!("write just `{name}`, and test the input in the hook"),
        ),
        Some("command") if (pattern.contains('|') || pattern.contains("&&")) && !pattern.contains(['"', '\'']) => {
            likely(
                "this pattern is tried on each simple command, and none holds `|` or `&&`",
                "write one handler for each command",
            )
        }
        Some("command") if pattern.starts_with('^') || pattern.contains(r"\s") => likely(
            "this pattern is not a regular expression: only `*` is special",
            "write, for example, `Bash(git push *)`",
        ),
        Some("command" | "pattern") => None,
        Some(_) if pattern.contains('{') && pattern.contains(',') || pattern.contains('|') => {
            certain("file patterns have no `{a,b}` or `|`", "write one handler for each pattern")
        }
        Some(_) if pattern.starts_with('!') => certain("file patterns cannot be negated", "test the path in the hook"),
        Some(_) => None,
    }
}
