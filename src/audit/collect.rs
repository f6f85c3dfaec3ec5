//! Gathers the inventory of one project from all the places that Claude Code reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::paths::Surroundings;
use super::servers::{Declaration, MCP_FILE};
use super::{Inventory, Item, Needs, classify, hidden, hooks, plugins, settings, skills};
use crate::git::Repository;
use crate::script::{self, Invocation, Job, Roots};
use crate::settings::plugin::Plugin;
use crate::settings::{
    Config, Environment, FileState, Format, Hook, HookFile, Request, Selection, Source, markdown_files, own_plugins,
};
use crate::text::Files;

/// What the project of `environment` would run. `request` is [`Request::repository`], or a part of it.
pub fn audit(files: &dyn Files, environment: &Environment, request: &Request) -> Result<Inventory> {
    let config = Config::load(files, environment, request)?;
    let collector = Collector::new(files, &config)?;
    let hooks: Vec<&Hook> = collector.configs().flat_map(|config| config.select(&Selection::default())).collect();
    let mut seen = FxHashSet::default();
    // Hooks behind a YAML alias share their span, and the entries of a marketplace their file.
    let hooks: Vec<&Hook> =
        hooks.into_iter().filter(|hook| seen.insert((&hook.file.path, hook.span(), hook.index))).collect();

    let mut items = Vec::new();
    for (hook, facts) in hooks.iter().zip(script::analyse(&hooks, environment, files)) {
        let mut item = hooks::item(hook, facts, collector.needs_of(&hook.file), environment, files);
        if hook.handler.is_switched_off() {
            (item.effects, item.remarks, item.programs) = Default::default();
        }
        items.push(item);
    }
    items.extend(collector.other_items());
    let settings = config.files.iter().filter(|file| file.format == Format::Settings).cloned().collect();
    Ok(Inventory { root: environment.project.clone(), items, settings })
}

/// Keeps each item in the first inventory that has it. A marketplace has those of the plugins below it.
pub fn drop_repeats(inventories: &mut Vec<Inventory>) {
    let mut seen = FxHashSet::default();
    inventories.retain_mut(|inventory| {
        let had_items = !inventory.items.is_empty();
        inventory.items.retain(|item| !seen.contains(&item.place));
        seen.extend(inventory.items.iter().map(|item| item.place.clone()));
        !had_items || !inventory.items.is_empty()
    });
}

struct Collector<'a> {
    files: &'a dyn Files,
    config: &'a Config,
    project: &'a Path,
    settings: Vec<&'a HookFile>,
    /// Those of the marketplaces in subfolders that the settings name.
    inner_configs: Vec<Config>,
    plugins: Vec<Plugin>,
}

impl<'a> Collector<'a> {
    fn new(files: &'a dyn Files, config: &'a Config) -> Result<Self> {
        let (environment, project) = (&config.environment, config.environment.project.as_path());
        let settings: Vec<&HookFile> =
            config.files.iter().map(|file| &**file).filter(|file| file.format == Format::Settings).collect();
        let only_plugins = Request { own_plugins: true, ..Request::of(&[Source::Plugin, Source::Skill]) };
        let mut plugins = own_plugins(files, environment, &only_plugins);
        let mut inner_configs = Vec::new();
        for root in plugins::marketplaces_named_in(&settings, project).into_iter().filter(|root| root != project) {
            let inner = Environment { cwd: root.clone(), ..environment.in_project(&root) };
            plugins.extend(own_plugins(files, &inner, &only_plugins));
            inner_configs.push(Config::load(files, &inner, &only_plugins)?);
        }
        // A plugin at the top of its own marketplace is found twice, and settings know it by its first name.
        let mut roots = FxHashSet::default();
        plugins.retain(|plugin| roots.insert(plugin.root.clone()));
        Ok(Self { files, config, project, settings, inner_configs, plugins })
    }

    fn configs(&self) -> impl Iterator<Item = &Config> {
        [self.config].into_iter().chain(&self.inner_configs)
    }

