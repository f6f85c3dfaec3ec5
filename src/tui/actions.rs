//! What the keys of the list do.

use std::io;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, anyhow, ensure};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::dialog::{Choice, Dialog, Page, moved};
use super::form::Form;
use super::input::Input;
use super::{Browser, editor};
use crate::claude::Event;
use crate::edit::recipes::RECIPES;
use crate::edit::{self, Change, Store, Undo};
use crate::lint::{self, Finding};
use crate::script;
use crate::settings::{Hook, Scope};
use crate::text::sentence;

impl Browser {
    /// Returns the editor to start, if the key asks for one.
    pub fn press(&mut self, key: KeyEvent) -> Option<Command> {
        if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL {
            self.is_finished = true;
            return None;
        }
        self.message = None;
        let seen = self.selected().map(|hook| hook.id.clone());
        // The key was meant for the hook on the screen, not for one that has taken its place.
        if self.reload_if_changed() && self.dialog.is_none() && self.selected().map(|hook| &hook.id) != seen.as_ref() {
            return None;
        }
        let result = match self.dialog.take() {
            Some(dialog) => self.press_in(dialog, key),
            None if self.is_filtering => {
                self.press_in_filter(key);
                Ok(None)
            }
            // Ctrl-U is no `u`.
            None if key.modifiers == KeyModifiers::CONTROL => Ok(None),
            None => self.press_in_list(key.code),
        };
        result.inspect_err(|error| self.complain(error)).ok()?
    }

