//! The browser's state, kept in step with the files.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dialog::Dialog;
use super::history::History;
use super::input::Input;
use crate::audit;
use crate::lint::{self, Finding, Options, Report};
use crate::settings::{Config, Hook, HookFile, Selection, Source, State};
use crate::text::Disk;

pub struct Browser {
    pub(super) config: Config,
    selection: Selection,
    /// The hooks that pass the selection and the filter, in the order shown.
    pub(super) hooks: Vec<Hook>,
    pub(super) cursor: usize,
    /// The first row of the list, and of the detail pane, that is on the screen.
    pub(super) list_top: usize,
    pub(super) detail_top: usize,
    pub(super) filter: Input,
    pub(super) is_filtering: bool,
    /// `None` until the screen has been drawn once.
    pub(super) report: Option<Report>,
    /// What each hook does, by ID. It is filled together with the report.
    pub(super) summaries: FxHashMap<String, String>,
    pub(super) history: History,
    pub(super) dialog: Option<Dialog>,
    pub(super) message: Option<Message>,
    pub(super) has_colour: bool,
    pub(super) is_finished: bool,
    stamps: Vec<(PathBuf, Stamp)>,
}

pub(super) struct Message {
    pub text: String,
    pub is_error: bool,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &PathBuf) -> Stamp {
    std::fs::metadata(path).ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}

impl Browser {
    pub fn new(config: Config, selection: Selection, has_colour: bool) -> Self {
        let mut browser = Self {
            config,
            selection,
            hooks: Vec::new(),
            cursor: 0,
            list_top: 0,
            detail_top: 0,
            filter: Input::default(),
            is_filtering: false,
            report: None,
            summaries: FxHashMap::default(),
            history: History::default(),
            dialog: None,
            message: None,
            has_colour,
            is_finished: false,
            stamps: Vec::new(),
        };
        browser.watch_and_list();
        browser
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(super) fn selected(&self) -> Option<&Hook> {
        self.hooks.get(self.cursor)
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    pub(super) fn complain(&mut self, error: &anyhow::Error) {
        self.message = Some(Message { text: crate::text::sentence(&format!("{error:#}")), is_error: true });
    }

    /// Does one piece of the work that can wait until the screen is drawn. Returns whether there was any.
    pub fn catch_up(&mut self) -> bool {
        if self.reload_if_changed() || self.catch_up_dialog() {
            return true;
        }
        if self.report.is_some() {
            return self.history.catch_up(&self.config);
        }
        let hooks: Vec<&Hook> = self.config.hooks.iter().collect();
        let summaries = audit::summaries(&hooks, &self.config.environment, &Disk);
        self.summaries = hooks.iter().map(|hook| hook.id.clone()).zip(summaries).collect();
        let report = self.lint().inspect_err(|error| self.complain(error)).unwrap_or_default();
        let scripts = report.findings.iter().map(|finding| finding.place.path.clone());
        self.stamps.extend(
            scripts.collect::<std::collections::BTreeSet<_>>().into_iter().map(|path| (path.clone(), stamp(&path))),
        );
        self.report = Some(report);
        true
    }

    /// As `hookctl lint`, it leaves policy and installed plugins alone.
    fn lint(&self) -> Result<Report> {
        let mut own = self.config.clone();
        let is_own = |file: &HookFile| {
            let is_installed = file.owner.as_ref().is_some_and(|owner| owner.is_plugin)
                && file.scope(&self.config.environment).is_none();
            file.source != Source::Managed && !is_installed
        };
        own.files.retain(|file| is_own(file));
        own.hooks.retain(|hook| is_own(&hook.file));
        lint::lint_config(&own, &Disk, &Options::default())
    }

    pub(super) fn reload_if_changed(&mut self) -> bool {
        let Some((path, _)) = self.stamps.iter().find(|(path, seen)| stamp(path) != *seen) else { return false };
        self.say(format!("{} has changed, and was read again.", self.config.environment.display(path)));
        self.reload();
        true
    }

    /// A hook that was not there before becomes the selected one if `follows_new` is set.
    pub(super) fn reload_following(&mut self, follows_new: bool) {
        let known: FxHashSet<String> = self.config.hooks.iter().map(|hook| hook.id.clone()).collect();
        match Config::load(&Disk, &self.config.environment, &self.config.request) {
            Ok(config) => self.config = config,
            Err(error) => self.complain(&error),
        }
        self.report = None;
        self.watch_and_list();
        let new = self.hooks.iter().position(|hook| follows_new && !known.contains(&hook.id));
        self.cursor = new.unwrap_or(self.cursor);
    }

    pub(super) fn reload(&mut self) {
        self.reload_following(false);
    }

    fn watch_and_list(&mut self) {
        self.stamps = self.config.files.iter().map(|file| (file.path.clone(), stamp(&file.path))).collect();
        self.apply_filter();
    }

    /// Keeps the selected hook selected if it is still listed.
    pub(super) fn apply_filter(&mut self) {
        let selected = self.selected().map(|hook| hook.id.clone());
        let filter = self.filter.text().to_lowercase();
        let fits = |hook: &&Hook| {
            let facts = || {
                [
                    hook.id.as_str(),
                    &hook.event_name,
                    &hook.trigger(),
                    &hook.handler.summary(),
                    &hook.file.origin(),
                    hook.state.label(),
                ]
                .join(" ")
                .to_lowercase()
            };
            filter.split_whitespace().all(|word| facts().contains(word))
        };
        self.hooks = self.config.select(&self.selection).into_iter().filter(fits).cloned().collect();
        let kept = self.hooks.iter().position(|hook| Some(&hook.id) == selected.as_ref());
        self.cursor = kept.unwrap_or(self.cursor.min(self.hooks.len().saturating_sub(1)));
    }

    pub(super) fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    /// Those about the hook itself, and those about its file that touch it or keep it from loading.
    pub(super) fn findings_of<'a>(&'a self, hook: &'a Hook) -> impl Iterator<Item = &'a Finding> {
        self.findings().iter().filter(|finding| match finding.hooks.as_slice() {
            [] => {
                finding.place.path == hook.file.path
                    && (matches!(hook.state, State::Dropped(_)) || hook.span().contains(&finding.place.span.start))
            }
            hooks => hooks.iter().any(|about| about.id == hook.id),
        })
    }
}
