use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Constant;

pub static RULE: Rule = Rule {
    name: "event-cut-by-pattern",
    severity: Severity::Warning,
    summary: "Free text is cut from the event's JSON by a pattern",
    explanation: "A pattern such as `\"command\":\"[^\"]*\"` stops at the first quote inside the text. Of `echo \"a\" && \
        rm -rf /` a guard then sees only `echo \\`. Use a JSON parser, such as jq. For a hook that blocks nothing, \
        or that uses the pattern only when it has no parser, this is only advice.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if grep -o '"command":"[^"]*"' | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// The fields that often hold a quote.
const FREE_TEXT: &[&str] = &["command", "prompt", "content", "new_string", "old_string", "last_assistant_message"];
/// Ways to match up to the next quote.
const UP_TO_QUOTE: &[&str] =
    &[r#"[^"]*"#, r#"[^"]+"#, r#"[^"]\+"#, r#"[^\"]*"#, r#"[^\"]+"#, r#".*?""#, r#".+?""#, r#".*?)""#, r#".+?)""#];
/// The arguments that make cut and awk split at quotes.
const SPLITS_AT_QUOTES: &[&str] = &["\"", "-d\"", "-F\""];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        let facts = &run.facts;
        let Some((pattern, field)) = first_cut(&facts.raw_patterns) else { continue };
        let message = format!("this stops at the first quote inside `{field}`, so the hook sees only the start of it");
        let finding = run.report(findings, pattern.place, message);
        finding.help("read the field with a JSON parser, such as `jq -r`");
        if facts.reads_field(field) || !facts.refuses(event) {
            finding.severity(Severity::Info);
        }
    }
}

fn first_cut(patterns: &[Constant]) -> Option<(&Constant, &'static str)> {
    for (index, pattern) in patterns.iter().enumerate() {
        for &field in FREE_TEXT {
            let Some((_, rest)) = pattern.text.split_once(field) else { continue };
            // A pattern that provides for `\"` has two backslashes in a row.
            if !rest.starts_with(['"', '\\']) || rest.contains(r"\\") {
                continue;
            }
            // The arguments of the same program, and of the next in the pipeline.
            let mut near = patterns.iter().skip(index.saturating_sub(2)).take(5);
            let is_shell_trim = pattern.text.starts_with("${") && pattern.text.contains("#*");
            if is_shell_trim
                || UP_TO_QUOTE.iter().any(|part| rest.contains(part))
                || near.any(|argument| SPLITS_AT_QUOTES.contains(&argument.text.as_str()))
            {
                return Some((pattern, field));
            }
        }
    }
    None
}