    fn press_in_filter(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Enter => self.is_filtering = false,
            KeyCode::Esc => (self.is_filtering, self.filter) = (false, Input::default()),
            KeyCode::Up | KeyCode::Down => self.move_cursor(key.code),
            _ => self.filter.press(key),
        }
        self.apply_filter();
    }

    fn move_cursor(&mut self, key: KeyCode) {
        (self.cursor, self.detail_top) = (moved(self.cursor, key).min(self.hooks.len().saturating_sub(1)), 0);
    }

    fn press_in_list(&mut self, key: KeyCode) -> Result<Option<Command>> {
        match key {
            KeyCode::Char('q') => self.is_finished = true,
            KeyCode::Char('/') => self.is_filtering = true,
            KeyCode::Esc => self.press_in_filter(key.into()),
            KeyCode::Char('J') | KeyCode::Right => self.detail_top += 3,
            KeyCode::Char('K') | KeyCode::Left => self.detail_top = self.detail_top.saturating_sub(3),
            KeyCode::Char('?') => self.dialog = Some(Dialog::page(Page::Help)),
            KeyCode::Char('l') => self.dialog = Some(Dialog::page(Page::Findings)),
            KeyCode::Char('u') => self.undo()?,
            KeyCode::Enter if self.config.hooks.is_empty() => return self.offer("Add", additions()),
            KeyCode::Char('a') => return self.offer("Add", additions()),
            KeyCode::Char('f') => return self.offer("Fix", self.fixes()?),
            KeyCode::Char('o') => return self.offer("Open", self.places()?),
            KeyCode::Char(letter @ (' ' | 'e' | 'd' | 'm' | 'r')) => {
                let hook = self.selected().context("no hook is selected; `a` adds one")?.clone();
                return self.act_on(&hook, letter);
            }
            _ => self.move_cursor(key),
        }
        Ok(None)
    }

    fn act_on(&mut self, hook: &Hook, letter: char) -> Result<Option<Command>> {
        if letter == 'r' {
            self.dialog = Some(Dialog::Form(Form::run(hook, hook.event.context("Claude Code has no such event")?)));
            return Ok(None);
        }
        edit::check_editable(&self.config, hook)?;
        match letter {
            ' ' => self.write(&edit::set_enabled(&self.config, &[hook], hook.handler.is_switched_off())?)?,
            'e' => self.dialog = Some(Dialog::Form(Form::edit(hook))),
            'd' => self.dialog = self.preview(edit::remove(&self.config, &[hook])?, None),
            _ => {
                let environment = &self.config.environment;
                let others =
                    Scope::available(environment).into_iter().filter(|scope| scope.path(environment) != hook.file.path);
                let item = |scope: Scope| {
                    (
                        format!("{scope:9}{}", environment.display(&scope.path(environment))),
                        Choice::MoveTo(hook.id.clone(), scope),
                    )
                };
                return self.offer("Move to", others.map(item).collect());
            }
        }
        Ok(None)
    }

    /// A menu, unless there is only one thing to choose.
    fn offer(&mut self, title: &'static str, mut items: Vec<(String, Choice)>) -> Result<Option<Command>> {
        if items.len() == 1 {
            return self.choose(items.remove(0).1);
        }
        self.dialog = Some(Dialog::Menu { title, items, cursor: 0 });
        Ok(None)
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Result<Option<Command>> {
        let event = self.selected().and_then(|hook| hook.event).map_or_else(|| Event::parse("PreToolUse"), Ok)?;
        self.dialog = match choice {
            Choice::OwnHook => Some(Dialog::Form(Form::add(event, &self.config.environment))),
            Choice::Recipe(recipe) => Some(Dialog::Form(Form::recipe(recipe, event, &self.config.environment))),
            Choice::MoveTo(id, scope) => {
                self.preview(edit::move_to(&self.config, self.config.find(&id)?, scope)?, None)
            }
            Choice::Fix(finding) => self.preview(lint::fix_one(&finding, &self.config.environment)?, None),
            Choice::Open(path, line) => {
                return Ok(Some(editor::command(&path, line, self.config.environment.platform)));
            }
        };
        Ok(None)
    }

    /// Those of the selected hook; if it has none, all.
    fn fixes(&self) -> Result<Vec<(String, Choice)>> {
        let item = |finding: &Finding| {
            let fix = finding.fix.as_ref()?;
            let place = format!("{}:{}", self.config.environment.display(&fix.path), finding.place.start().line);
            Some((
                format!("{}{}, in {place}", fix.title, if fix.is_safe { "" } else { " (unsafe)" }),
                Choice::Fix(Box::new(finding.clone())),
            ))
        };
        let own: Vec<_> =
            self.selected().into_iter().flat_map(|hook| self.findings_of(hook)).filter_map(item).collect();
        let items = if own.is_empty() { self.findings().iter().filter_map(item).collect() } else { own };
        ensure!(!items.is_empty(), "there is no finding with a fix");
        Ok(items)
    }

    /// The hook's place in its file, then its scripts, each at its first finding.
    fn places(&self) -> Result<Vec<(String, Choice)>> {
        let environment = &self.config.environment;
        let line_in = |path: &std::path::Path| {
            self.findings()
                .iter()
                .find(|finding| finding.place.path == path)
                .map_or(1, |finding| finding.place.start().line)
        };
        let places: Vec<_> = match self.selected() {
            Some(hook) => {
                let scripts = script::files_of(hook, environment).into_iter().filter(|script| script.exists);
                [(hook.file.path.clone(), hook.line())]
                    .into_iter()
                    .chain(scripts.map(|script| (script.path.clone(), line_in(&script.path))))
                    .collect()
            }
            None => self
                .config
                .files
                .iter()
                .filter(|file| file.problem().is_some())
                .map(|file| (file.path.clone(), line_in(&file.path)))
                .collect(),
        };
        let items: Vec<_> = places
            .into_iter()
            .filter(|(path, _)| path.is_absolute())
            .map(|(path, line)| (format!("{}:{line}", environment.display(&path)), Choice::Open(path, line)))
            .collect();
        ensure!(!items.is_empty(), "there is no file to open");
        Ok(items)
    }

    pub(super) fn back_from_editor(&mut self, status: io::Result<ExitStatus>) {
        self.reload();
        if let Err(error) = status {
            self.complain(&anyhow!("cannot start the editor ({error}); set EDITOR"));
        }
    }

    pub(super) fn write(&mut self, change: &Change) -> Result<()> {
        let written = Store::lock(&self.config.environment).and_then(|store| store.commit(change));
        self.reload_following(written.is_ok());
        written.map(|()| self.tell(change))
    }

    fn undo(&mut self) -> Result<()> {
        let environment = self.config.environment.clone();
        let store = Store::lock(&environment)?;
        let undo = Undo::plan(&environment, false)?;
        store.undo(&undo)?;
        self.reload_following(true);
        self.tell(&undo.change);
        Ok(())
    }

    pub(super) fn tell(&mut self, change: &Change) {
        self.say(
            [&change.summary].into_iter().chain(&change.notes).map(|text| sentence(text)).collect::<Vec<_>>().join(" "),
        );
    }
}

fn additions() -> Vec<(String, Choice)> {
    let recipes =
        RECIPES.iter().map(|recipe| (format!("{:17}{}", recipe.name, recipe.summary), Choice::Recipe(recipe)));
    [(format!("{:17}Choose the event, the matcher and what to run", "your own hook"), Choice::OwnHook)]
        .into_iter()
        .chain(recipes)
        .collect()
}
