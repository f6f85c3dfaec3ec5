//! `hookctl show` on a terminal. It plans and writes through the same operations as the commands.

mod actions;
mod browser;
mod detail;
mod dialog;
mod dialog_view;
mod editor;
mod form;
mod history;
mod input;
mod list;
mod parts;
mod purposes;
mod view;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
pub use browser::Browser;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyEventKind};

use crate::platform::ENDING_SIGNALS;
use crate::settings::{Config, Selection};

/// How often the files, and a hook that is being run, are looked at.
const TICK: Duration = Duration::from_millis(100);

pub fn browse(config: Config, selection: Selection, has_colour: bool) -> Result<()> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in ENDING_SIGNALS {
        signal_hook::flag::register(*signal, is_signalled.clone())?;
    }
    let mut browser = Browser::new(config, selection, has_colour);
    // This also installs a panic hook that restores the terminal.
    let mut terminal = ratatui::try_init()?;
    let result = interact(&mut terminal, &mut browser, &is_signalled);
    browser.stop_running();
    ratatui::restore();
    result
}

fn interact(terminal: &mut DefaultTerminal, browser: &mut Browser, is_signalled: &AtomicBool) -> Result<()> {
    let mut needs_drawing = true;
    while !browser.is_finished() && !is_signalled.load(Ordering::Relaxed) {
        // Keys that are waiting, as in a paste, come before any slow work.
        if !event::poll(Duration::ZERO)? {
            if needs_drawing {
                terminal.draw(|frame| browser.draw(frame))?;
            }
            needs_drawing = browser.catch_up();
            if needs_drawing || !event::poll(TICK)? {
                continue;
            }
        }
        needs_drawing = true;
        if let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
            && let Some(mut editor) = browser.press(key)
        {
            terminal.show_cursor()?;
            ratatui::restore();
            let status = editor.status();
            // A Ctrl-C in the editor was not meant for us.
            is_signalled.store(false, Ordering::Relaxed);
            *terminal = ratatui::try_init()?;
            browser.back_from_editor(status);
        }
    }
    Ok(())
}
