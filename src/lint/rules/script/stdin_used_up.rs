use crate::lint::{Context, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "stdin-used-up",
    severity: Severity::Warning,
    summary: "The event is read from stdin when it is no longer there",
    explanation: "Stdin can be read once. A second `jq`, `cat` or `json.load` gets nothing, and so does a program \
        whose code comes from a here-document, as in `python3 - <<EOF`. Read the event into a variable once, and hand \
        that on.",
    evidence: "Recorded with Claude Code, for both forms.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
tool=$(jq -r .tool_name)
if jq -r .tool_input.command | grep -q "rm -rf"; then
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
tool=$(printf %s "$input" | jq -r .tool_name)
if printf %s "$input" | jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        let Some(read) = run.facts.empty_reads.first() else { continue };
        let (message, label, help) = match read.is_replaced {
            true => (
                "this reads nothing: stdin held the program's own code, in place of the event",
                "the code comes in on stdin here",
                "pass the code with `-c` or in a file, or the event as an argument",
            ),
            false if run.facts.is_powershell(read.place) => (
                "this reads nothing: the event on stdin has been read already",
                "first read here",
                "read it once into a variable, and use that",
            ),
            false => (
                "this reads nothing: the event on stdin has been read already",
                "first read here",
                "read it once into a variable, as in `input=$(cat)`, and use that",
            ),
        };
        run.report(findings, read.place, message).related(run.place(read.culprit), label).help(help);
    }
}