    fn needs_of(&self, file: &HookFile) -> Needs {
        match self.plugins.iter().find(|plugin| file.plugin_root() == Some(&plugin.root)) {
            Some(plugin) => plugins::needs_of(plugin, &self.settings, self.project),
            None if file.source == Source::Plugin => Needs::Install,
            None if file.source == Source::Agent => Needs::Trust,
            None => Needs::Nothing,
        }
    }

    fn other_items(&self) -> Vec<Item> {
        let (files, project) = (self.files, self.project);
        let mut items = Vec::new();
        for file in self.settings.iter().filter(|file| file.state != FileState::Absent) {
            let is_tracked = || Repository::containing(project).is_some_and(|it| it.is_tracked(&file.path));
            items.extend(settings::items(file, file.source == Source::Local && !is_tracked()));
            items.extend(plugins::settings_items(file, &self.plugins));
        }
        let (path, when) = (project.join(MCP_FILE), "when Claude Code starts");
        let plugin_root = self.plugins.iter().any(|plugin| plugin.root == project).then_some(project);
        let declaration = Declaration { path: &path, noun: "MCP server", needs: Needs::Nothing, when, plugin_root };
        items.extend(declaration.read(files, "mcpServers"));
        items.extend(skills::items(files, markdown_files(files, &project.join(".claude")), Needs::Nothing, None));
        for plugin in &self.plugins {
            items.extend(plugins::items(files, plugin, plugins::needs_of(plugin, &self.settings, project), project));
        }
        for config in self.configs() {
            items.extend(plugins::marketplace_items(files, &config.environment.project));
            items.extend(config.files.iter().filter_map(|file| self.unread_part_of(file)));
        }
        items.extend(self.absent_submodules());
        self.follow_commands(&mut items);
        items
    }

    /// Those that would hold configuration once they are checked out.
    fn absent_submodules(&self) -> Vec<Item> {
        let Ok(list) = self.files.read(&self.project.join(".gitmodules")) else { return Vec::new() };
        let paths =
            list.as_str().lines().filter_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "path"));
        let folders = paths.map(|(_, path)| self.project.join(path.trim()));
        let is_absent =
            |folder: &PathBuf| folder.starts_with(self.project.join(".claude")) && self.files.list(folder).is_empty();
        let unread =
            |folder: PathBuf| super::unread(&folder, "it is a submodule that is not checked out", Needs::Nothing);
        folders.filter(is_absent).map(unread).collect()
    }

    /// What comes after a syntax mistake may not have been read, and Claude Code may be more forgiving.
    fn unread_part_of(&self, file: &HookFile) -> Option<Item> {
        let is_unread = matches!(file.state, FileState::Unreadable(_)) || !file.document.errors.is_empty();
        Some(super::unread(&file.path, file.problem().filter(|_| is_unread)?, self.needs_of(file)))
    }

    fn follow_commands(&self, items: &mut [Item]) {
        let environment = &self.config.environment;
        let commands: Vec<_> = items.iter().filter_map(|item| item.command.clone()).collect();
        let mut jobs = Vec::new();
        for command in &commands {
            let args = command.args.as_ref().map(|args| args.iter().map(String::as_str).collect());
            let invocation = Invocation { command: &command.line, args, is_powershell: false };
            let roots =
                Roots { project: self.project, plugin: command.plugin_root.as_deref(), home: &environment.home };
            jobs.push(Job { invocation, event: None, roots });
        }
        let running = items.iter_mut().filter(|item| item.command.is_some());
        for ((item, command), facts) in running.zip(&commands).zip(script::analyse_jobs(&jobs, self.files)) {
            item.effects.extend(hidden::characters_in(&command.text(), |_| item.place.clone()));
            let plugin_root = command.plugin_root.as_deref();
            classify::describe(item, facts, Surroundings { files: self.files, environment, plugin_root });
        }
    }
}
