//! Which plugins Claude Code loads, and from where.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{MANIFEST, Marketplace, Plugin, policy};
use crate::json::{Document, Node};
use crate::settings::{Environment, FileState, Source, Switches, project};
use crate::text::{Files, absolute, with_slashes};

/// The plugins of one `--plugin-dir`: the folder itself, or its children if only they have manifests.
pub fn in_plugin_dir(files: &dyn Files, folder: &Path) -> Vec<Plugin> {
    let children = if files.read(&folder.join(MANIFEST)).is_ok() { Vec::new() } else { with_manifest(files, folder) };
    let roots = if children.is_empty() { vec![folder.to_owned()] } else { children };
    roots.iter().map(|root| Plugin::in_folder(files, root, "inline")).collect()
}

pub fn with_manifest(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let children = files.list(folder).into_iter().filter(|(_, is_folder)| *is_folder).map(|(child, _)| child);
    children.filter(|child| files.read(&child.join(MANIFEST)).is_ok()).collect()
}

/// The enabled plugins. `notices` gets a line for each that cannot be found.
pub fn enabled(
    files: &dyn Files,
    environment: &Environment,
    switches: Switches,
    plugin_dirs: &[PathBuf],
    notices: &mut Vec<String>,
) -> Vec<Plugin> {
    let is_on = |plugin: &Plugin| {
        let by_default = plugin.manifest.document.get("defaultEnabled").and_then(Node::as_bool) != Some(false);
        switches.plugin_setting(&plugin.id).unwrap_or(by_default)
    };
    let installation = LazyCell::new(|| Installation::read(files, environment, switches));
    let name_of = |id: &str| id.rsplit_once('@').map(|(name, _)| name.to_owned());
    let mut plugins: Vec<Plugin> = Vec::new();
    for plugin in plugin_dirs.iter().flat_map(|folder| in_plugin_dir(files, folder)) {
        if is_on(&plugin)
            && !switches.locks(plugin.name())
            && plugins.iter().all(|earlier| earlier.name() != plugin.name())
        {
            plugins.push(plugin);
        }
    }
    let inline: Vec<Option<String>> = plugins.iter().map(|plugin| name_of(&plugin.id)).collect();
    for id in switches.enabled_plugins() {
        if !["@inline", "@skills-dir", "@builtin"].iter().any(|origin| id.ends_with(origin))
            && !inline.contains(&name_of(id))
        {
            match installation.plugin(id) {
                Ok(plugin) => plugins.push(plugin),
                Err(reason) => notices.push(format!("plugin {id} is enabled but not loaded: {reason}")),
            }
        }
    }
    let mut among_skills = with_manifest(files, &environment.config_dir.join("skills"));
    let mut of_project = with_manifest(files, &environment.project.join(".claude/skills"));
    of_project.retain(|root| !among_skills.contains(root));
    if !of_project.is_empty() && !project::is_trusted(files, environment) {
        notices.push("the plugins in .claude/skills are not loaded until you trust this folder in Claude Code".into());
    } else {
        among_skills.extend(of_project);
    }
    if among_skills.is_empty() || policy::allows_skills_folder(switches) {
        plugins.extend(among_skills.iter().map(|root| Plugin::in_folder(files, root, "skills-dir")).filter(is_on));
    } else {
        notices.push("a managed policy keeps the plugins in skills folders from loading".into());
    }
    while let Some((index, needed)) = unmet_dependency(&plugins) {
        plugins[index].failure =
            Some(format!("it needs the plugin {needed}, which is not loaded in a fitting version"));
    }
    shadow_namesakes(&mut plugins);
    plugins
}

/// Of the plugins with one name, only the first that has hooks gets to run them.
fn shadow_namesakes(plugins: &mut [Plugin]) {
    let mut owners = FxHashMap::default();
    for plugin in plugins.iter_mut().filter(|plugin| plugin.failure.is_none() && plugin.has_hooks()) {
        let name = plugin.manifest.document.get("name").and_then(Node::as_str).unwrap_or(plugin.name());
        let owner = owners.entry(name.to_owned()).or_insert_with(|| plugin.id.clone());
        plugin.failure = (*owner != plugin.id).then(|| format!("{owner} has the same name and comes first"));
    }
}

fn unmet_dependency(plugins: &[Plugin]) -> Option<(usize, String)> {
    let loading = || plugins.iter().enumerate().filter(|(_, plugin)| plugin.failure.is_none());
    loading().find_map(|(index, plugin)| {
        plugin.dependencies.iter().find_map(|dependency| {
            let name = dependency.as_str().or(dependency.get_str("name"))?;
            let market = dependency.get_str("marketplace").or(plugin.id.rsplit('@').next())?;
            let id = if name.contains('@') { name.to_owned() } else { format!("{name}@{market}") };
            let fits = |other: &Plugin| {
                let version = other.manifest.document.get("version").and_then(Node::as_str);
                dependency
                    .get_str("version")
                    .is_none_or(|range| version.is_some_and(|version| satisfies(version, range)))
            };
            (!loading().any(|(_, other)| other.id == id && fits(other))).then_some((index, id))
        })
    })
}

