//! All hooks of a project, merged.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Entry, Environment, Format, Hook, HookFile, Request, Scope, Source, State, Switches, discovery, duplicates, hook,
    project,
};
use crate::claude::time_limit::{self, SESSION_END_VARIABLE};
use crate::claude::{Event, allowlist};
use crate::text::{Files, printable, short_hash};

/// Which hooks to list. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub event: Option<&'static Event>,
    pub sources: Vec<Source>,
}

impl Selection {
    pub fn has_source(&self, source: Source) -> bool {
        self.sources.is_empty() || self.sources.contains(&source)
    }
}

#[derive(Clone)]
pub struct Config {
    pub environment: Environment,
    pub request: Request,
    /// In the order of the merge, as are the hooks.
    pub files: Vec<Arc<HookFile>>,
    pub hooks: Vec<Hook>,
    /// What is wrong beyond any one file.
    notices: Vec<String>,
    /// Set when Claude Code, started where hookctl was, would not read the settings of a folder above.
    pub start_folder_notice: Option<String>,
}

impl Config {
    pub fn load(files: &dyn Files, environment: &Environment, request: &Request) -> Result<Self> {
        let (found, notices) = discovery::find(files, environment, request)?;
        let mut config = Self::merge(environment, request.clone(), found);
        config.notices.extend(notices);
        config.start_folder_notice = config.notice_of_settings_above(files);
        Ok(config)
    }

    fn notice_of_settings_above(&self, files: &dyn Files) -> Option<String> {
        let Environment { cwd, project, home, .. } = &self.environment;
        let settings_in = |folder: &Path| Scope::Project.path(&self.environment.in_project(folder));
        let has_own_hooks = self.hooks.iter().any(|hook| hook.file.source == Source::Project);
        let above = if cwd != project && files.exists(&settings_in(project)) {
            project
        } else {
            let root = project::top_of_checkout(files, project)?;
            let has_hooks =
                || !HookFile::read(files, &settings_in(root), Source::Project, Format::Settings).entries.is_empty();
            (!has_own_hooks && root != project && root != home && has_hooks()).then_some(root)?
        };
        Some(format!(
            "Claude Code started in this folder would not read {}; start it in {}",
            self.environment.display(&settings_in(above)),
            printable(&above.to_string_lossy())
        ))
    }

    /// One file on its own, of the kind that its name suggests.
    pub fn of_file(files: &dyn Files, environment: &Environment, path: &Path) -> Self {
        let file = discovery::read_alone(files, path);
        Self::merge(environment, Request::of(&[]), file.into_iter().map(Arc::new).collect())
    }

    fn merge(environment: &Environment, request: Request, files: Vec<Arc<HookFile>>) -> Self {
        let switches = Switches::new(&files);
        let refusal = switches.refusal_to_start(!request.plugin_dirs.is_empty());
        let refusal = refusal
            .map(|(file, why)| format!("Claude Code will not start: {}, {why}", environment.display(&file.path)));
        let count = files.iter().map(|file| file.entries.len()).sum();
        let mut taken = FxHashSet::with_capacity_and_hasher(count, Default::default());
        let mut copies: FxHashMap<String, usize> = FxHashMap::default();
        let mut hooks = Vec::with_capacity(count);
        for file in files.iter().filter(|file| !file.entries.is_empty()) {
            let block =
                refusal.as_ref().map(|_| "Claude Code will not start".to_owned()).or_else(|| switches.block(file));
            let allowed_urls = switches.allowlist("allowedHttpHookUrls", file.source);
            let origin = file.origin();
            for (index, entry) in file.entries.iter().enumerate() {
                // Only exact copies, and the rare collision, need a counter to tell them apart.
                let content = [&*origin, &entry.content()].join("\0");
                let mut id = short_hash(&content);
                while !taken.insert(id.clone()) {
                    let copy = copies.entry(content.clone()).and_modify(|copy| *copy += 1).or_insert(2);
                    id = short_hash(&format!("{copy}\0{content}"));
                }
                let state = state_of(file, entry, block.as_deref(), allowed_urls.as_deref());
                hooks.push(Hook { id, file: file.clone(), index, state });
            }
        }
        duplicates::mark(&mut hooks);
        Self {
            environment: environment.clone(),
            request,
            files,
            hooks,
            notices: refusal.into_iter().collect(),
            start_folder_notice: None,
        }
    }

