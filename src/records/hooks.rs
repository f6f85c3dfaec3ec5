//! Ties records to today's hooks.
//!
//! A record names neither the settings file nor the matcher. It has at most a label: the handler's `statusMessage`,
//! or what it runs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Entry, PastEvent};
use crate::claude::condition::{Call, Rule};
use crate::claude::{Event, Matcher, wildcard};
use crate::run::command_line;
use crate::settings::{Config, Hook, State};

const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

pub struct HookIndex {
    /// In the order of the merge.
    hooks: Vec<Indexed>,
    project: PathBuf,
    home: PathBuf,
}

struct Indexed {
    hook: Arc<Hook>,
    event: &'static Event,
    matcher: Matcher,
    labels: Vec<String>,
    /// Its command with `*` for the plugin's version and data folder, which differ from one record to another.
    pattern: Option<String>,
}

impl HookIndex {
    pub fn new(config: &Config) -> Self {
        // What these hooks have printed may hold the credentials that they were handed.
        crate::run::learn_credentials(config);
        let hooks = config.hooks.iter().filter_map(Indexed::new).collect();
        Self { hooks, project: config.environment.project.clone(), home: config.environment.home.clone() }
    }

    pub fn knows(&self, event: &str, label: &str) -> bool {
        let label = with_pictures(label);
        self.hooks.iter().any(|indexed| indexed.event.name == event && indexed.has_label(&label))
    }

    /// The hook that left `entry`, unless it is gone or the record fits several. `past` is the event that it ran on.
    pub fn identify(&self, entry: &Entry, past: Option<&PastEvent>) -> Option<Arc<Hook>> {
        let label = with_pictures(entry.label.as_ref()?);
        let fits = |indexed: &&Indexed| {
            indexed.event.name == entry.event
                && indexed.has_label(&label)
                && entry.matched.as_ref().is_none_or(|value| indexed.matches(value))
                && entry.plugin.as_ref().is_none_or(|plugin| indexed.is_from(plugin))
        };
        let mut found: Vec<&Indexed> = self.hooks.iter().filter(fits).collect();
        prefer(&mut found, |indexed| indexed.hook.state.is_live());
        if let Some(past) = past {
            let call = self.call(past);
            prefer(&mut found, |indexed| indexed.holds_for(&call));
        }
        // Of duplicates, the last runs.
        let last = found.last()?;
        found.iter().all(|other| other.is_copy_of(last)).then(|| last.hook.clone())
    }

    /// The hooks that would be selected for `past` today.
    pub fn matching(&self, past: &PastEvent) -> Vec<Arc<Hook>> {
        let call = self.call(past);
        let mut found: Vec<&Indexed> = Vec::new();
        for indexed in self.hooks.iter().filter(|indexed| indexed.event.name == past.kind.name()) {
            if can_run(&indexed.hook) && indexed.matches(&past.matched) && indexed.holds_for(&call) {
                found.retain(|earlier| !earlier.is_copy_of(indexed));
                found.push(indexed);
            }
        }
        found.into_iter().map(|indexed| indexed.hook.clone()).collect()
    }

    fn call<'a>(&'a self, past: &'a PastEvent) -> Call<'a> {
        Call {
            tool: &past.matched,
            subject: past.subject.as_deref(),
            real_path: None,
            cwd: &past.cwd,
            project: &self.project,
            home: &self.home,
            command_line: OnceCell::new(),
        }
    }
}

impl Indexed {
    fn new(hook: &Hook) -> Option<Self> {
        let (matcher, event) = hook.compile_matcher()?;
        let command = with_pictures(&command_line(&hook.handler));
        let others =
            ["statusMessage", "url", "prompt"].into_iter().filter_map(|field| hook.handler.node.get_str(field));
        let mut labels: Vec<String> = others.map(with_pictures).collect();
        let pattern = hook.file.plugin_root().filter(|_| command.contains("${CLAUDE_PLUGIN_")).map(|root| {
            // Claude Code writes the path with either kind of slash on Windows.
            let root = any_version(root).replace('\\', "*");
            command.replace(PLUGIN_ROOT, &root).replace("${CLAUDE_PLUGIN_DATA}", "*")
        });
        labels.push(command);
        Some(Self { hook: Arc::new(hook.clone()), event, matcher, labels, pattern })
    }

    fn has_label(&self, label: &str) -> bool {
        self.labels.iter().any(|own| own == label)
            || self.pattern.as_ref().is_some_and(|pattern| wildcard::matches(pattern, label))
    }

    fn matches(&self, value: &str) -> bool {
        self.matcher.matches(self.event, value) == Some(true)
    }

    fn holds_for(&self, call: &Call) -> bool {
        self.hook.handler.condition().is_none_or(|rule| self.event.has_tool() && Rule::parse(rule).matches(call))
    }

    fn is_from(&self, plugin: &str) -> bool {
        let name = |id: &'_ str| id.split('@').next().map(str::to_owned);
        self.hook.file.owner.as_ref().is_some_and(|owner| owner.is_plugin && name(&owner.name) == name(plugin))
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        // Comparing labels first is much cheaper than making the keys.
        std::ptr::eq(self, other)
            || self.labels.last() == other.labels.last()
                && self.hook.file.pool() == other.hook.file.pool()
                && self.hook.handler.duplicate_key() == other.hook.handler.duplicate_key()
    }
}

/// Whether it is neither switched off nor always displaced by a copy.
pub fn can_run(hook: &Hook) -> bool {
    matches!(hook.state, State::Active | State::Conditional(_))
}

/// An installed plugin is in `cache/MARKETPLACE/NAME/VERSION`.
fn any_version(root: &Path) -> String {
    let is_installed = root.ancestors().nth(3).is_some_and(|folder| folder.ends_with("cache"));
    if is_installed { root.with_file_name("*") } else { root.to_owned() }.to_string_lossy().into_owned()
}

/// Keeps those that pass, if any does.
fn prefer(found: &mut Vec<&Indexed>, passes: impl Fn(&Indexed) -> bool) {
    if found.len() > 1 && found.iter().any(|indexed| passes(indexed)) {
        found.retain(|indexed| passes(indexed));
    }
}

/// Some records show a command's control characters as their pictures, such as `␤`, and others do not.
pub fn with_pictures(label: &str) -> String {
    if !label.bytes().any(|byte| byte < b' ') {
        return label.to_owned();
    }
    let picture = |character| match character {
        '\n' => '␤',
        '\0'..' ' => char::from_u32(u32::from('␀') + u32::from(character)).unwrap_or(character),
        _ => character,
    };
    label.chars().map(picture).collect()
}
