use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Facts, TranscriptUseKind as Use};

pub static RULE: Rule = Rule {
    name: "misread-transcript",
    severity: Severity::Warning,
    summary: "A hook reads the transcript in a shape that it does not have",
    explanation: "The transcript has one JSON object on each line. A line's `type` is `user` or `assistant` for a \
        message, whose `role`, `content` and `usage` are under `message`. Tool calls are items of `message.content`. \
        A hook that looks elsewhere finds nothing, and one that parses the whole file at once fails.",
    evidence: "Recorded with Claude Code, for `role`. The rest is seen in its transcripts.",
    bad: script!(
        "Stop",
        "",
        r#"#!/bin/sh
jq -c 'select(.role == "user")' "$(jq -r .transcript_path)" >> /tmp/prompts.log
"#
    ),
    good: script!(
        "Stop",
        "",
        r#"#!/bin/sh
jq -c 'select(.type == "user")' "$(jq -r .transcript_path)" >> /tmp/prompts.log
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        // Each kind of use once, since each is held against all the others.
        let mut uses = Vec::new();
        for used in &run.facts.transcript_uses {
            if uses.len() < 64 && !uses.contains(&&used.kind) {
                uses.push(&used.kind);
            }
        }
        let Some((kind, mistake)) = uses.iter().find_map(|kind| Some((*kind, mistake_in(kind, &uses, &run.facts)?)))
        else {
            continue;
        };
        if let Some(used) = run.facts.transcript_uses.iter().find(|used| used.kind == *kind) {
            run.report(findings, used.place, mistake.message).help(mistake.help);
        }
    }
}

struct Mistake {
    message: String,
    help: String,
}

/// A wrong use is no mistake where it only backs up the right one.
fn mistake_in(kind: &Use, all: &[&Use], facts: &Facts) -> Option<Mistake> {
    let has = |kind: Use| all.contains(&&kind);
    let has_type = |name: &str| has(Use::Type(name.into()));
    let reads_message = has(Use::Field("message".into()));
    // It may be read in a part of a jq filter that is not followed.
    let may_read_message = || reads_message || facts.mentions(".message");
    let no_line_has = |what: String| format!("no line of the transcript has {what}, so the hook finds nothing");
    let (message, help) = match kind {
        Use::ParseFile if !has(Use::ParseLine) => (
            "this fails: the transcript is not one JSON value, but has one on each line".into(),
            "parse it line by line".into(),
        ),
        Use::Field(name) if name == "role" => {
            let is_backed_up = has(Use::InnerField("role".into())) || has_type("user") || has_type("assistant");
            let is_fallback = has(Use::Field("type".into())) && !all.iter().any(|it| matches!(it, Use::Type(_)));
            if is_backed_up || is_fallback || !reads_message && may_read_message() && facts.mentions("map(") {
                return None;
            }
            (no_line_has("a `role` of its own".into()), "read `type`, or `message.role`".into())
        }
        Use::Field(name) if matches!(name.as_str(), "content" | "usage") && !may_read_message() => {
            let message = format!("a message's `{name}` is not at the top of its line, so the hook finds nothing");
            (message, format!("read `message.{name}`"))
        }
        Use::Type(name) if name == "human" && !has_type("user") => {
            (no_line_has("the type `human`".into()), "compare with `user`".into())
        }
        Use::Type(name) if matches!(name.as_str(), "tool_use" | "tool_result") && !may_read_message() => {
            (no_line_has(format!("the type `{name}`")), "look among the items of `message.content`".into())
        }
        _ => return None,
    };
    Some(Mistake { message, help })
}
