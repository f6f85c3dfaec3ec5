//! The settings that decide which hooks may run and what they are given.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Effect, Format, Hook, HookFile, Source};
use crate::json::{Node, NodeValue};

/// They say where Claude Code keeps its files, so a project's `env` may not set them.
const USER_ONLY_VARIABLES: &[&str] = &[
    "HOME",
    "USERPROFILE",
    "APPDATA",
    "TMPDIR",
    "TMP",
    "TEMP",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "XDG_STATE_HOME",
    "XDG_RUNTIME_DIR",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_TMPDIR",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
];

/// Over the settings files in the order of their merge: later ones take precedence.
#[derive(Clone, Copy)]
pub struct Switches<'a>(&'a [Arc<HookFile>]);

impl<'a> Switches<'a> {
    /// The settings files come first in `files`. Leaving out the rest keeps the work linear in the number of skills.
    pub(super) fn new(files: &'a [Arc<HookFile>]) -> Self {
        Self(&files[..files.partition_point(|file| file.format == Format::Settings)])
    }

    /// Each loaded value of a top-level setting.
    pub fn each(self, key: &'a str) -> impl DoubleEndedIterator<Item = (&'a HookFile, &'a Node)> {
        self.0.iter().filter_map(move |file| Some((&**file, file.setting(key)?)))
    }

