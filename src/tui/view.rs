//! Draws the frame: the header, the list with its details, messages and keys.

use ratatui::prelude::*;
use ratatui::widgets::{Block, Borders, Paragraph};

use super::Browser;
use super::dialog::{Dialog, Page};
use super::parts::{cell, key_lines, pane, paragraph};
use crate::text::{count, sentence};

/// From here on the detail pane stands beside the list.
const WIDE: u16 = 140;

const LIST_KEYS: &str = "↑↓/jk select  space on/off  / filter  a add  e edit  d delete  m move  r run  f fix  o open  l findings  u undo  ←→ scroll details  ? help  q quit";

impl Browser {
    pub fn draw(&mut self, frame: &mut Frame) {
        let width = usize::from(frame.area().width);
        let mut footer = self.message_lines(width);
        footer.truncate(usize::from(frame.area().height / 4));
        footer.extend(key_lines(self.keys(), width));
        let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(footer.len() as u16 + 1)];
        let [header, body, bottom] = frame.area().layout(&Layout::vertical(heights));
        self.draw_header(frame, header);
        frame.render_widget(Paragraph::new(footer).block(Block::new().borders(Borders::TOP)), bottom);
        match self.dialog.take() {
            Some(mut dialog) => {
                self.draw_dialog(frame, body, &mut dialog);
                self.dialog = Some(dialog);
            }
            None => self.draw_list(frame, body),
        }
        if !self.has_colour {
            frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
        }
    }

    fn keys(&self) -> &'static str {
        match &self.dialog {
            None if self.is_filtering => "enter keep the filter  esc clear it  ↑↓ select",
            None => LIST_KEYS,
            Some(Dialog::Menu { .. }) => "↑↓ select  enter choose  esc cancel",
            Some(Dialog::Form(_)) => "↑↓/tab field  ←→ choose or complete  enter go on  esc cancel",
            Some(Dialog::Page { page: Page::Diff(_), .. }) => "enter/y write it  esc/n go back  ↑↓ scroll",
            Some(Dialog::Page { page: Page::Playback(_), .. }) => "esc change the event  q close  ↑↓ scroll",
            Some(Dialog::Page { .. }) => "esc close  ↑↓ scroll",
            Some(Dialog::Running { .. }) => "esc stop it",
        }
    }

    /// The last message; without one, what is wrong with the files.
    fn message_lines(&self, width: usize) -> Vec<Line<'static>> {
        match &self.message {
            Some(message) => paragraph(
                &message.text,
                width,
                "",
                if message.is_error { Style::new().red().bold() } else { Style::new() },
            ),
            None if self.dialog.is_some() => Vec::new(),
            None => self
                .config
                .all_notices()
                .iter()
                .flat_map(|notice| paragraph(&sentence(notice), width, "", Style::new().red()))
                .collect(),
        }
    }

    fn draw_header(&self, frame: &mut Frame, area: Rect) {
        let (shown, all) = (self.hooks.len(), self.config.hooks.len());
        let hooks = if shown == all { count(all, "hook") } else { format!("{shown} of {}", count(all, "hook")) };
        let findings = Some(self.findings().len())
            .filter(|&number| number > 0)
            .map_or(String::new(), |number| format!(", {}", count(number, "finding")));
        let tally = format!("{hooks}{findings}");
        let room = usize::from(area.width).saturating_sub(tally.len() + 10);
        let (filter, column) = self.filter.view(room.saturating_sub(1));
        let project = self.config.environment.project.file_name().unwrap_or_default().to_string_lossy();
        let middle = if self.is_filtering || !filter.is_empty() { format!("/{filter}") } else { project.into_owned() };
        frame.render_widget(
            Line::from_iter(["hookctl  ".bold(), format!("{} {tally}", cell(&middle, room)).into()]),
            area,
        );
        if self.is_filtering {
            frame.set_cursor_position((area.x + 10 + column as u16, area.y));
        }
    }

    fn draw_list(&mut self, frame: &mut Frame, area: Rect) {
        let Some(hook) = self.selected().cloned() else {
            return pane(frame, area, "Hooks", self.welcome_lines(area.width.into()), &mut 0);
        };
        let layout = match area.width >= WIDE {
            true => Layout::horizontal([Constraint::Fill(1); 2]).spacing(2),
            false => Layout::vertical([
                Constraint::Length((self.list_height() + 1).min(usize::from(area.height / 2)) as u16),
                Constraint::Fill(1),
            ]),
        };
        let [list, detail] = area.layout(&layout);
        let lines = self.list_lines(list.width.into(), list.height.saturating_sub(1).into());
        pane(frame, list, &format!("Hook {} of {}", self.cursor + 1, self.hooks.len()), lines, &mut 0);
        let lines = self.detail_lines(&hook, detail.width.into());
        pane(frame, detail, &format!("{} {}", hook.id, hook.event_name), lines, &mut self.detail_top);
    }
}