    pub fn switches(&self) -> Switches<'_> {
        Switches::new(&self.files)
    }

    /// The seconds after which Claude Code kills a hook. `inherited` is [`SESSION_END_VARIABLE`] as Claude Code gets
    /// it from outside; the settings' `env` goes before that.
    pub fn time_limit(&self, hook: &Hook, event: &Event, inherited: Option<&str>) -> f64 {
        if !event.has_shared_time_limit {
            return hook.handler.timeout_on(event);
        }
        let variable = self.switches().env().remove(SESSION_END_VARIABLE);
        let counts = |other: &&Hook| {
            other.event == Some(event) && other.state.is_live() && other.file.format == Format::Settings
        };
        let timeouts = self.hooks.iter().filter(counts).filter_map(|other| other.handler.timeout());
        time_limit::seconds(event, &hook.handler, variable.as_deref().or(inherited), timeouts)
    }

    /// By event in the order of a session's life, unknown events last.
    pub fn select(&self, selection: &Selection) -> Vec<&Hook> {
        let is_selected = |hook: &&Hook| {
            selection.has_source(hook.file.source) && selection.event.is_none_or(|event| hook.event == Some(event))
        };
        let mut hooks: Vec<&Hook> = self.hooks.iter().filter(is_selected).collect();
        hooks.sort_by_cached_key(|hook| (hook.event.map_or(usize::MAX, Event::order), &hook.event_name));
        hooks
    }

    /// All that a user should know besides each hook's state.
    pub fn all_notices(&self) -> Vec<String> {
        let skipped = self.files.iter().filter_map(|file| {
            let part = if file.keeps_other_settings() { "the hooks of " } else { "" };
            Some(format!("Claude Code skips {part}{}: {}", self.environment.display(&file.path), file.problem()?))
        });
        self.notices.iter().cloned().chain(skipped).chain(self.start_folder_notice.clone()).collect()
    }

    /// The one hook whose ID starts with `prefix`.
    pub fn find(&self, prefix: &str) -> Result<&Hook> {
        let lower = prefix.to_lowercase();
        let found: Vec<&Hook> =
            self.hooks.iter().filter(|hook| !lower.is_empty() && hook.id.starts_with(&lower)).collect();
        match found.as_slice() {
            [hook] => Ok(hook),
            [] => bail!("no hook has the ID `{prefix}`; `hookctl show` lists them"),
            _ => {
                let line = |hook: &&Hook| {
                    format!("\n  {}  {}  {}  {}", hook.id, hook.file.source, hook.event_name, hook.handler.summary())
                };
                bail!("`{prefix}` is the start of several IDs:{}", found.iter().map(line).collect::<String>())
            }
        }
    }

    /// "path:line"
    pub fn place_of(&self, hook: &Hook) -> String {
        format!("{}:{}", self.environment.display(&hook.file.path), hook.line())
    }
}

fn state_of(file: &HookFile, entry: &Entry, block: Option<&str>, allowed_urls: Option<&[&str]>) -> State {
    let url = entry.handler.node.get_str("url").filter(|_| entry.handler.node.get_str("type") == Some("http"));
    let is_refused = url
        .zip(allowed_urls)
        .is_some_and(|(url, allowed)| !allowed.iter().any(|pattern| allowlist::allows(pattern, url)));
    let owner = file.owner.as_ref().map_or("", |owner| &owner.name);
    if let Some(reason) = file.problem().or(entry.dropped.as_deref()) {
        State::Dropped(format!("not loaded: {reason}"))
    } else if entry.handler.is_switched_off() {
        State::Disabled("switched off: its `if` is `Disabled`".into())
    } else if let Some(reason) = block {
        State::Disabled(format!("switched off: {reason}"))
    } else if is_refused {
        State::Disabled(hook::URL_REFUSED.into())
    } else if file.source == Source::Skill {
        State::Conditional(format!("conditional: runs only after the skill or command `{owner}` is invoked"))
    } else if file.source == Source::Agent {
        State::Conditional(format!("conditional: runs only while the agent `{owner}` does"))
    } else {
        State::Active
    }
}
