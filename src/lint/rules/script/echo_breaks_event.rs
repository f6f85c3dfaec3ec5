use crate::claude::{Event, Matcher};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Nesting, SlipKind};

pub static RULE: Rule = Rule {
    name: "echo-breaks-event",
    severity: Severity::Warning,
    summary: "The event passes through an `echo` that interprets backslashes",
    explanation: "The `echo` of sh and zsh, and `echo -e` in bash, turn each `\\n` in the event into a line break. What \
        comes out is no longer JSON, so the parser fails on any command, prompt or file with a second line or a \
        backslash, and a guard finds nothing to object to. A handler's own command is run by sh too. Write `printf \
        '%s\\n' \"$input\"`.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
input=$(cat)
if echo "$input" | jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
input=$(cat)
if printf '%s\n' "$input" | jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        let mut echoes: Vec<_> = run.facts.slips_of(SlipKind::EchoedJson).map(|slip| slip.place).collect();
        let Some(&first) = echoes.first().filter(|_| has_free_text(event, context.matcher(run.hook))) else { continue };
        echoes.retain(|&echo| run.facts.nesting(echo) == Nesting::None);
        let replacements = echoes.into_iter().filter_map(|echo| {
            let code = run.facts.excerpt(echo);
            let start = ["echo -e ", "echo -n ", "echo "].into_iter().find(|start| code.starts_with(start))?;
            code[start.len()..].starts_with('"').then(|| (echo.part(0..start.len()), r"printf '%s\n' ".to_owned()))
        });
        let message = "this `echo` turns each `\\n` in the event into a line break, and then the JSON cannot be parsed";
        run.report(findings, first, message)
            .help(r"write `printf '%s\n'` in its place")
            .unsafe_fix("use `printf`", run.replace_all(first, replacements));
    }
}

/// Whether the event often holds text of several lines.
fn has_free_text(event: &Event, matcher: &Matcher) -> bool {
    let has_only_paths =
        matches!(matcher, Matcher::Names(names) if names.iter().all(|name| matches!(&**name, "Read" | "Glob")));
    event.has_calls() && !(event.is_guard && has_only_paths) || event.is_prompt() || event.is_stop()
}
