//! Which files Claude Code reads hooks from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::plugin::{self, add_current_plugin, installed, own_plugins};
use super::{Environment, FileState, Format, HookFile, Owner, Scope, Source, Switches, frontmatter, project};
use crate::platform::Platform;
use crate::text::{Files, absolute};

/// What to load.
#[derive(Clone, Debug)]
pub struct Request {
    pub sources: Vec<Source>,
    /// Claude Code's `--settings`: a path or JSON.
    pub flag_settings: Option<String>,
    pub plugin_dirs: Vec<PathBuf>,
    /// Take the plugins that the project itself holds, in place of those that are installed.
    pub own_plugins: bool,
}

impl Request {
    pub fn of(sources: &[Source]) -> Self {
        Self { sources: sources.to_vec(), flag_settings: None, plugin_dirs: Vec::new(), own_plugins: false }
    }

    /// What a repository holds, and nothing of this user or machine.
    pub fn repository() -> Self {
        let sources = [Source::Project, Source::Local, Source::Plugin, Source::Skill, Source::Agent];
        Self { own_plugins: true, ..Self::of(&sources) }
    }

    /// The user's own files: not the plugins that they installed, and policy only if asked for.
    pub fn for_lint(mut self, with_managed: bool) -> Self {
        self.sources.retain(|source| with_managed || *source != Source::Managed);
        Self { own_plugins: true, ..self }
    }

    /// What is the same on every machine, and what has been named on the command line.
    pub fn for_tests(self) -> Self {
        Self {
            sources: vec![Source::Project, Source::Flag, Source::Plugin, Source::Skill, Source::Agent],
            own_plugins: true,
            ..self
        }
    }

    fn wants(&self, source: Source) -> bool {
        self.sources.contains(&source)
    }
}

/// The files in the order of their merge, and notices of plugins that could not be found.
pub fn find(
    files: &dyn Files,
    environment: &Environment,
    request: &Request,
) -> Result<(Vec<Arc<HookFile>>, Vec<String>)> {
    let mut found: Vec<Arc<HookFile>> =
        settings_files(files, environment, request)?.into_iter().map(Arc::new).collect();
    let mut notices = Vec::new();
    let mut more = Vec::new();
    if request.wants(Source::Plugin) {
        let missing = request.plugin_dirs.iter().filter(|folder| !files.is_folder(folder));
        notices.extend(missing.map(|folder| format!("--plugin-dir {} is no folder", environment.display(folder))));
        let switches = Switches::new(&found);
        let plugins = match request.own_plugins {
            true => own_plugins(files, environment, request),
            false => {
                let mut enabled = installed::enabled(files, environment, switches, &request.plugin_dirs, &mut notices);
                add_current_plugin(files, environment, switches, &mut enabled, &mut notices);
                enabled
            }
        };
        for mut plugin in plugins {
            if !request.own_plugins && environment.cwd.starts_with(&plugin.root) {
                plugin.list_absent_hooks_file(files);
            }
            let is_forced = switches.forces(&plugin.id);
            more.extend(plugin.into_files(files, is_forced));
        }
    }
    if request.wants(Source::Skill) || request.wants(Source::Agent) {
        let scopes = [Scope::User, Scope::Project].into_iter().filter(|scope| request.wants(scope.source()));
        let mut folders: Vec<PathBuf> = scopes.map(|scope| scope.folder(environment)).collect();
        folders.dedup();
        more.extend(folders.iter().flat_map(|folder| frontmatter::in_claude_folder(files, folder)));
    }
    // Several entries of a marketplace can share one folder, and the last one gets it.
    let mut seen = FxHashSet::default();
    more.reverse();
    more.retain(|file| matches!(file.format, Format::MarketplaceEntry(_)) || seen.insert(file.path.clone()));
    found.extend(more.into_iter().rev().filter(|file| request.wants(file.source)).map(Arc::new));
    Ok((found, notices))
}

/// Reads a file as the kind that its name suggests.
pub fn read_alone(files: &dyn Files, path: &Path) -> Option<HookFile> {
    let is_in = |folder: &str| path.iter().any(|part| part == folder);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.ends_with(".md") {
        frontmatter::read(files, path, if is_in("agents") { Source::Agent } else { Source::Skill })
    } else if let Some(root) = path.parent().and_then(Path::parent).filter(|_| path.ends_with(plugin::HOOKS)) {
        let owner =
            Owner { name: root.display().to_string(), root: Some(root.to_owned()), is_plugin: true, is_forced: false };
        Some(HookFile { owner: Some(Arc::new(owner)), ..plugin::read_hooks_file(files, path) })
    } else {
        let is_policy = name == "managed-settings.json" || is_in("managed-settings.d");
        Some(HookFile::read(files, path, if is_policy { Source::Managed } else { Source::Flag }, Format::Settings))
    }
}

fn settings_files(files: &dyn Files, environment: &Environment, request: &Request) -> Result<Vec<HookFile>> {
    let read = |path: &Path, source| HookFile::read(files, path, source, Format::Settings);
    let mut found: Vec<HookFile> = Vec::new();
    for scope in Scope::ALL.into_iter().filter(|scope| request.wants(scope.source())) {
        let path = scope.path(environment);
        // In the home folder the project's file is the user's.
        if scope != Scope::Project || !found.iter().any(|user| user.path == path) {
            found.push(read(&path, scope.source()));
        }
    }
    if request.wants(Source::Local) && environment.platform != Platform::Windows {
        let root = project::repository_root(files, &environment.project);
        let root = root.filter(|root| ![&environment.project, &environment.home].contains(&root));
        found.extend(root.map(|root| read(&root.join(".claude/settings.local.json"), Source::Local)));
    }
    if let Some(value) = request.flag_settings.as_deref().filter(|_| request.wants(Source::Flag)) {
        let is_inline = value.trim_start().starts_with('{');
        let file = match is_inline {
            true => HookFile::parse(value.into(), Path::new("--settings"), Source::Flag, Format::Settings),
            false => read(&absolute(&environment.cwd, value), Source::Flag),
        };
        match file.problem() {
            Some(problem) if is_inline && !file.document.errors.is_empty() => {
                bail!("--settings is not JSON: {problem}")
            }
            None if file.state == FileState::Absent => bail!("--settings names a file that does not exist: {value}"),
            _ => found.push(file),
        }
    }
    if request.wants(Source::Managed) {
        let is_drop_in = |path: &PathBuf| {
            path.file_name()
                .map(|name| name.to_string_lossy())
                .is_some_and(|name| name.ends_with(".json") && !name.starts_with('.'))
        };
        let listed = files.list(&environment.managed_dir.join("managed-settings.d")).into_iter();
        let drop_ins = listed.filter(|(_, is_folder)| !is_folder).map(|(path, _)| path).filter(is_drop_in);
        let paths = std::iter::once(environment.managed_dir.join("managed-settings.json")).chain(drop_ins);
        found.extend(paths.map(|path| read(&path, Source::Managed)));
    }
    Ok(found)
}
