//! A marketplace: the list that says where each of its plugins is.

use std::path::{Path, PathBuf};

use super::{MARKETPLACE, Plugin};
use crate::json::{Document, Node};
use crate::settings::{FileState, Format, HookFile, Source, stray};
use crate::text::{Files, Text, absolute};

pub struct Marketplace {
    root: PathBuf,
    document: Document,
}

impl Marketplace {
    /// `None` if there is none that Claude Code accepts.
    pub fn read(files: &dyn Files, root: &Path) -> Option<Self> {
        let document = Document::json(files.read(&root.join(MARKETPLACE)).ok()?);
        (document.errors.is_empty() && document.get("owner").is_some())
            .then(|| Self { root: root.to_owned(), document })
    }

    pub fn name(&self) -> &str {
        self.document.get("name").and_then(Node::as_str).unwrap_or_default()
    }

    pub fn entries(&self) -> &[Node] {
        self.document.get("plugins").map(Node::items).unwrap_or_default()
    }

    /// Where an entry's plugin lies, if that is inside the marketplace.
    pub fn folder_of(&self, entry: &Node) -> Option<PathBuf> {
        let source = entry.get_str("source")?;
        let base = if source == "." || source.starts_with("./") {
            "."
        } else {
            self.document.get("metadata")?.get_str("pluginRoot")?
        };
        Some(absolute(&self.root.join(base), source)).filter(|folder| folder.starts_with(&self.root))
    }

    /// The plugin of the entry at `index`, with its files in `root`. An installed copy outlives a faulty entry.
    pub fn plugin(&self, files: &dyn Files, index: usize, root: &Path, id: String, runs_in_place: bool) -> Plugin {
        let entry = &self.entries()[index];
        let mut listed = entry.get("hooks").into_iter().flat_map(Node::items).flat_map(Node::members);
        let lists_guard = listed.any(stray::is_guard);
        // Paths and lists are ignored here, but a guard is never lost in silence.
        let hooks =
            entry.get("hooks").filter(|hooks| lists_guard || hooks.as_str().is_none() && !hooks.is_array()).map(|_| {
                let format = Format::MarketplaceEntry(index);
                HookFile::parse(Text::clone(&self.document.text), &self.root.join(MARKETPLACE), Source::Plugin, format)
            });
        let flaw = flaw_of(entry, hooks.as_ref());
        if flaw.is_some() && !runs_in_place && !lists_guard {
            return Plugin::read(files, root, id, None);
        }
        let mut plugin = Plugin::read(files, root, id, hooks);
        plugin.listing = Some(entry.clone());
        plugin.dependencies.extend(entry.get("dependencies").into_iter().flat_map(Node::items).cloned());
        let has_parts = ["hooks", "skills", "commands", "agents"].iter().any(|key| entry.get(key).is_some());
        if entry.get_bool("strict") == Some(false) && has_parts && plugin.manifest.state != FileState::Absent {
            plugin.failure = Some("its marketplace entry is not strict, yet the plugin has a manifest too".into());
        }
        plugin.failure = plugin.failure.or(flaw.map(|flaw| format!("in its marketplace entry, {flaw}")));
        plugin
    }
}

/// Unlike in a file, any fault in an entry's hooks counts, under any event.
fn flaw_of(entry: &Node, hooks: Option<&HookFile>) -> Option<String> {
    let is_wrong = |key: &&str| entry.get(key).is_some_and(|value| value.as_str().is_none());
    let of_text = ["version", "description"].into_iter().find(is_wrong).map(|key| format!("`{key}` must be a string"));
    of_text.or_else(|| Some(hooks?.faults.first()?.kind.to_string()))
}
