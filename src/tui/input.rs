//! One line of text that is being typed.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_width::UnicodeWidthStr;

use crate::redact;
use crate::text::{printable, shorten, shorten_start};

#[derive(Clone, Debug, Default)]
pub struct Input {
    text: String,
    /// A byte offset.
    cursor: usize,
}

impl Input {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cursor: text.len(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_at_end(&self) -> bool {
        self.cursor == self.text.len()
    }

    pub fn press(&mut self, key: KeyEvent) {
        let previous = self.text.floor_char_boundary(self.cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary(self.cursor + 1);
        // AltGr, which many keyboards need for `|` and `\`, arrives as both Ctrl and Alt.
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
        match (key.code, is_control) {
            (KeyCode::Left, _) => self.cursor = previous,
            (KeyCode::Right, _) => self.cursor = next,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = self.text.len(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.delete_back_to(previous),
            (KeyCode::Char('u'), true) => self.delete_back_to(0),
            (KeyCode::Char('w'), true) => {
                self.delete_back_to(self.text[..self.cursor].trim_end().rfind(' ').map_or(0, |at| at + 1))
            }
            (KeyCode::Delete, _) => self.text.replace_range(self.cursor..next, ""),
            (KeyCode::Char(character), false) => {
                self.text.insert(self.cursor, character);
                self.cursor += character.len_utf8();
            }
            _ => {}
        }
    }

    fn delete_back_to(&mut self, start: usize) {
        self.text.replace_range(start..self.cursor, "");
        self.cursor = start;
    }

    /// The part around the cursor that fits `width`, and the cursor's column in it.
    pub fn view(&self, width: usize) -> (String, usize) {
        let masked = redact::text(&self.text);
        let (before, after) = masked.split_at(masked.floor_char_boundary(self.cursor));
        let before = shorten_start(&printable(before), width.saturating_sub(2));
        (shorten(&format!("{before}{}", printable(after)), width).into_owned(), before.width())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_keys_delete_back_from_the_cursor() {
        for (key, left) in [('h', "make chk"), ('w', "make k"), ('u', "k")] {
            let mut input = Input::new("make chék");
            input.press(KeyEvent::from(KeyCode::Left));
            input.press(KeyEvent::new(KeyCode::Char(key), KeyModifiers::CONTROL));
            assert_eq!(input.text, left);
        }
    }
}
