//! The plugins that a repository holds, lists or switches on.

use std::path::{Path, PathBuf};

use super::servers::{Declaration, MCP_FILE};
use super::settings::{text_of, value_at};
use super::{Category, Effect, FileLine, Item, Needs, skills};
use crate::json::{Document, Node};
use crate::settings::plugin::{MARKETPLACE, Plugin};
use crate::settings::{HookFile, Marketplace};
use crate::text::{Files, absolute};

/// A part of a plugin that starts a program: its key in the manifest, its usual file, and what it is called.
const PARTS: [(&str, &str, &str); 3] = [
    ("mcpServers", MCP_FILE, "MCP server"),
    ("lspServers", ".lsp.json", "language server"),
    ("monitors", "monitors/monitors.json", "monitor"),
];

const WHEN: &str = "when the plugin loads";

/// The folders in the project that its settings name as marketplaces.
pub fn marketplaces_named_in(settings: &[&HookFile], project: &Path) -> Vec<PathBuf> {
    let declared = settings.iter().filter_map(|file| value_at(file, "extraKnownMarketplaces")).flat_map(Node::members);
    let paths = declared.filter_map(|marketplace| marketplace.node.get("source")?.get_str("path"));
    let root_of = |path: PathBuf| match path.ends_with(MARKETPLACE) {
        true => absolute(&path, "../.."),
        false => path,
    };
    paths.map(|path| root_of(absolute(project, path))).filter(|root| root.starts_with(project)).collect()
}

/// Whether the project loads the plugin by itself, once it is trusted.
pub fn needs_of(plugin: &Plugin, settings: &[&HookFile], project: &Path) -> Needs {
    let is_enabled = |file: &&HookFile| file.document.get("enabledPlugins")?.get_bool(&plugin.id);
    let is_automatic = plugin.root.starts_with(project.join(".claude/skills"));
    if is_automatic || settings.iter().filter_map(is_enabled).any(|is_on| is_on) {
        Needs::Trust
    } else {
        Needs::Install
    }
}

/// What a settings file says about plugins. `held` are those whose code is in the repository.
pub fn settings_items(file: &HookFile, held: &[Plugin]) -> Vec<Item> {
    let setting = |key: &str, node: &Node, does: &str, value: &str| {
        let place = FileLine::in_document(&file.path, &file.document, node.span.start);
        let effect = Effect::new(Category::Setting, Some(key), format!("{key} {does}: {value}"), place);
        Item::of_effect(key, Needs::Trust, effect.with_value(value))
    };
    let mut items = Vec::new();
    for marketplace in value_at(file, "extraKnownMarketplaces").into_iter().flat_map(Node::members) {
        let value = format!("{} ({})", marketplace.key, marketplace.node.get("source").map(origin).unwrap_or_default());
        items.push(setting("extraKnownMarketplaces", &marketplace.node, "adds a source of plugins", &value));
    }
    for plugin in value_at(file, "enabledPlugins").into_iter().flat_map(Node::members) {
        items.push(match plugin.node.as_bool() {
            Some(false) => setting("enabledPlugins", &plugin.node, "turns off, guards included", &plugin.key),
            _ if held.iter().any(|held| held.id == plugin.key) => {
                setting("enabledPlugins", &plugin.node, "loads from this repository", &plugin.key)
            }
            _ => Item {
                needs: Needs::Install,
                ..setting("enabledPlugins", &plugin.node, "turns on plugins whose code is elsewhere", &plugin.key)
            },
        });
    }
    items
}

/// Where a marketplace or a plugin comes from.
fn origin(source: &Node) -> String {
    let named = ["repo", "url", "package", "path"].into_iter().find_map(|key| source.get_str(key));
    named.map_or_else(|| text_of(source), str::to_owned)
}

/// All that a plugin runs but for its hooks.
pub fn items(files: &dyn Files, plugin: &Plugin, needs: Needs, project: &Path) -> Vec<Item> {
    let (root, manifest) = (plugin.root.as_path(), &plugin.manifest);
    let mut items =
        declared_in(files, &manifest.path, &manifest.document, manifest.document.root.as_ref(), root, needs);
    for (key, file, noun) in PARTS {
        let path = root.join(file);
        let is_named = |named: &Node| named.as_str().is_some_and(|named| absolute(root, named) == path);
        let is_read_elsewhere = path == project.join(MCP_FILE)
            || manifest.document.get(key).is_some_and(|named| named.items_or_self().iter().any(is_named));
        if !is_read_elsewhere {
            items
                .extend(Declaration { path: &path, noun, needs, when: WHEN, plugin_root: Some(root) }.read(files, key));
        }
    }
    if needs == Needs::Trust {
        let (place, name) = (FileLine { file: manifest.path.clone(), line: 1 }, format!("plugin {}", plugin.name()));
        let effect =
            Effect::new(Category::Setting, Some(&name), format!("{name} loads without being installed"), place);
        items.push(Item::of_effect(name, needs, effect));
    }
    items.extend(skills::items(files, skills::files_of_plugin(files, plugin), needs, Some(root)));
    items
}

/// The servers that a manifest or a marketplace's entry holds, or whose files it names.
fn declared_in(
    files: &dyn Files,
    path: &Path,
    document: &Document,
    entry: Option<&Node>,
    root: &Path,
    needs: Needs,
) -> Vec<Item> {
    let mut items = Vec::new();
    for (key, _, noun) in PARTS {
        let declaration = Declaration { path, noun, needs, when: WHEN, plugin_root: Some(root) };
        for node in entry.and_then(|entry| entry.get(key)).map(Node::items_or_self).unwrap_or_default() {
            match node.as_str() {
                Some(file) if file.ends_with(".json") && !file.contains("://") => {
                    items.extend(Declaration { path: &absolute(root, file), ..declaration }.read(files, key));
                }
                Some(bundle) => {
                    let place = FileLine::in_document(path, document, node.span.start);
                    let text = format!("{bundle} is a bundle whose code was not read");
                    items.push(Item::of_effect(
                        noun,
                        needs,
                        Effect::new(Category::NotFollowed, Some(bundle), text, place),
                    ));
                }
                None => items.extend(declaration.items(document, node)),
            }
        }
    }
    items
}

/// What the entries of a marketplace declare themselves, and the plugins whose code it does not hold.
pub fn marketplace_items(files: &dyn Files, root: &Path) -> Vec<Item> {
    let path = root.join(MARKETPLACE);
    let (Some(marketplace), Ok(text)) = (Marketplace::read(files, root), files.read(&path)) else {
        let unread = || super::unread(&path, "it is not a valid marketplace", Needs::Install);
        return files.exists(&path).then(unread).into_iter().collect();
    };
    let document = Document::json(text);
    let mut items = Vec::new();
    for entry in marketplace.entries() {
        let folder = marketplace.folder_of(entry).filter(|folder| files.is_folder(folder));
        let plugin_root = folder.as_deref().unwrap_or(root);
        items.extend(declared_in(files, &path, &document, Some(entry), plugin_root, Needs::Install));
        if folder.is_none() {
            let name = format!("plugin {}", entry.get_str("name").unwrap_or_default());
            let origin = entry.get("source").map(origin).unwrap_or_default();
            let text = format!("{name} comes from {origin}, whose code is not here");
            let place = FileLine::in_document(&path, &document, entry.span.start);
            let effect = Effect::new(Category::NotFollowed, Some(&origin), text, place);
            items.push(Item::of_effect(name, Needs::Install, effect));
        }
    }
    items
}
