//! A summary for people and as JSON.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{Coverage, Entry, EventKind, Outcome, Query, Row, Summary, Timings};
use crate::claude::handler::HandlerKind;
use crate::run::{Page, Tone};
use crate::settings::{Environment, Hook};
use crate::text::{count, join_words, printable};

const INDENT: &str = "        ";
const MAX_MESSAGE_LINES: usize = 3;

/// The table of hooks, the latest problems, and what the figures rest on.
pub fn overview(summary: &Summary, query: &Query, environment: &Environment, page: &mut Page) {
    let (recorded, silent): (Vec<&Row>, Vec<&Row>) = summary.rows.iter().partition(|row| row.records > 0);
    if !recorded.is_empty() {
        let events = recorded.iter().map(|row| printable(&row.event).len()).max().unwrap_or(0).clamp(5, 24);
        page.blank();
        page.row(Tone::Faint, &format!("ID      {:events$}  BLOCKS  FAILURES  TIMEOUTS{TIME_HEADINGS}", "EVENT"));
        for row in &recorded {
            let Row { blocks, failures, timeouts, .. } = row;
            let (id, event, times) = (id_of(row.hook.as_deref()), printable(&row.event), time_columns(&row.timings));
            let mark = if row.timings.runs() > 0 && row.is_partly_timed() { "*" } else { "" };
            page.row(
                Tone::Strong,
                &format!("{id}  {event:events$}  {blocks:6}  {failures:8}  {timeouts:8}{times}{mark}"),
            );
            page.cut(Tone::Plain, &format!("{INDENT}{}", name_of(row, query, environment)));
            page.paragraph(Tone::Faint, INDENT, &basis(row, summary));
        }
        page.blank();
        if recorded.iter().any(|row| row.timings.runs() > 0 && row.is_partly_timed()) {
            page.paragraph(Tone::Faint, "", "* Covers only some runs: silent successes and most blocks are not timed.");
        }
    }
    if summary.waited > 0 {
        let waited =
            format!("Claude waited at least {}, counting hooks that ran side by side once.", duration(summary.waited));
        page.paragraph(Tone::Plain, "", &waited);
    }
    if !silent.is_empty() && summary.coverage.sessions > 0 {
        page.blank();
        page.paragraph(Tone::Strong, "", "These left no record. A hook that succeeds silently leaves none.");
        for row in &silent {
            let name = name_of(row, query, environment);
            page.cut(Tone::Plain, &format!("{}  {}  {name}", id_of(row.hook.as_deref()), row.event));
            page.paragraph(Tone::Faint, INDENT, &basis(row, summary));
        }
    }
    if summary.latest.iter().next().is_some() {
        page.blank();
        page.paragraph(Tone::Strong, "", "Latest blocks and failures");
        list(summary, page);
    }
}

/// Single entries, the oldest first.
pub fn list(summary: &Summary, page: &mut Page) {
    if summary.latest.omitted() > 0 {
        page.paragraph(Tone::Faint, "", &format!("({} earlier; --limit shows more)", summary.latest.omitted()));
    }
    summary.latest.iter().for_each(|it| entry(it, page));
}

pub fn entry(entry: &Entry, page: &mut Page) {
    let tone = if entry.outcome == Outcome::Ok { Tone::Plain } else { Tone::Blocking };
    let took = entry.milliseconds.map(|time| format!(" ({})", duration(time))).unwrap_or_default();
    let hook = match (&entry.hook, &entry.label) {
        (Some(hook), _) => format!("{}  {}", hook.id, hook.handler.summary()),
        (None, Some(label)) => label.clone(),
        (None, None) => "(hook not named)".into(),
    };
    page.cut(tone, &format!("{}  {}{took}  {}  {hook}", local_time(entry.time), verb(entry.outcome), entry.event));
    let about: Vec<&str> = entry.matched.as_deref().into_iter().chain(entry.subject.as_deref()).collect();
    if !about.is_empty() {
        page.brief(Tone::Strong, INDENT, &about.join("  "));
    }
    entry.text.iter().for_each(|text| page.quote(INDENT, text, MAX_MESSAGE_LINES));
}

/// One hook's record in a few sentences, not yet made printable. Empty if there are no sessions to speak of.
pub fn of_hook(summary: &Summary, id: &str) -> Vec<String> {
    let row = summary.rows.iter().find(|row| row.hook.as_ref().is_some_and(|hook| hook.id == id));
    let Some(row) = row.filter(|_| summary.coverage.sessions > 0) else { return Vec::new() };
    if row.records == 0 {
        return vec![format!("no record, as after a silent success; {}", basis(row, summary))];
    }
    let mut figures = [(row.blocks, "block"), (row.failures, "failure"), (row.timeouts, "timeout")]
        .map(|(n, noun)| count(n, noun))
        .join(", ");
    if let Some((median, worst)) = row.timings.median().zip(row.timings.worst()) {
        figures += &format!("; median {}, worst {}", duration(median), duration(worst));
    }
    let last = row.last_problem.as_ref().map(|entry| {
        let parts: Vec<&str> = entry.subject.iter().chain(&entry.text).map(String::as_str).collect();
        format!("last {} {}: {}", verb(entry.outcome), local_time(entry.time), parts.join(": "))
    });
    [figures, basis(row, summary)].into_iter().chain(last).collect()
}