    fn managed(self, key: &'a str) -> Option<&'a Node> {
        self.each(key).rfind(|(file, node)| file.source == Source::Managed && !node.is_null()).map(|(_, node)| node)
    }

    /// The file whose `disableAllHooks` decides, and its value.
    pub fn disable_all(self) -> Option<(&'a HookFile, bool)> {
        let values = || self.each("disableAllHooks").filter_map(|(file, node)| Some((file, node.as_bool()?)));
        // A project cannot switch back on what the user has switched off.
        values().rfind(|&(file, is_set)| is_set || file.source > Source::Project)
    }

    /// Why none of the hooks of a file may run.
    pub fn block(self, file: &HookFile) -> Option<String> {
        let is_policy = file.source == Source::Managed || file.owner.as_ref().is_some_and(|owner| owner.is_forced);
        if let Some((by, true)) = self.disable_all().filter(|(by, _)| by.source == Source::Managed || !is_policy) {
            return Some(format!("`disableAllHooks` is set in the {} settings", by.source));
        }
        let is_plugins = file.owner.as_ref().is_some_and(|owner| owner.is_plugin);
        if is_policy {
            None
        } else if self.managed("allowManagedHooksOnly").is_some_and(is_on) {
            Some("the policy `allowManagedHooksOnly` allows only managed hooks".into())
        } else if !is_plugins && self.reserves_for_plugins("hooks") {
            Some("the policy `strictPluginOnlyCustomization` allows only managed and plugin hooks".into())
        } else {
            None
        }
    }

    /// The lists that managed files give for a setting, joined. `None` if there is none.
    pub fn managed_list(self, key: &'a str) -> Option<Vec<&'a Node>> {
        let values = self.each(key).rev().filter(|(file, node)| file.source == Source::Managed && !node.is_null());
        let lists: Vec<&Node> = values.map(|(_, node)| node).take_while(|node| node.is_array()).collect();
        (!lists.is_empty()).then(|| lists.into_iter().flat_map(Node::items).collect())
    }

    /// Whether `strictPluginOnlyCustomization` covers `part`, such as "hooks".
    pub fn reserves_for_plugins(self, part: &str) -> bool {
        const KEY: &str = "strictPluginOnlyCustomization";
        match self.managed_list(KEY) {
            Some(parts) => parts.iter().any(|node| node.as_str() == Some(part)),
            None => self.managed(KEY).is_some_and(is_on),
        }
    }

    /// The file that stops Claude Code from starting, and why.
    pub fn refusal_to_start(self, has_flags: bool) -> Option<(&'a HookFile, &'a str)> {
        let managed = || self.0.iter().map(|file| &**file).filter(|file| file.source == Source::Managed);
        let is_no_object = |file: &HookFile| {
            !file.document.errors.is_empty() || file.document.root.as_ref().is_some_and(|root| !root.is_object())
        };
        let is_void = |file: &HookFile| file.faults.iter().any(|fault| fault.effect == Effect::VoidsFile);
        let is_any_left = managed().any(|file| {
            file.document.root.iter().flat_map(Node::members).any(|member| file.setting(&member.key).is_some())
        });
        let broken = managed().find(|file| is_no_object(file) || is_void(file) && !is_any_left);
        let forbidding = managed()
            .find(|file| has_flags && file.setting("disableSideloadFlags").and_then(Node::as_bool) == Some(true));
        let forbidding = forbidding.map(|file| (file, "`disableSideloadFlags` forbids --plugin-dir"));
        broken.and_then(|file| Some((file, file.problem()?))).or(forbidding)
    }

    /// What `enabledPlugins` says of a plugin, if anything.
    pub fn plugin_setting(self, id: &str) -> Option<bool> {
        self.each("enabledPlugins")
            .rev()
            .find_map(|(_, plugins)| plugins.get(id).filter(|node| node.as_bool().is_some() || node.is_array()))
            .map(|node| node.as_bool() == Some(true))
    }

    /// Whether managed settings switch a plugin of this name on or off, so that `--plugin-dir` cannot replace it.
    pub fn locks(self, name: &str) -> bool {
        let managed = self.each("enabledPlugins").filter(|(file, _)| file.source == Source::Managed);
        let mut ids =
            managed.flat_map(|(_, plugins)| plugins.members()).filter_map(|member| member.key.rsplit_once('@'));
        ids.any(|(locked, market)| locked == name && market != "inline")
    }

    pub fn forces(self, id: &str) -> bool {
        let mut managed = self.each("enabledPlugins").filter(|(file, _)| file.source == Source::Managed).rev();
        !id.ends_with("@skills-dir") && managed.find_map(|(_, plugins)| plugins.get_bool(id)) == Some(true)
    }

    /// Those that managed settings enable, then the others in the order of their first mention.
    pub fn enabled_plugins(self) -> Vec<&'a str> {
        let mut seen = FxHashSet::default();
        let mentioned = self.each("enabledPlugins").flat_map(|(_, plugins)| plugins.members());
        let mut ids: Vec<&str> = mentioned.map(|member| member.key.as_str()).collect();
        ids.retain(|id| seen.insert(*id) && self.plugin_setting(id) == Some(true));
        ids.sort_by_key(|id| !self.forces(id));
        ids
    }

    /// The lists of a setting joined, as they bind the hooks of `source`. `None` if no file sets it.
    pub fn allowlist(self, key: &'a str, source: Source) -> Option<Vec<&'a str>> {
        let binding = || self.each(key).filter(|(file, _)| source != Source::Managed || !is_in_project(file));
        binding().next().map(|_| binding().flat_map(|(_, list)| list.strings()).collect())
    }

    /// The variables that an http hook's headers may hold.
    pub fn header_variables(self, hook: &'a Hook) -> Vec<&'a str> {
        let limit = self.allowlist("httpHookAllowedEnvVars", hook.file.source);
        let own = hook.handler.get("allowedEnvVars").into_iter().flat_map(Node::strings);
        own.filter(|name| limit.as_ref().is_none_or(|limit| limit.contains(name))).collect()
    }

    /// The variables that the settings' `env` gives to hooks.
    pub fn env(self) -> BTreeMap<String, String> {
        let variables = self.each("env").flat_map(|(file, env)| {
            let is_shared = is_in_project(file);
            env.members().filter(move |member| !is_shared || !USER_ONLY_VARIABLES.contains(&member.key.as_str()))
        });
        let pairs = variables.map(|member| (member.key.to_string(), as_javascript_string(&member.node)));
        pairs.filter(|(name, value)| !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0')).collect()
    }

    /// The values that the user has given to a plugin's options.
    pub fn plugin_options(self, id: &str) -> BTreeMap<String, String> {
        let configs = self.each("pluginConfigs").filter(|(file, _)| !is_in_project(file));
        let options = configs.filter_map(|(_, configs)| configs.get(id)?.get("options")).flat_map(Node::members);
        options.map(|member| (member.key.to_string(), as_javascript_string(&member.node))).collect()
    }
}

fn is_in_project(file: &HookFile) -> bool {
    matches!(file.source, Source::Project | Source::Local)
}

/// A policy of the wrong type counts as the strict one.
fn is_on(policy: &Node) -> bool {
    policy.as_bool() != Some(false) && policy.as_str() != Some("false")
}

fn as_javascript_string(node: &Node) -> String {
    match &node.value {
        NodeValue::String(text) => text.to_string(),
        NodeValue::Array(items) => items.iter().map(as_javascript_string).collect::<Vec<_>>().join(","),
        NodeValue::Object(_) => "[object Object]".into(),
        _ => node.to_value().to_string(),
    }
}
