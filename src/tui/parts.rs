//! What every screen is made of. Only the terminal's named colours are used, which suit light and dark themes.

use ratatui::prelude::*;
use ratatui::widgets::{Block, Borders, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::lint::Severity;
use crate::settings::State;
use crate::text::{count, printable, shorten, wrap};

/// Users' text, made safe and cut or padded to exactly `width`.
pub fn cell(text: &str, width: usize) -> String {
    let text = shorten(&printable(text), width).into_owned();
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// Users' text, made safe and wrapped after a label.
pub fn paragraph(text: &str, width: usize, label: &str, style: Style) -> Vec<Line<'static>> {
    let label = printable(label);
    let room = width.saturating_sub(label.width()).max(1);
    let wrapped = wrap(&printable(text), room, "", "");
    let pieces = wrapped.split('\n').flat_map(|line| textwrap::wrap(line, room));
    let lines = pieces.enumerate().map(|(index, piece)| {
        let start = if index == 0 { label.to_string() } else { " ".repeat(label.width()) };
        Line::from_iter([start.bold(), Span::styled(piece.into_owned(), style)])
    });
    lines.collect()
}

pub fn state_style(state: &State) -> Style {
    match state {
        State::Active => Style::new().green(),
        State::Conditional(_) => Style::new().cyan(),
        State::Duplicate { .. } | State::Disabled(_) => Style::new().magenta(),
        State::Dropped(_) => Style::new().red(),
    }
}

pub fn severity_style(severity: Severity) -> Style {
    [Style::new().cyan(), Style::new().magenta(), Style::new().red()][severity as usize]
}

/// Key hints are separated by two spaces, and each starts with its key.
pub fn key_lines(keys: &str, width: usize) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for hint in keys.split("  ") {
        let (key, meaning) = hint.split_once(' ').unwrap_or((hint, ""));
        let spans = [key.to_owned().bold(), format!(" {meaning}  ").into()];
        match lines.last_mut().filter(|line| line.width() + hint.width() <= width) {
            Some(line) => line.extend(spans),
            None => lines.push(Line::from_iter(spans)),
        }
    }
    lines
}

/// Draws a titled pane, moving `top` back if it lies beyond the end.
pub fn pane(frame: &mut Frame, area: Rect, title: &str, lines: Vec<Line<'static>>, top: &mut usize) {
    let height = usize::from(area.height.saturating_sub(1));
    *top = (*top).min(lines.len().saturating_sub(height));
    let more = lines.len().saturating_sub(*top + height);
    let mut block = Block::new().borders(Borders::TOP).title(format!("─ {} ", printable(title)).bold());
    if more > 0 {
        block = block.title(Line::from(format!(" {} below ─", count(more, "more line"))).right_aligned());
    }
    frame.render_widget(
        Paragraph::new(lines.into_iter().skip(*top).take(height).collect::<Vec<_>>()).block(block),
        area,
    );
}
