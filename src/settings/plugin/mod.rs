//! Plugins: which of them load, and the hook files of each.

pub(super) mod installed;
mod manifest;
mod marketplace;
mod own;
mod policy;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use marketplace::Marketplace;
pub(super) use own::add_current_plugin;
pub use own::{is_plugin, own_plugins};

use super::{Effect, Fault, FaultKind, FileState, Format, HookFile, Owner, Source, frontmatter};
use crate::json::Node;
use crate::text::{Files, absolute};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub const HOOKS: &str = "hooks/hooks.json";

pub struct Plugin {
    /// `name@marketplace`
    pub id: String,
    pub root: PathBuf,
    pub manifest: HookFile,
    hook_files: Vec<HookFile>,
    /// Its entry in the marketplace.
    listing: Option<Node>,
    /// As its manifest and its marketplace entry give them.
    pub dependencies: Vec<Node>,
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
            let mut faults = manifest::faults(manifest.document.root.as_ref());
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
            let has_manifest = manifest.state != FileState::Absent;
            for file in hook_files.iter_mut().chain([&mut manifest]) {
                replace_events(file, &entry, has_manifest);
            }
            hook_files.push(entry);
        }
        let fatal = hook_files.iter().filter(|file| file.fails_plugin()).chain([&manifest]);
        let failure =
            fatal.filter_map(|file| Some(format!("{}, {}", file.path.file_name()?.display(), file.problem()?))).next();
        let dependencies = manifest.document.get("dependencies").map(Node::items).unwrap_or_default().to_vec();
        Self { id, root: root.to_owned(), manifest, hook_files, listing: None, dependencies, failure }
    }

    pub fn name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    /// Where its manifest and its marketplace entry say that its skills and commands are, besides the usual folders.
    pub fn paths_of_skills(&self) -> Vec<PathBuf> {
        let declarations = self.manifest.document.root.iter().chain(&self.listing);
        let values = declarations.flat_map(|it| [it.get("skills"), it.get("commands")]).flatten();
        let mut paths = Vec::new();
        for node in values.flat_map(Node::items_or_self) {
            let sources = node.members().filter_map(|command| command.node.get_str("source"));
            paths.extend(node.as_str().into_iter().chain(sources).map(|path| absolute(&self.root, path)));
        }
        paths
    }

    pub fn has_hooks(&self) -> bool {
        self.hook_files.iter().chain([&self.manifest]).any(|file| file.is_loaded() && !file.entries.is_empty())
    }

    /// Lists `hooks/hooks.json` even if there is none yet, so that a hook can be added to it.
    pub fn list_absent_hooks_file(&mut self, files: &dyn Files) {
        let path = self.root.join(HOOKS);
        if self.hook_files.iter().all(|file| file.path != path) {
            self.hook_files.insert(0, read_hooks_file(files, &path));
        }
    }

    pub fn into_files(self, files: &dyn Files, is_forced: bool) -> Vec<HookFile> {
        let listed = self.manifest.document.get("skills").map(Node::items_or_self).unwrap_or_default();
        let mut skills = frontmatter::skills(files, &self.root.join("skills"));
        for folder in listed.iter().filter_map(Node::as_str).map(|path| absolute(&self.root, path)) {
            if folder.starts_with(&self.root) {
                skills
                    .extend(frontmatter::skill(files, &folder).into_iter().chain(frontmatter::skills(files, &folder)));
            }
        }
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

/// Hooks in a marketplace entry take the place of the plugin's own: event by event, or without a manifest all.
fn replace_events(file: &mut HookFile, marketplace_entry: &HookFile, has_manifest: bool) {
    let declared = marketplace_entry.format.root(&marketplace_entry.document).and_then(|entry| entry.get("hooks"));
    for entry in &mut file.entries {
        if declared.into_iter().flat_map(Node::members).any(|event| !has_manifest || event.key == entry.event_name) {
            entry
                .dropped
                .get_or_insert_with(|| format!("the marketplace entry replaces the {} hooks", entry.event_name));
        }
    }
}
