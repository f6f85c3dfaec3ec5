//! A form: its fields, and the keys that move through them.

use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::input::Input;
use super::purposes::Purpose;

pub struct Form {
    pub title: String,
    pub purpose: Purpose,
    pub fields: Vec<Field>,
    pub focus: usize,
    /// What stands in the way, or what the user should know. `None` after a key, until it is checked again.
    pub verdict: Option<Result<Vec<String>, String>>,
    /// The letters typed so far to jump to a choice.
    typed: String,
}

pub struct Field {
    pub name: &'static str,
    pub input: Input,
    pub initial: String,
    /// Values to complete or to choose from.
    pub offers: Vec<&'static str>,
    /// Only one of the offers is allowed.
    pub is_choice: bool,
    pub is_hidden: bool,
    pub hint: &'static str,
}

impl Field {
    pub fn text(name: &'static str, initial: &str, hint: &'static str) -> Self {
        Self {
            name,
            input: Input::new(initial),
            initial: initial.into(),
            offers: Vec::new(),
            is_choice: false,
            is_hidden: false,
            hint,
        }
    }

    pub fn choice(
        name: &'static str,
        initial: &str,
        offers: impl IntoIterator<Item = &'static str>,
        hint: &'static str,
    ) -> Self {
        Self { offers: offers.into_iter().collect(), is_choice: true, ..Self::text(name, initial, hint) }
    }

    /// The offers that go on from the name being typed, which in a list is the last.
    pub fn completions(&self) -> impl Iterator<Item = &'static str> {
        let start = self.input.text().rsplit('|').next().unwrap_or_default().to_lowercase();
        self.offers.iter().copied().filter(move |offer| self.is_choice || offer.to_lowercase().starts_with(&start))
    }

    fn cycle(&mut self, step: isize) {
        let index = self.offers.iter().position(|offer| *offer == self.input.text()).unwrap_or(0);
        self.input = Input::new(self.offers[(index as isize + step).rem_euclid(self.offers.len() as isize) as usize]);
    }

    fn complete(&mut self) {
        let first = self.completions().next();
        if let Some(offer) = first {
            let kept = self.input.text().rfind('|').map_or(0, |at| at + 1);
            self.input = Input::new(format!("{}{offer}", &self.input.text()[..kept]));
        }
    }
}

impl Form {
    pub fn new(title: impl Into<String>, purpose: Purpose, fields: Vec<Field>) -> Self {
        let mut form = Self { title: title.into(), purpose, fields, focus: 0, verdict: None, typed: String::new() };
        form.adapt();
        form.focus = form.fields.iter().position(|field| !field.is_hidden).unwrap_or(0);
        form
    }

    /// `None` if the field is hidden or empty.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.shown().find(|field| field.name == name).map(|field| field.input.text()).filter(|text| !text.is_empty())
    }

    pub fn shown(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.is_hidden)
    }

    pub fn press(&mut self, key: KeyEvent) {
        let typed = std::mem::take(&mut self.typed);
        let field = &mut self.fields[self.focus];
        match (key.code, field.is_choice) {
            (KeyCode::Down | KeyCode::Tab, _) => return self.move_focus(1),
            (KeyCode::Up | KeyCode::BackTab, _) => return self.move_focus(self.fields.len() - 1),
            (KeyCode::Right | KeyCode::Char(' '), true) => field.cycle(1),
            (KeyCode::Left, true) => field.cycle(-1),
            (KeyCode::Char(letter), true) => {
                let starting = |start: &String| {
                    field.offers.iter().find(|offer| offer.to_lowercase().starts_with(&start.to_lowercase()))
                };
                let attempts = [format!("{typed}{letter}"), letter.to_string()];
                if let Some((offer, start)) = attempts.into_iter().find_map(|start| Some((*starting(&start)?, start))) {
                    (field.input, self.typed) = (Input::new(offer), start);
                }
            }
            (_, true) => {}
            (KeyCode::Right, false) if field.input.is_at_end() => field.complete(),
            (_, false) => field.input.press(key),
        }
        self.verdict = None;
        self.adapt();
    }

    fn move_focus(&mut self, step: usize) {
        let count = self.fields.len();
        let mut next = (1..=count).map(|times| (self.focus + times * step) % count);
        self.focus = next.find(|&index| !self.fields[index].is_hidden).unwrap_or(self.focus);
    }
}
