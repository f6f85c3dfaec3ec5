//! Draws menus, forms and pages.

use ratatui::prelude::*;

use super::Browser;
use super::dialog::{Dialog, Page};
use super::form::Form;
use super::parts::{cell, pane, paragraph};
use crate::edit::LineKind;
use crate::lint::report;
use crate::run::{Tone, report as playback};

/// All events, and the commoner tools. Typing narrows the rest down.
const MAX_OFFERS: usize = 36;

const HELP: &[(&str, &str)] = &[
    ("↑ ↓ j k", "Select a hook; also PgUp, PgDn, g and G"),
    ("← → J K", "Scroll the details"),
    ("/", "Filter by any words of a hook; Esc clears the filter"),
    ("space", "Disable or enable the hook at once"),
    ("a", "Add a recipe or a hook of your own"),
    ("e", "Edit the hook"),
    ("d", "Delete it"),
    ("m", "Move it to the user, project or local settings"),
    ("r", "Run it on a sample event"),
    ("f", "Apply a fix"),
    ("o", "Open its file or script in $EDITOR"),
    ("l", "List all findings: x is an error, ! a warning, i advice"),
    ("u", "Undo the last change; again for the one before"),
    ("q", "Quit"),
    ("", ""),
    ("", "Add, edit, delete, move and fix show a diff before they write."),
];

impl Browser {
    pub(super) fn draw_dialog(&self, frame: &mut Frame, area: Rect, dialog: &mut Dialog) {
        let width = usize::from(area.width);
        match dialog {
            Dialog::Menu { title, items, cursor } => {
                let lines = items.iter().enumerate().map(|(index, (label, _))| match index == *cursor {
                    true => Line::from(cell(&format!("> {label}"), width)).reversed(),
                    false => Line::from(cell(&format!("  {label}"), width)),
                });
                pane(frame, area, title, lines.collect(), &mut (*cursor + 2).saturating_sub(area.height.into()));
            }
            Dialog::Form(form) => draw_form(frame, area, form),
            Dialog::Running { back, .. } => pane(frame, area, &back.title, vec!["Running…".into()], &mut 0),
            Dialog::Page { page, top, .. } => {
                let (title, lines) = self.page_lines(page, width);
                pane(frame, area, title, lines, top);
            }
        }
    }

    fn page_lines(&self, page: &Page, width: usize) -> (&'static str, Vec<Line<'static>>) {
        let environment = &self.config.environment;
        match page {
            Page::Help => (
                "Keys",
                HELP.iter()
                    .flat_map(|(key, meaning)| paragraph(meaning, width, &format!("{key:10}"), Style::new()))
                    .collect(),
            ),
            Page::Findings => {
                let text = self
                    .report
                    .as_ref()
                    .map(|found| report::text::render(found, environment, width))
                    .unwrap_or_default();
                (
                    "Findings",
                    anstream::adapter::strip_str(&text)
                        .to_string()
                        .lines()
                        .map(|line| line.to_owned().into())
                        .collect(),
                )
            }
            Page::Diff(change) => {
                let notes =
                    change.notes.iter().flat_map(|note| paragraph(note, width, "note: ", Style::new().magenta()));
                // Scripts are written first, but the settings are what one wants to see.
                let diff =
                    change.files.iter().rev().flat_map(|file| file.diff(environment)).flat_map(|(kind, line)| {
                        let style = match kind {
                            LineKind::Heading => Style::new().bold(),
                            LineKind::Context => Style::new(),
                            LineKind::Added => Style::new().green(),
                            LineKind::Removed => Style::new().red(),
                        };
                        let line = line.replace('\t', "    ");
                        let pieces =
                            textwrap::wrap(&line, textwrap::Options::new(width.max(8)).subsequent_indent("      "));
                        pieces.into_iter().map(|piece| Line::styled(piece.into_owned(), style)).collect::<Vec<_>>()
                    });
                ("Write this?", notes.chain(diff).collect())
            }
            Page::Playback(played) => {
                let style = |tone| match tone {
                    Tone::Plain | Tone::Faint => Style::new(),
                    Tone::Strong => Style::new().bold(),
                    Tone::Blocking => Style::new().red().bold(),
                };
                (
                    "Result",
                    playback::lines(played, width)
                        .into_iter()
                        .map(|(tone, line)| Line::styled(line, style(tone)))
                        .collect(),
                )
            }
        }
    }
}

fn draw_form(frame: &mut Frame, area: Rect, form: &Form) {
    let width = usize::from(area.width);
    let label_width = form.fields.iter().map(|field| field.name.len()).max().unwrap_or(0) + 4;
    let focused = &form.fields[form.focus];
    let mut lines = Vec::new();
    for field in form.shown() {
        let is_focused = field.name == focused.name;
        let (text, column) = field.input.view(width.saturating_sub(label_width));
        let label = cell(&format!("{} {}", if is_focused { ">" } else { " " }, field.name), label_width);
        let value =
            if field.is_choice { format!("< {} >", if text.is_empty() { "unset" } else { &text }) } else { text };
        if is_focused && !field.is_choice {
            frame.set_cursor_position((area.x + (label_width + column) as u16, area.y + 1 + lines.len() as u16));
        }
        lines.push(Line::from_iter([if is_focused { label.bold() } else { label.into() }, value.into()]));
    }
    lines.push(Line::default());
    match &form.verdict {
        Some(Err(problem)) => lines.extend(paragraph(problem, width, "not yet: ", Style::new().red())),
        Some(Ok(notes)) if notes.is_empty() => lines.push("ready: press enter".green().into()),
        Some(Ok(notes)) => {
            lines.extend(notes.iter().flat_map(|note| paragraph(note, width, "note: ", Style::new().magenta())))
        }
        None => lines.push(Line::default()),
    }
    lines.push(Line::default());
    lines.extend(paragraph(focused.hint, width, "", Style::new()));
    let offers: Vec<&str> = focused.completions().filter(|offer| !offer.is_empty()).take(MAX_OFFERS).collect();
    if !offers.is_empty() {
        lines.extend(paragraph(&offers.join(" "), width, "", Style::new().cyan()));
    }
    pane(frame, area, &form.title, lines, &mut 0);
}
