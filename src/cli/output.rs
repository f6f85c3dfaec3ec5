//! Standard output and standard error.

use std::io::{self, Write};

use anyhow::Result;
use owo_colors::OwoColorize;
use serde::Serialize;

use crate::edit::{Change, LineKind};
use crate::redact;
use crate::settings::Environment;
use crate::text::{is_control, printable, wrap};

/// A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    print_while_read(text).map(drop)
}

/// Returns whether anyone is still reading.
pub fn print_while_read(text: &str) -> Result<bool> {
    // Styles are stripped in one piece, because stdout would be flushed at every line in between.
    let written = match has_colour() {
        true => anstream::stdout().write_all(text.as_bytes()),
        false => io::stdout().write_all(anstream::adapter::strip_str(text).to_string().as_bytes()),
    };
    is_still_read(written)
}

/// Prints with credentials hidden.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = escape_controls(&format!("{:#}\n", redacted(value)?));
    is_still_read(io::stdout().write_all(json.as_bytes())).map(drop)
}

/// What [`print_json`] prints, but on one line.
pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(escape_controls(&format!("{}\n", redacted(value)?)))
}

fn redacted(value: &impl Serialize) -> Result<serde_json::Value> {
    let mut value = serde_json::to_value(value)?;
    redact::json(&mut value);
    Ok(value)
}

/// JSON itself escapes only the controls below U+0020.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character > '\x7e' && is_control(character) {
            escaped.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn is_still_read(written: io::Result<()>) -> Result<bool> {
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(error.into()),
    }
}

pub fn print_error(error: &anyhow::Error) {
    let text = redact::text(&format!("{error:#}")).into_owned();
    let lines: Vec<_> = text.lines().map(printable).collect();
    let _ = writeln!(anstream::stderr(), "{} {}", "error:".red().bold(), lines.join("\n"));
}

/// Prints to stdout only beside text for people; beside a format for programs, to stderr.
pub fn print_beside(is_for_people: bool, text: &str) -> Result<()> {
    if is_for_people { print(text) } else { is_still_read(anstream::stderr().write_all(text.as_bytes())).map(drop) }
}

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// The terminal's width; 80 when there is none.
pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| usize::from(width.0).clamp(40, 160))
}

pub fn notes<Note: AsRef<str>>(notes: impl IntoIterator<Item = Note>) -> String {
    let note = |note: Note| {
        wrap(&printable(note.as_ref()), width(), "note: ", "  ").replacen("note:", &"note:".yellow().to_string(), 1)
            + "\n"
    };
    notes.into_iter().map(note).collect()
}

pub fn diff(change: &Change, environment: &Environment) -> String {
    let lines = change.diff(environment).into_iter().map(|(kind, line)| match kind {
        LineKind::Heading => format!("{}\n", line.bold()),
        LineKind::Context => format!("{line}\n"),
        LineKind::Added => format!("{}\n", line.green()),
        LineKind::Removed => format!("{}\n", line.red()),
    });
    lines.collect()
}

/// The diff, what was done, and the notes.
pub fn outcome(change: &Change, environment: &Environment, is_dry_run: bool) -> String {
    let summary = match (change.files.is_empty(), is_dry_run) {
        (false, true) => format!("dry run, nothing written: {}", change.summary),
        _ => change.summary.clone(),
    };
    let summary = wrap(&crate::text::sentence(&printable(&summary)), width(), "", "  ");
    format!("{}{}\n{}", diff(change, environment), summary.bold(), notes(&change.notes))
}
