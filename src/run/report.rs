//! A playback for people and as JSON.

use serde_json::{Value, json};

use super::{Fate, Page, Playback, Step, Tone, Verdict};
use crate::claude::Event;
use crate::claude::outcome::{Decision, Ending};
use crate::redact;
use crate::text::count;

const MAX_LINES: usize = 12;
const MAX_JSON_BYTES: usize = 64 << 10;

pub fn lines(playback: &Playback, width: usize) -> Vec<(Tone, String)> {
    let mut page = Page::new(width);
    let payload = &playback.payload;
    let about: Vec<&str> = [payload.event.name, payload.matched(), payload.subject().unwrap_or_default()]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect();
    page.cut(Tone::Strong, &about.join("  "));
    if playback.steps.is_empty() {
        page.paragraph(Tone::Faint, "  ", "No hook is set on this event.");
    }
    playback.steps.iter().for_each(|it| step(it, &mut page));
    page.blank();
    match &playback.verdict {
        Some(it) => verdict(it, payload.event, &mut page),
        None => {
            let firing = playback.steps.iter().filter(|step| !matches!(step.fate, Fate::Skipped(_))).count();
            let hooks = count(firing, "hook");
            page.paragraph(Tone::Strong, "", &format!("Dry run: {hooks} would fire. Nothing was run."));
        }
    }
    page.lines
}

fn step(Step { hook, fate }: &Step, page: &mut Page) {
    const INDENT: &str = "          ";
    let tone = if matches!(fate, Fate::Skipped(_)) { Tone::Faint } else { Tone::Plain };
    page.blank();
    page.cut(tone, &format!("  {}  {}  {}", hook.id, hook.file.source, hook.handler.summary()));
    match fate {
        Fate::Skipped(_) => page.paragraph(tone, INDENT, &format!("does not fire: {}", why(fate))),
        Fate::NotRun(_) => page.paragraph(tone, INDENT, &format!("not run: {}", why(fate))),
        Fate::WouldRun => page.paragraph(Tone::Strong, INDENT, &why(fate)),
        Fate::Ran { reply, time, outcome, breakdown } => {
            let tone = if outcome.decision == Decision::Block { Tone::Blocking } else { Tone::Strong };
            page.paragraph(tone, INDENT, &format!("{} ({} ms)", why(fate), time.as_millis()));
            if let Some(breakdown) = breakdown.as_ref().filter(|_| matches!(reply.ending, Ending::Exit(0 | 2))) {
                page.paragraph(Tone::Blocking, INDENT, &format!("but it is broken: it {breakdown}"));
            }
            page.quote(&format!("{INDENT}stdout: "), &reply.stdout, MAX_LINES);
            page.quote(&format!("{INDENT}stderr: "), &reply.stderr, MAX_LINES);
        }
    }
}

fn verdict(verdict: &Verdict, event: &Event, page: &mut Page) {
    let tone = if verdict.decision == Decision::Block { Tone::Blocking } else { Tone::Strong };
    page.paragraph(tone, "", &format!("Verdict: {} ({})", verdict.decision, verdict.effect(event)));
    verdict.for_model(event).for_each(|text| page.quote("Claude sees: ", text, MAX_LINES));
    verdict.for_user(event).for_each(|text| page.quote("The user sees: ", text, MAX_LINES));
    verdict.updated_input.iter().for_each(|input| page.quote("Rewritten input: ", &input.to_string(), MAX_LINES));
    if !verdict.left_out.is_empty() {
        let (hooks, ids) = (count(verdict.left_out.len(), "hook"), verdict.left_out.join(", "));
        page.paragraph(Tone::Plain, "", &format!("The verdict leaves out {hooks} that cannot be run here: {ids}"));
    }
}

/// Why it did not run, or what Claude Code makes of it.
fn why(fate: &Fate) -> String {
    match fate {
        Fate::Skipped(why) | Fate::NotRun(why) => why.clone(),
        Fate::WouldRun => "would run".into(),
        Fate::Ran { reply, outcome, .. } => {
            let ending = reply.ending.to_string();
            let is_told = outcome.notes.iter().any(|note| note.starts_with(&ending));
            let notes = if outcome.notes.is_empty() { "no decision".into() } else { outcome.notes.join("; ") };
            if is_told { notes } else { format!("{ending}; {notes}") }
        }
    }
}

pub fn json(playback: &Playback) -> Value {
    // Hidden before it is cut, because half a credential would not be recognised.
    let bounded = |text: &str| {
        let hidden = redact::text(text);
        hidden[..hidden.floor_char_boundary(MAX_JSON_BYTES)].to_owned()
    };
    let row = |Step { hook, fate }: &Step| {
        let status = match fate {
            Fate::Skipped(_) => "skipped",
            Fate::NotRun(_) => "not-run",
            Fate::WouldRun => "would-run",
            Fate::Ran { .. } => "ran",
        };
        let mut row = json!({
            "id": hook.id, "source": hook.file.source, "file": hook.file.path.to_string_lossy(), "line": hook.line(),
            "matcher": hook.matcher_text(), "handler": hook.handler.node.to_value(),
            "status": status, "why": bounded(&why(fate)),
        });
        if let Fate::Ran { reply, time, outcome, breakdown } = fate {
            row["exit"] = json!(if let Ending::Exit(status) = reply.ending { Some(status) } else { None });
            row["ending"] = bounded(&reply.ending.to_string()).into();
            row["milliseconds"] = json!(time.as_millis());
            row["decision"] = json!(outcome.decision);
            row["failure"] = json!(breakdown.as_ref().map(|breakdown| breakdown.failure));
            row["stdout"] = bounded(&reply.stdout).into();
            row["stderr"] = bounded(&reply.stderr).into();
        }
        row
    };
    let (skipped, firing): (Vec<&Step>, Vec<&Step>) =
        playback.steps.iter().partition(|step| matches!(step.fate, Fate::Skipped(_)));
    let (event, unknown) = (playback.payload.event, Verdict::default());
    let verdict = playback.verdict.as_ref().unwrap_or(&unknown);
    json!({
        "version": 1,
        "event": event.name,
        "dry_run": playback.verdict.is_none(),
        "decision": verdict.decision,
        "reason": (!verdict.reasons.is_empty()).then(|| bounded(&verdict.reasons.join("\n"))),
        "model_sees": verdict.for_model(event).map(|text| bounded(text)).collect::<Value>(),
        "user_sees": verdict.for_user(event).map(|text| bounded(text)).collect::<Value>(),
        "updated_input": verdict.updated_input,
        "ends_turn": verdict.ends_turn,
        "not_run": verdict.left_out,
        "hooks": firing.into_iter().map(row).collect::<Value>(),
        "skipped": skipped.into_iter().map(row).collect::<Value>(),
    })
}
