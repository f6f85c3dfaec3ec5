//! The list of hooks, by event.

use ratatui::prelude::*;

use super::Browser;
use super::parts::{cell, paragraph, severity_style, state_style};
use crate::edit::recipes::RECIPES;
use crate::settings::Hook;

enum Row<'a> {
    /// All of the event's hooks.
    Event(&'a [Hook]),
    Hook(usize),
}

impl Browser {
    fn rows(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        let mut next = 0;
        for of_event in self.hooks.chunk_by(|a, b| a.event_name == b.event_name) {
            rows.push(Row::Event(of_event));
            rows.extend((next..next + of_event.len()).map(Row::Hook));
            next += of_event.len();
        }
        rows
    }

    pub(super) fn list_height(&self) -> usize {
        self.rows().len()
    }

    /// Scrolls just enough to show the selected hook and the row above it, which may name its event.
    pub(super) fn list_lines(&mut self, width: usize, height: usize) -> Vec<Line<'static>> {
        let rows = self.rows();
        let selected =
            rows.iter().position(|row| matches!(row, Row::Hook(index) if *index == self.cursor)).unwrap_or(0);
        let top = self
            .list_top
            .min(rows.len().saturating_sub(height))
            .min(selected.saturating_sub(1))
            .max((selected + 1).saturating_sub(height));
        let lines = rows.iter().skip(top).take(height).map(|row| match row {
            Row::Event(hooks) => Line::from(cell(&format!("{} ({})", hooks[0].event_name, hooks.len()), width)).bold(),
            Row::Hook(index) => self.hook_line(&self.hooks[*index], *index == self.cursor, width),
        });
        let lines = lines.collect();
        self.list_top = top;
        lines
    }

    fn hook_line(&self, hook: &Hook, is_selected: bool, width: usize) -> Line<'static> {
        const FIXED_WIDTH: usize = 27;
        let worst = self.findings_of(hook).map(|finding| finding.severity).max();
        let mark = worst.map_or(Span::raw("  "), |severity| {
            Span::styled(["i ", "! ", "x "][severity as usize], severity_style(severity))
        });
        let room = width.saturating_sub(FIXED_WIDTH);
        let trigger_width = (room / 3).min(28);
        let roots = ["\"$CLAUDE_PROJECT_DIR\"/", "${CLAUDE_PROJECT_DIR}/", "$CLAUDE_PROJECT_DIR/", "…/.claude/hooks/"];
        let summary = roots.iter().fold(hook.handler.summary(), |summary, root| summary.replace(root, "…/"));
        let spans = [
            Span::raw(if is_selected { "> " } else { "  " }),
            mark,
            Span::styled(cell(hook.state.label(), 12), state_style(&hook.state)),
            Span::raw(cell(hook.file.source.name(), 9)),
            Span::raw(cell(&hook.trigger(), trigger_width) + "  "),
            Span::raw(cell(&summary, room - trigger_width)),
        ];
        match is_selected {
            true => Line::from_iter(spans.map(|span| span.style(Style::new()))).reversed(),
            false => Line::from_iter(spans),
        }
    }

    /// What stands in the place of an empty list.
    pub(super) fn welcome_lines(&self, width: usize) -> Vec<Line<'static>> {
        if !self.config.hooks.is_empty() {
            return paragraph("No hook fits. Esc clears the filter; `a` adds a hook.", width, "", Style::new());
        }
        let mut lines =
            paragraph("No hooks yet. Press `a` to add one of your own, or a recipe:", width, "", Style::new());
        lines.push(Line::default());
        lines.extend(
            RECIPES
                .iter()
                .map(|recipe| Line::from_iter([cell(&format!("  {}", recipe.name), 19).bold(), recipe.summary.into()])),
        );
        lines
    }
}
