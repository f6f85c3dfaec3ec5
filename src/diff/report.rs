//! Changes as text for a terminal, and as Markdown for a pull request.

use std::path::Path;
use std::sync::Arc;

use owo_colors::{OwoColorize, Style};
use rustc_hash::FxHashSet;

use super::{ChangeKind, Changes, Line, ScriptChange};
use crate::settings::Environment;
use crate::text::{count, join_words, printable, shorten, wrap};

/// How many lines of one script are shown. JSON has them all.
const MAX_LINES: usize = 40;
/// A minified bundle is one line.
const MAX_LINE_WIDTH: usize = 400;
const INDENT: &str = "          ";

/// A change in the terms that both formats share. Its texts have passed `printable`.
struct Entry<'a> {
    kind: ChangeKind,
    heading: String,
    /// A reviewer must see all that a hook runs, so it is never cut.
    command: Option<String>,
    place: String,
    details: Vec<String>,
    /// Those that no earlier entry has shown.
    scripts: Vec<&'a ScriptChange>,
}

fn entries<'a>(changes: &'a Changes, environment: &Environment) -> Vec<Entry<'a>> {
    let shown = |text: &String| printable(text).into_owned();
    let place = |file: &Path, line: usize| format!("{}:{line}", environment.display(file));
    let mut seen = FxHashSet::default();
    let mut unseen = |scripts: &'a [Arc<ScriptChange>]| {
        scripts.iter().map(|script| &**script).filter(|script| seen.insert(&script.path)).collect()
    };
    let mut entries = Vec::new();
    for change in &changes.hooks {
        let hook = &change.hook;
        entries.push(Entry {
            kind: change.kind,
            heading: shown(&format!("{}  {}", hook.event_name, hook.trigger())),
            command: Some(shown(&hook.handler.summary())),
            place: place(&hook.file.path, hook.line()),
            details: change.details.iter().map(shown).collect(),
            scripts: unseen(&change.scripts),
        });
    }
    for change in &changes.settings {
        entries.push(Entry {
            kind: change.kind,
            heading: shown(&change.name),
            command: None,
            place: place(&change.place.file, change.place.line),
            details: change.details.iter().map(shown).collect(),
            scripts: unseen(&change.scripts),
        });
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.kind));
    entries
}

/// "2 hooks and 1 setting changed since".
fn total(changes: &Changes, names: &str) -> String {
    let counts = [(changes.hooks.len(), "hook"), (changes.settings.len(), "setting")];
    let counts = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    let what = if changes.is_empty() { "No hook".into() } else { join_words(counts, "and") };
    format!("{what} changed {}", if names.contains("..") { "in" } else { "since" })
}

/// The lines to show, each with its sign and number, and a last one that counts the rest.
fn script_lines(script: &ScriptChange) -> Vec<String> {
    let shown = |line: &Line| {
        let text = printable(&line.text.replace('\t', "    ")).into_owned();
        format!("{} {:>3}  {}", if line.is_added { '+' } else { '-' }, line.number, shorten(&text, MAX_LINE_WIDTH))
    };
    let mut lines: Vec<String> = script.lines.iter().take(MAX_LINES).map(shown).collect();
    if script.lines.len() > MAX_LINES {
        lines.push(format!("  and {}", count(script.lines.len() - MAX_LINES, "more changed line")));
    }
    lines
}

/// `names` is what the user asked to compare with.
pub fn text(changes: &Changes, names: &str, environment: &Environment, width: usize) -> String {
    let mut text = String::new();
    for entry in entries(changes, environment) {
        let style = match entry.kind {
            ChangeKind::Removed | ChangeKind::Disabled | ChangeKind::Weakened | ChangeKind::Widened => {
                Style::new().red()
            }
            ChangeKind::Added | ChangeKind::Enabled => Style::new().green(),
            ChangeKind::Changed => Style::new().yellow(),
        };
        let heading = shorten(&entry.heading, width - INDENT.len());
        text += &format!("{:10}{heading}\n", entry.kind.name().style(style.bold()));
        for line in entry.command.iter().chain([&entry.place]) {
            text += &format!("{}\n", wrap(line, width, INDENT, INDENT));
        }
        for detail in &entry.details {
            text += &format!("{}\n", wrap(detail, width, &format!("{INDENT}- "), &format!("{INDENT}  ")));
        }
        for script in entry.scripts {
            text += &format!("\n{INDENT}{}\n", environment.display(&script.path).bold());
            for line in script_lines(script) {
                let style = match line.chars().next() {
                    Some('+') => Style::new().green(),
                    Some('-') => Style::new().red(),
                    _ => Style::new(),
                };
                text += &format!("{INDENT}{}\n", line.trim_end().style(style));
            }
        }
        text.push('\n');
    }
    text + &format!("{} {}.\n", total(changes, names), printable(names))
}

/// Users' text stands only in code spans and code blocks, where it is no link, mention, image or HTML.
pub fn markdown(changes: &Changes, names: &str, environment: &Environment) -> String {
    let mut text = format!("## Claude Code hooks\n\n{} {}.\n", total(changes, names), code_span(&printable(names)));
    for entry in entries(changes, environment) {
        text +=
            &format!("\n### {} {}\n\nIn {}\n", entry.kind.name(), code_span(&entry.heading), code_span(&entry.place));
        let details = entry.details.iter().map(|detail| format!("- {detail}"));
        text += &code_block("text", &entry.command.into_iter().chain(details).collect::<Vec<_>>());
        for script in entry.scripts {
            text += &format!("\n{}\n", code_span(&environment.display(&script.path)));
            text += &code_block("diff", &script_lines(script));
        }
    }
    text
}

/// More backticks in a row than `text` has anywhere, so that it cannot close them.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code_span(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

fn code_block(language: &str, lines: &[String]) -> String {
    let text = lines.join("\n");
    let fence = fence(&text, 3);
    format!("\n{fence}{language}\n{text}\n{fence}\n")
}