/// What was read.
pub fn scope(coverage: &Coverage, query: &Query, environment: &Environment) -> String {
    let of = if query.all_projects { "any project" } else { "this project" };
    let until = query.until.map(|until| format!(" until {}", local_time(until))).unwrap_or_default();
    let period = format!("since {}{until}", local_time(query.since));
    match coverage.sessions {
        0 => {
            let (such, folder) =
                (query.session.as_ref().map_or("", |_| "such "), environment.config_dir.join("projects"));
            format!("No {such}session of {of} is recorded {period} in {}.", environment.display(&folder))
        }
        sessions if query.all_projects => format!("{} of all projects {period}", count(sessions, "session")),
        sessions => format!("{} of {of} {period}", count(sessions, "session")),
    }
}

/// What could not be read.
pub fn skipped(coverage: &Coverage) -> Option<String> {
    let kinds = [
        (coverage.damaged_lines, "cut-off or damaged line"),
        (coverage.unknown_records, "unknown record"),
        (coverage.unreadable_files, "unreadable file"),
    ];
    let parts: Vec<String> = kinds.iter().filter(|(number, _)| *number > 0).map(|(n, noun)| count(*n, noun)).collect();
    (!parts.is_empty()).then(|| format!("skipped {}", join_words(parts, "and")))
}

pub const TIME_HEADINGS: &str = "   MEDIAN    WORST    TOTAL";

pub fn time_columns(timings: &Timings) -> String {
    let column = |time: Option<u64>| format!("{:>9}", time.map_or("-".into(), duration));
    [timings.median(), timings.worst(), timings.total()].map(column).concat()
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn duration(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        1000..100_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{:.0} min", milliseconds as f64 / 60_000.0),
    }
}

fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Ok => "ok",
        Outcome::Blocked => "blocked",
        Outcome::Failed => "failed",
        Outcome::Timeout => "timed out",
    }
}

fn id_of(hook: Option<&Hook>) -> &str {
    hook.map_or("-     ", |hook| &hook.id)
}

fn name_of(row: &Row, query: &Query, environment: &Environment) -> String {
    match (&row.hook, &row.label) {
        (Some(hook), _) if query.all_projects => {
            format!("{}: {}", environment.display(&hook.file.path), hook.handler.summary())
        }
        (Some(hook), _) => hook.handler.summary(),
        (None, Some(label)) => label.clone(),
        (None, None) => "(hook not named)".into(),
    }
}

/// What a row's figures rest on.
fn basis(row: &Row, summary: &Summary) -> String {
    let mut parts = Vec::new();
    if row.records > 0 {
        parts.push(format!("{}, {} timed", count(row.records, "record"), row.timings.runs()));
    }
    match (&row.hook, row.matched) {
        (None, _) if row.label.is_some() => parts.push("gone, or not one hook of today's".into()),
        (None, _) => parts.push("Claude Code does not record which hook this was".into()),
        (Some(hook), Some(matched)) => {
            parts.push(format!("matches {}", count(matched, "recorded event")));
            if let Some(&nameless) = summary.nameless.get(&row.event).filter(|_| row.records == 0) {
                parts.push(format!("it may be behind {} without a name", count(nameless, "record")));
            }
            let can_be_run = matches!(hook.handler.kind(), Some(HandlerKind::Command | HandlerKind::Http));
            if can_be_run && matched > row.timings.runs() {
                parts.push(format!("`hookctl replay {}` can time it", hook.id));
            }
        }
        (Some(hook), None) if EventKind::named(&row.event).is_some() => {
            parts.push(format!("now {}", hook.state.label()))
        }
        (Some(_), None) => parts.push(format!("transcripts do not show how often {} fired", row.event)),
    }
    parts.join("; ")
}

pub fn json(summary: &Summary, query: &Query) -> Value {
    let row = |row: &Row| {
        json!({
            "id": row.hook.as_ref().map(|hook| &hook.id), "event": row.event,
            "command": command(row.hook.as_deref(), row.label.as_ref()),
            "file": row.hook.as_ref().map(|hook| hook.file.path.to_string_lossy()),
            "blocks": row.blocks, "failures": row.failures, "timeouts": row.timeouts,
            "median_ms": row.timings.median(), "max_ms": row.timings.worst(), "total_ms": row.timings.total(),
            "records": row.records, "timed": row.timings.runs(), "matched": row.matched,
            "partial": row.is_partly_timed(),
        })
    };
    json!({
        "version": 1,
        "since": query.since.to_string(),
        "hooks": summary.rows.iter().map(row).collect::<Value>(),
        "waited_ms": summary.rows.iter().any(|row| row.timings.runs() > 0).then_some(summary.waited),
        "entries": summary.latest.iter().map(entry_json).collect::<Value>(),
        "omitted_entries": summary.latest.omitted(),
        "read": summary.coverage,
        "skipped": summary.coverage.skipped(),
    })
}

pub fn entry_json(entry: &Entry) -> Value {
    json!({
        "time": format!("{:.3}", entry.time), "session": &*entry.session, "event": entry.event.as_str(),
        "id": entry.hook.as_ref().map(|hook| &hook.id), "command": command(entry.hook.as_deref(), entry.label.as_ref()),
        "outcome": entry.outcome, "milliseconds": entry.milliseconds,
        "matched": entry.matched.as_deref(), "subject": entry.subject, "text": entry.text,
    })
}

fn command(hook: Option<&Hook>, label: Option<&String>) -> Option<String> {
    let Some(hook) = hook else { return label.cloned() };
    Some(hook.handler.node.get_str("url").map_or_else(|| hook.handler.summary(), str::to_owned))
}