/// `range` is in npm's notation.
fn satisfies(version: &str, range: &str) -> bool {
    let Ok(version) = semver::Version::parse(version) else { return false };
    range.split("||").any(|all| {
        all.split_whitespace().all(|one| {
            let exact = if one.starts_with(|c: char| c.is_ascii_digit()) { "=" } else { "" };
            semver::VersionReq::parse(&format!("{exact}{one}")).is_ok_and(|wanted| wanted.matches(&version))
        })
    })
}

/// Claude Code's records under `plugins/`.
struct Installation<'a> {
    files: &'a dyn Files,
    environment: &'a Environment,
    switches: Switches<'a>,
    known: Document,
    installed: Document,
}

impl<'a> Installation<'a> {
    fn read(files: &'a dyn Files, environment: &'a Environment, switches: Switches<'a>) -> Self {
        let read = |name| {
            let document = files.read(&environment.plugins_dir.join(name)).map(Document::json);
            document.ok().filter(|document| document.errors.is_empty()).unwrap_or_default()
        };
        Self {
            files,
            environment,
            switches,
            known: read("known_marketplaces.json"),
            installed: read("installed_plugins.json"),
        }
    }

    fn plugin(&self, id: &str) -> Result<Plugin, String> {
        let (name, market) = id.rsplit_once('@').ok_or("its name lacks `@marketplace`")?;
        let (location, source) = self.locate(market).ok_or("its marketplace has not been added")?;
        if !policy::allows(self.switches, &source.to_value()) {
            return Err("a managed policy forbids its marketplace".into());
        }
        let marketplace = Marketplace::read(self.files, &location).ok_or("its marketplace cannot be read")?;
        let index = marketplace.entries().iter().position(|entry| entry.get_str("name") == Some(name));
        let index = index.ok_or("its marketplace does not list it")?;
        let entry = &marketplace.entries()[index];
        let runs_in_place =
            matches!(source.get_str("source"), Some("directory" | "file")) && entry.get_str("source").is_some();
        let root = match runs_in_place {
            true => {
                marketplace.folder_of(entry).ok_or("its `source` must start with `./` and stay in the marketplace")?
            }
            false => self.install_path(id, name, market).ok_or("it is not installed for this project")?,
        };
        let plugin = marketplace.plugin(self.files, index, &root, id.to_owned(), runs_in_place);
        let is_there = plugin.manifest.state != FileState::Absent || self.files.is_folder(&root);
        if is_there { Ok(plugin) } else { Err(format!("its folder {} is missing", root.display())) }
    }

    /// The marketplace's folder, and where it came from.
    fn locate(&self, market: &str) -> Option<(PathBuf, &Node)> {
        if let Some(record) = self.known.get(market).filter(|record| record.get("lastUpdated").is_some()) {
            return Some((record.get_str("installLocation")?.into(), record.get("source")?));
        }
        let declared = self.switches.each("extraKnownMarketplaces").rev().find_map(|(file, markets)| {
            markets
                .get(market)
                .filter(|_| file.source != Source::Project || project::is_trusted(self.files, self.environment))
        })?;
        let source = declared.get("source")?;
        let path = absolute(&self.environment.project, source.get_str("path")?);
        match source.get_str("source")? {
            "directory" => Some((path, source)),
            "file" => Some((path.parent()?.parent()?.to_owned(), source)),
            _ => None,
        }
    }

    fn install_path(&self, id: &str, name: &str, market: &str) -> Option<PathBuf> {
        let version = self.installed.get("version")?.as_number()?;
        let all = self.installed.get("plugins").filter(|_| version == 1.0 || version == 2.0)?;
        let records = all.get(id)?;
        if records.is_object() {
            let cache = self.environment.plugins_dir.join("cache");
            return Some(cache.join(market).join(name).join(records.get_str("version")?));
        }
        let is_valid = |record: &Node| {
            record.get_str("installPath").is_some()
                && matches!(record.get_str("scope"), Some("user" | "managed" | "project" | "local"))
        };
        all.members().flat_map(|member| member.node.items()).all(is_valid).then_some(())?;
        records.items().iter().find(|record| self.applies(record))?.get_str("installPath").map(PathBuf::from)
    }

    fn applies(&self, record: &Node) -> bool {
        let here = &self.environment.project;
        let is_this_project = |path: &str| {
            with_slashes(here) == with_slashes(path.as_ref())
                || project::repository_root(self.files, here)
                    .is_some_and(|root| project::repository_root(self.files, path.as_ref()) == Some(root))
        };
        matches!(record.get_str("scope"), Some("user" | "managed"))
            || record.get_str("projectPath").is_some_and(is_this_project)
    }
}
