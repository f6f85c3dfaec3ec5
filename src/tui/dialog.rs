//! What can be open over the list, and the keys that it takes.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::Ordering;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::Browser;
use super::form::Form;
use super::purposes::Purpose;
use crate::edit::Change;
use crate::edit::recipes::Recipe;
use crate::lint::Finding;
use crate::run::{self, Playback};
use crate::settings::Scope;

pub enum Dialog {
    Menu {
        title: &'static str,
        items: Vec<(String, Choice)>,
        cursor: usize,
    },
    Form(Form),
    /// Text to scroll through. Closing it goes back to the form that it came from, if any.
    Page {
        page: Page,
        top: usize,
        back: Option<Form>,
    },
    Running {
        task: JoinHandle<Result<Playback>>,
        options: run::Options,
        back: Form,
    },
}

pub enum Page {
    Help,
    Findings,
    /// Enter writes it.
    Diff(Change),
    Playback(Box<Playback>),
}

pub enum Choice {
    OwnHook,
    Recipe(&'static Recipe),
    /// With the hook's ID.
    MoveTo(String, Scope),
    Fix(Box<Finding>),
    Open(PathBuf, usize),
}

impl Dialog {
    pub fn page(page: Page) -> Self {
        Self::Page { page, top: 0, back: None }
    }
}

/// Where a key moves a position in a list. Beyond the end is for the caller to cut off.
pub fn moved(position: usize, key: KeyCode) -> usize {
    const PAGE: usize = 10;
    match key {
        KeyCode::Down | KeyCode::Char('j') => position.saturating_add(1),
        KeyCode::Up | KeyCode::Char('k') => position.saturating_sub(1),
        KeyCode::PageDown => position.saturating_add(PAGE),
        KeyCode::PageUp => position.saturating_sub(PAGE),
        KeyCode::Home | KeyCode::Char('g') => 0,
        KeyCode::End | KeyCode::Char('G') => usize::MAX,
        _ => position,
    }
}

impl Browser {
    /// Returns the editor to start, if the key asks for one.
    pub(super) fn press_in(&mut self, dialog: Dialog, key: KeyEvent) -> Result<Option<Command>> {
        self.dialog = match (dialog, key.code) {
            (Dialog::Form(_), KeyCode::Esc) | (Dialog::Menu { .. }, KeyCode::Esc | KeyCode::Char('q')) => None,
            (Dialog::Form(form), KeyCode::Enter) => self.submit(form),
            (Dialog::Form(mut form), _) => {
                form.press(key);
                Some(Dialog::Form(form))
            }
            (Dialog::Menu { mut items, cursor, .. }, KeyCode::Enter) => {
                return self.choose(items.swap_remove(cursor).1);
            }
            (Dialog::Menu { title, items, cursor }, code) => {
                Some(Dialog::Menu { title, cursor: moved(cursor, code).min(items.len() - 1), items })
            }
            (Dialog::Page { page: Page::Diff(change), .. }, KeyCode::Enter | KeyCode::Char('y')) => {
                return self.write(&change).map(|()| None);
            }
            (Dialog::Page { back, .. }, KeyCode::Esc | KeyCode::Enter | KeyCode::Char('n' | '?')) => {
                back.map(Dialog::Form)
            }
            (Dialog::Page { .. }, KeyCode::Char('q')) => None,
            (Dialog::Page { page, top, back }, code) => Some(Dialog::Page { page, top: moved(top, code), back }),
            (Dialog::Running { task, options, back }, code) => {
                options.stop.fetch_or(code == KeyCode::Esc, Ordering::Relaxed);
                Some(Dialog::Running { task, options, back })
            }
        };
        Ok(None)
    }

    fn submit(&mut self, mut form: Form) -> Option<Dialog> {
        match (form.plan(&self.config), &form.purpose) {
            (Err(error), _) => {
                form.verdict = Some(Err(format!("{error:#}")));
                Some(Dialog::Form(form))
            }
            (Ok(_), Purpose::Run(id, _)) => {
                let options = run::Options { only: Some(id.clone()), ..run::Options::default() };
                let (config, payload, shared) = (self.config.clone(), form.payload(&self.config), options.clone());
                Some(Dialog::Running {
                    task: std::thread::spawn(move || run::play(&config, payload?, &shared)),
                    options,
                    back: form,
                })
            }
            (Ok(change), _) => self.preview(change, Some(form)),
        }
    }

    /// The diff to confirm; if there is none, just a message.
    pub(super) fn preview(&mut self, change: Change, back: Option<Form>) -> Option<Dialog> {
        if change.files.is_empty() {
            self.tell(&change);
            return None;
        }
        Some(Dialog::Page { page: Page::Diff(change), top: 0, back })
    }

    /// Checks a form that has been typed in, or takes the result of a hook that has ended.
    pub(super) fn catch_up_dialog(&mut self) -> bool {
        match self.dialog.take() {
            Some(Dialog::Form(mut form)) if form.verdict.is_none() => {
                form.verdict =
                    Some(form.plan(&self.config).map(|change| change.notes).map_err(|error| format!("{error:#}")));
                self.dialog = Some(Dialog::Form(form));
            }
            Some(Dialog::Running { task, mut back, .. }) if task.is_finished() => {
                self.dialog = Some(match task.join().unwrap_or_else(|_| Err(anyhow!("the hook could not be run"))) {
                    Ok(playback) => Dialog::Page { page: Page::Playback(Box::new(playback)), top: 0, back: Some(back) },
                    Err(error) => {
                        back.verdict = Some(Err(format!("{error:#}")));
                        Dialog::Form(back)
                    }
                });
            }
            other => {
                self.dialog = other;
                return false;
            }
        }
        true
    }

    /// Ends a hook that is still running, so that it does not outlive the browser.
    pub(super) fn stop_running(&mut self) {
        if let Some(Dialog::Running { task, options, .. }) = self.dialog.take() {
            options.stop.store(true, Ordering::Relaxed);
            let _ = task.join();
        }
    }
}
