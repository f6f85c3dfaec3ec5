//! The hook files of one plugin.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Effect, Fault, FaultKind, FileState, Format, HookFile, Owner, Source, frontmatter};
use crate::json::Node;
use crate::text::{Files, Span, absolute};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub const HOOKS: &str = "hooks/hooks.json";

pub struct Plugin {
    /// `name@marketplace`
    pub id: String,
    pub root: PathBuf,
    pub manifest: HookFile,
    hook_files: Vec<HookFile>,
    /// Why Claude Code loads none of the plugin.
    pub failure: Option<String>,
}

impl Plugin {
    /// A plugin outside any marketplace. It is named by its manifest, else by its folder.
    pub fn in_folder(files: &dyn Files, root: &Path, origin: &str) -> Self {
        let mut plugin = Self::read(files, root, String::new(), None);
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        let name = plugin.manifest.document.get("name").and_then(Node::as_str).unwrap_or(&folder);
        plugin.id = format!("{name}@{origin}");
        plugin
    }

    /// `entry` is its entry in the marketplace, if that has hooks.
    pub fn read(files: &dyn Files, root: &Path, id: String, entry: Option<HookFile>) -> Self {
        let mut manifest = HookFile::read(files, &root.join(MANIFEST), Source::Plugin, Format::Manifest);
        let mut hook_files = vec![read_hooks_file(files, &root.join(HOOKS))];
        if manifest.state != FileState::Absent && manifest.document.errors.is_empty() {
            let mut faults = manifest_faults(manifest.document.root.as_ref());
            for node in manifest.document.get("hooks").map(Node::items_or_self).unwrap_or_default() {
                let Some(path) = node.as_str().map(|path| absolute(root, path)) else { continue };
                if path.starts_with(root) && hook_files.iter().all(|file| file.path != path) {
                    hook_files.push(read_hooks_file(files, &path));
                }
                if !hook_files.iter().any(|file| file.path == path && file.state != FileState::Absent) {
                    faults.push(Fault {
                        kind: FaultKind::NoHooksFile,
                        span: node.span.clone(),
                        effect: Effect::DropsEntry,
                    });
                }
            }
            manifest.add_faults(faults);
        }
        hook_files.retain(|file| file.state != FileState::Absent);
        if let Some(entry) = entry {
            for file in hook_files.iter_mut().chain([&mut manifest]) {
                replace_events(file, &entry);
            }
            hook_files.push(entry);
        }
        let fatal = hook_files.iter().filter(|file| file.fails_plugin()).chain([&manifest]);
        let failure =
            fatal.filter_map(|file| Some(format!("{}, {}", file.path.file_name()?.display(), file.problem()?))).next();
        Self { id, root: root.to_owned(), manifest, hook_files, failure }
    }

    pub fn name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    pub fn into_files(self, files: &dyn Files, is_forced: bool) -> Vec<HookFile> {
        let skills = frontmatter::skills(files, &self.root);
        let owner = Arc::new(Owner { name: self.id, root: Some(self.root), is_plugin: true, is_forced });
        let manifest = Some(self.manifest).filter(|manifest| manifest.state != FileState::Absent);
        let mut all: Vec<HookFile> = self.hook_files.into_iter().chain(manifest).chain(skills).collect();
        for file in &mut all {
            let own_name = file.owner.as_ref().map(|skill| skill.name.clone());
            let as_skill = |name| Arc::new(Owner { name, root: owner.root.clone(), is_plugin: true, is_forced });
            file.owner = Some(own_name.map_or_else(|| owner.clone(), as_skill));
            if let Some(failure) = self.failure.as_ref().filter(|_| file.is_loaded()) {
                file.state = FileState::Skipped(format!("the plugin fails to load ({failure})"));
            }
        }
        all
    }
}

pub(super) fn read_hooks_file(files: &dyn Files, path: &Path) -> HookFile {
    let mut file = HookFile::read(files, path, Source::Plugin, Format::PluginHooks);
    let voiding = |kind, span| Fault { kind, span, effect: Effect::VoidsFile };
    let mark = (file.document.text.bom_len() > 0).then(|| voiding(FaultKind::ByteOrderMark, 0..0));
    let description = file.document.get("description").filter(|node| node.as_str().is_none());
    let description =
        description.map(|node| voiding(FaultKind::Manifest("`description` must be a string"), node.span.clone()));
    file.add_faults(mark.into_iter().chain(description).collect());
    file
}

/// Hooks in a marketplace entry take the place of the plugin's own, event by event.
fn replace_events(file: &mut HookFile, marketplace_entry: &HookFile) {
    let replacing = || marketplace_entry.entries.iter().filter(|entry| entry.dropped.is_none());
    for entry in &mut file.entries {
        if replacing().any(|other| other.event_name == entry.event_name) {
            entry
                .dropped
                .get_or_insert_with(|| format!("the marketplace entry replaces the {} hooks", entry.event_name));
        }
    }
}

fn manifest_faults(root: Option<&Node>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut demand = |is_met: bool, demand, span: &Span| {
        if !is_met {
            faults.push(Fault { kind: FaultKind::Manifest(demand), span: span.clone(), effect: Effect::VoidsFile });
        }
    };
    let get = |key| root.and_then(|root| root.get(key));
    let each = |key| get(key).map(Node::items_or_self).unwrap_or_default();
    let is_path =
        |node: &Node, ending| node.as_str().is_some_and(|path| path.starts_with("./") && path.ends_with(ending));
    let is_name = |name: &str| !name.is_empty() && !name.contains(' ');
    let name_span = get("name").map_or(0..0, |name| name.span.clone());
    demand(get("name").and_then(Node::as_str).is_some_and(is_name), "`name` must be a word without spaces", &name_span);
    if let Some(version) = get("version") {
        demand(version.as_str().is_some(), "`version` must be a string", &version.span);
    }
    for node in each("hooks") {
        demand(
            node.is_object() || is_path(node, ".json"),
            "a hooks path must start with `./` and end in `.json`",
            &node.span,
        );
    }
    for node in each("commands").iter().chain(each("skills")) {
        demand(
            node.is_object() || is_path(node, "") || node.as_str() == Some("."),
            "a path must start with `./`",
            &node.span,
        );
    }
    for node in each("agents") {
        demand(is_path(node, ".md"), "an agent's path must start with `./` and end in `.md`", &node.span);
    }
    for node in each("mcpServers") {
        demand(node.is_object() || node.as_str().is_some(), "`mcpServers` must be a path or an object", &node.span);
    }
    for option in get("userConfig").into_iter().flat_map(Node::members) {
        let is_described = ["title", "description"].iter().all(|key| option.node.get(key).is_some());
        demand(is_described, "an option needs a `title` and a `description`", &option.key_span);
    }
    faults
}
