use crate::claude::{Event, Matcher, tool};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Json, Write};

pub static RULE: Rule = Rule {
    name: "incomplete-updated-input",
    severity: Severity::Warning,
    summary: "An `updatedInput` lacks a field that the tool requires",
    explanation: "`updatedInput` replaces the tool's whole input, and is not merged into it. Without `command` for \
        Bash, or `file_path` for Write, the call fails. Start from the event's `tool_input` and change what you need.",
    evidence: "Recorded with Claude Code. The required fields are those of the Agent SDK's types.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {timeout: 300000}}}'
"#
    ),
    good: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (.tool_input + {timeout: 300000})}}'
"#
    ),
    check,
};

const PATHS: [&[&str]; 2] =
    [&["hookSpecificOutput", "updatedInput"], &["hookSpecificOutput", "decision", "updatedInput"]];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| event.is_guard) {
        let outputs = run.facts.writes.iter().filter_map(Write::output);
        let inputs = outputs.flat_map(|output| PATHS.iter().flat_map(|path| output.find(path)));
        for input in inputs.filter(|input| input.is_closed_object()) {
            let Some((tool, field)) = lack(input, context.matcher(run.hook), event) else { continue };
            let message = format!("the call fails: this replaces the whole input, and {tool} requires `{field}`");
            run.report(findings, input.place, message).help("start from the event's `tool_input`, and change that");
        }
    }
}

/// A tool and the field that it misses, if `input` is complete for none of the tools that it can be meant for.
fn lack(input: &Json, matcher: &Matcher, event: &Event) -> Option<(&'static str, &'static str)> {
    if matches!(matcher, Matcher::Names(names) if names.iter().any(|name| name.starts_with("mcp__"))) {
        return None;
    }
    let is_meant = |name: &&str| {
        tool::input_fields(name).is_some_and(|fields| input.members().iter().all(|it| fields.contains(&&*it.key)))
    };
    let lacks = matcher
        .known_matches(event)
        .filter(is_meant)
        .map(|name| tool::required_fields(name).find(|field| input.member(field).is_none()).map(|field| (name, field)));
    lacks.collect::<Option<Vec<_>>>()?.first().copied()
}
