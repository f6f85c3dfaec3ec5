//! The plugins whose source is in the project, as opposed to those that are installed.

use std::path::Path;

use super::{HOOKS, MANIFEST, Marketplace, Plugin, installed};
use crate::settings::{Environment, Request, Switches};
use crate::text::Files;

/// The plugins whose source is in the project, and those of `--plugin-dir`.
pub fn own_plugins(files: &dyn Files, environment: &Environment, request: &Request) -> Vec<Plugin> {
    let mut plugins: Vec<Plugin> =
        request.plugin_dirs.iter().flat_map(|dir| installed::in_plugin_dir(files, dir)).collect();
    plugins.extend(in_project(files, environment, |_| true));
    let among_skills = installed::with_manifest(files, &environment.project.join(".claude/skills"));
    plugins.extend(among_skills.iter().map(|root| Plugin::in_folder(files, root, "inline")));
    plugins
}

/// The plugins that the project's marketplace lists, if their folders are wanted, and those around the current folder.
fn in_project(files: &dyn Files, environment: &Environment, is_wanted: impl Fn(&Path) -> bool) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    if let Some(marketplace) = Marketplace::read(files, &environment.project) {
        for (index, entry) in marketplace.entries().iter().enumerate() {
            let Some(root) = marketplace.folder_of(entry).filter(|root| is_wanted(root)) else { continue };
            let id = format!("{}@{}", entry.get_str("name").unwrap_or_default(), marketplace.name());
            plugins.push(marketplace.plugin(files, index, &root, id, true));
        }
    }
    let roots = environment.folders_up_to_project().filter(|root| is_plugin(files, root));
    plugins.extend(roots.map(|root| Plugin::in_folder(files, root, "inline")));
    plugins
}

/// Adds the plugin that is being worked on. As with `--plugin-dir`, it takes the place of an installed copy.
pub(in crate::settings) fn add_current_plugin(
    files: &dyn Files,
    environment: &Environment,
    switches: Switches,
    enabled: &mut Vec<Plugin>,
    notices: &mut Vec<String>,
) {
    let mut current = in_project(files, environment, |root| environment.cwd.starts_with(root));
    current.retain(|plugin| enabled.iter().all(|other| other.root != plugin.root));
    if let Some(plugin) = current.iter().rfind(|plugin| plugin.has_hooks()) {
        notices.push(format!(
            "this is the plugin {}: its hooks count here as under `claude --plugin-dir {}`",
            plugin.name(),
            environment.display(&plugin.root)
        ));
    }
    enabled.retain(|other| switches.locks(other.name()) || current.iter().all(|plugin| plugin.name() != other.name()));
    enabled.extend(current);
}

/// A plugin needs no manifest. But other agents have a `hooks/hooks.json` too, so that must name Claude Code.
pub fn is_plugin(files: &dyn Files, root: &Path) -> bool {
    let is_claudes = |text: &str| text.contains("CLAUDE_PLUGIN_ROOT") || text.contains("claude-code-settings.json");
    files.read(&root.join(MANIFEST)).is_ok()
        || files.read(&root.join(HOOKS)).is_ok_and(|text| is_claudes(text.as_str()))
}
