//! A playback for people and as JSON. Secrets are hidden in both.

use serde_json::{Value, json};

use super::{Fate, Playback, Step, Verdict};
use crate::claude::outcome::{Decision, Ending};
use crate::text::{count, printable, shorten, wrap};

const MAX_LINES: usize = 12;
const MAX_JSON_BYTES: usize = 64 << 10;

/// How a line should stand out. Each interface has its own colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Blocking,
}

pub fn lines(playback: &Playback, width: usize) -> Vec<(Tone, String)> {
    let mut page = Page { playback, width, lines: Vec::new() };
    let payload = &playback.payload;
    let about: Vec<&str> = [payload.event.name, payload.matched(), payload.subject().unwrap_or_default()]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect();
    page.cut(Tone::Strong, &about.join("  "));
    if playback.steps.is_empty() {
        page.paragraph(Tone::Faint, "  ", "No hook is set on this event.");
    }
    playback.steps.iter().for_each(|step| page.step(step));
    page.lines.push((Tone::Plain, String::new()));
    match &playback.verdict {
        Some(verdict) => page.verdict(verdict),
        None => {
            let firing = playback.steps.iter().filter(|step| !matches!(step.fate, Fate::Skipped(_))).count();
            page.paragraph(
                Tone::Strong,
                "",
                &format!("Dry run: {} would fire. Nothing was run.", count(firing, "hook")),
            );
        }
    }
    page.lines
}

struct Page<'a> {
    playback: &'a Playback,
    width: usize,
    lines: Vec<(Tone, String)>,
}

impl Page<'_> {
    fn cut(&mut self, tone: Tone, text: &str) {
        self.lines.push((tone, shorten(&printable(&self.playback.hide_secrets(text)), self.width).into_owned()));
    }

    fn paragraph(&mut self, tone: Tone, indent: &str, text: &str) {
        let wrapped =
            wrap(&printable(&self.playback.hide_secrets(text)), self.width, indent, &" ".repeat(indent.len()));
        self.lines.extend(wrapped.lines().map(|line| (tone, line.to_owned())));
    }

    /// The first lines of something that a hook has said.
    fn quote(&mut self, label: &str, text: &str) {
        let text = self.playback.hide_secrets(text.trim_end());
        let blank = " ".repeat(label.len());
        for (index, line) in text.lines().take(MAX_LINES).enumerate() {
            self.paragraph(
                Tone::Plain,
                if index == 0 { label } else { &blank },
                &shorten(&line.replace('\t', "  "), 400),
            );
        }
        if let Some(more @ 1..) = text.lines().count().checked_sub(MAX_LINES) {
            self.paragraph(Tone::Faint, &blank, &format!("({} more)", count(more, "line")));
        }
    }

    fn step(&mut self, Step { hook, fate }: &Step) {
        const INDENT: &str = "          ";
        let tone = if matches!(fate, Fate::Skipped(_)) { Tone::Faint } else { Tone::Plain };
        self.lines.push((Tone::Plain, String::new()));
        self.cut(tone, &format!("  {}  {}  {}", hook.id, hook.file.source, hook.handler.summary()));
        let blocks = matches!(fate, Fate::Ran { outcome, .. } if outcome.decision == Decision::Block);
        match fate {
            Fate::Skipped(_) => self.paragraph(tone, INDENT, &format!("does not fire: {}", why(fate))),
            Fate::NotRun(_) => self.paragraph(tone, INDENT, &format!("not run: {}", why(fate))),
            Fate::WouldRun => self.paragraph(Tone::Strong, INDENT, &why(fate)),
            Fate::Ran { reply, time, .. } => {
                self.paragraph(
                    if blocks { Tone::Blocking } else { Tone::Strong },
                    INDENT,
                    &format!("{} ({} ms)", why(fate), time.as_millis()),
                );
                self.quote(&format!("{INDENT}stdout: "), &reply.stdout);
                self.quote(&format!("{INDENT}stderr: "), &reply.stderr);
            }
        }
    }

    fn verdict(&mut self, verdict: &Verdict) {
        let event = self.playback.payload.event;
        let tone = if verdict.decision == Decision::Block { Tone::Blocking } else { Tone::Strong };
        self.paragraph(tone, "", &format!("Verdict: {} ({})", verdict.decision, verdict.effect(event)));
        verdict.for_model(event).for_each(|text| self.quote("Claude sees: ", text));
        verdict.for_user(event).for_each(|text| self.quote("The user sees: ", text));
        verdict.updated_input.iter().for_each(|input| self.quote("Rewritten input: ", &input.to_string()));
        if !verdict.left_out.is_empty() {
            let ids = verdict.left_out.join(", ");
            self.paragraph(
                Tone::Plain,
                "",
                &format!(
                    "The verdict leaves out {} that cannot be run here: {ids}",
                    count(verdict.left_out.len(), "hook")
                ),
            );
        }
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
    let hide = |text: &str| {
        let hidden = playback.hide_secrets(text);
        hidden[..hidden.floor_char_boundary(MAX_JSON_BYTES)].to_owned()
    };
    let hide_in = |value: Value| hide_strings(crate::json::redact(value), playback);
    let row = |Step { hook, fate }: &Step| {
        let status = match fate {
            Fate::Skipped(_) => "skipped",
            Fate::NotRun(_) => "not-run",
            Fate::WouldRun => "would-run",
            Fate::Ran { .. } => "ran",
        };
        let mut row = json!({
            "id": hook.id, "source": hook.file.source, "file": hook.file.path.to_string_lossy(), "line": hook.line(),
            "matcher": hook.matcher_text(), "handler": hide_in(hook.handler.node.to_value()),
            "status": status, "why": hide(&why(fate)),
        });
        if let Fate::Ran { reply, time, outcome } = fate {
            row["exit"] = json!(if let Ending::Exit(status) = reply.ending { Some(status) } else { None });
            row["ending"] = hide(&reply.ending.to_string()).into();
            row["milliseconds"] = json!(time.as_millis());
            row["decision"] = json!(outcome.decision);
            row["stdout"] = hide(&reply.stdout).into();
            row["stderr"] = hide(&reply.stderr).into();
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
        "reason": (!verdict.reasons.is_empty()).then(|| hide(&verdict.reasons.join("\n"))),
        "model_sees": verdict.for_model(event).map(|text| hide(text)).collect::<Value>(),
        "user_sees": verdict.for_user(event).map(|text| hide(text)).collect::<Value>(),
        "updated_input": verdict.updated_input.clone().map(hide_in),
        "ends_turn": verdict.ends_turn,
        "not_run": verdict.left_out,
        "hooks": firing.into_iter().map(row).collect::<Value>(),
        "skipped": skipped.into_iter().map(row).collect::<Value>(),
    })
}

fn hide_strings(value: Value, playback: &Playback) -> Value {
    match value {
        Value::String(text) => playback.hide_secrets(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| hide_strings(item, playback)).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, value)| (key, hide_strings(value, playback))).collect()
        }
        other => other,
    }
}
