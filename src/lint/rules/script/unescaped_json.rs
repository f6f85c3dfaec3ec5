use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{SlipKind, Status, Write};

pub static RULE: Rule = Rule {
    name: "unescaped-json",
    severity: Severity::Warning,
    summary: "Free text is put into JSON without escaping",
    explanation: "A command, a prompt, a document or a checker's report often holds a quote or a line break. Put \
        between the quotes of a JSON string as it is, it makes the output invalid, and Claude Code drops all of it, \
        a denial included. Build the JSON with `jq -n --arg`, `json.dumps` or `JSON.stringify`.",
    evidence: "That invalid JSON decides nothing is recorded with Claude Code. Seen in public bug reports.",
    bad: script!(
        "UserPromptSubmit",
        "",
        r#"#!/bin/sh
prompt=$(jq -r .prompt)
case $prompt in *password*)
  printf '{"decision": "block", "reason": "No secrets: %s"}' "$prompt"
esac
"#
    ),
    good: script!(
        "UserPromptSubmit",
        "",
        r#"#!/bin/sh
prompt=$(jq -r .prompt)
case $prompt in *password*)
  jq -n --arg reason "No secrets: $prompt" '{decision: "block", reason: $reason}'
esac
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        let facts = &run.facts;
        // Exit 2 blocks whatever the JSON says.
        let counts = |write: &Write| facts.endings_after(write).any(|ending| ending.status != Status::Code(2));
        let slips = facts.slips_of(SlipKind::UnescapedText);
        for slip in slips.filter(|slip| facts.writes.iter().any(|it| it.place == slip.place && counts(it))) {
            let message =
                "a quote or a line break in the text makes this invalid JSON, and Claude Code drops all of it";
            run.report(findings, slip.place, message)
                .help("build it with `jq -n --arg`, `json.dumps` or `JSON.stringify`");
        }
    }
}
