//! The open files, the projects that they belong to, and the last lint of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gen_lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri};
use rustc_hash::FxHashMap;

use super::catching_panics;
use super::documents::{Document, ProjectKey, Seen, View};
use super::positions::Positions;
use crate::lint::{self, Checked, Options, Target};
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Environment, HookFile};
use crate::text::{Files, Overlay, Text};

pub struct Workspace<'a> {
    /// Its project is the one that the editor was started in.
    environment: Environment,
    disk: &'a dyn Files,
    /// By the name that [`crate::lint::real_or_same`] gives, as are their texts in `unsaved`.
    documents: FxHashMap<PathBuf, Document>,
    unsaved: Overlay,
    projects: BTreeMap<ProjectKey, Project>,
    has_changed: bool,
}

pub struct Project {
    pub target: Target,
    pub checked: Checked,
    /// The open files that the lint looked at. A change to another cannot alter its result.
    seen: Seen,
    is_stale: bool,
    /// Why the last lint failed.
    failure: Option<String>,
}

/// An open file that declares hooks.
pub struct OpenHookFile<'a> {
    pub document: &'a Document,
    pub project: &'a Project,
    pub file: &'a HookFile,
}

impl Project {
    /// The name of the open file that the lint knows by this path.
    pub fn open_name(&self, path: &Path) -> Option<&Path> {
        self.seen.get(path).map(PathBuf::as_path)
    }

    /// A lint that failed may not have got as far as the file.
    fn depends_on(&self, name: &Path) -> bool {
        self.failure.is_some() || self.seen.values().any(|seen| seen == name)
    }

    /// The names of the open files that are its settings, hooks' scripts or hookctl.toml.
    pub fn open_parts(&self) -> Vec<&Path> {
        let toml = HookctlToml::path_in(&self.target.environment.project);
        let parts = self.checked.report.paths().filter_map(|path| self.open_name(path));
        parts.chain(self.open_name(&toml)).collect()
    }
}

impl<'a> Workspace<'a> {
    pub fn new(environment: Environment, disk: &'a dyn Files) -> Self {
        let (documents, unsaved, projects) = Default::default();
        Self { environment, disk, documents, unsaved, projects, has_changed: false }
    }

    pub fn open(&mut self, parameters: DidOpenTextDocumentParams) {
        let item = parameters.text_document;
        let Some(path) = path_of(&item.uri) else { return };
        let name = lint::real_or_same(&path, self.disk);
        let mut document = Document { uri: item.uri, version: item.version, content: item.text, projects: Vec::new() };
        self.unsaved.texts.insert(name.clone(), document.text());
        for target in lint::targets_around(&path, &self.environment, &self.unsaved) {
            let key =
                ProjectKey { folder: target.environment.project.clone(), sources: target.request.sources.clone() };
            document.projects.push(key.clone());
            let (checked, seen) = Default::default();
            self.projects.entry(key).or_insert(Project { target, checked, seen, is_stale: true, failure: None });
        }
        self.documents.insert(name, document);
        self.mark_all_stale();
    }

    pub fn change(&mut self, parameters: DidChangeTextDocumentParams) {
        let Some(name) = self.name_of(&parameters.text_document.text_document_identifier.uri) else { return };
        let Some(document) = self.documents.get_mut(&name) else { return };
        document.version = parameters.text_document.version;
        for change in parameters.content_changes {
            document.apply(change);
        }
        for project in self.projects.values_mut().filter(|project| project.depends_on(&name)) {
            project.is_stale = true;
            self.has_changed = true;
        }
        self.unsaved.texts.insert(name, document.text());
    }

    pub fn close(&mut self, parameters: DidCloseTextDocumentParams) {
        let Some(name) = self.name_of(&parameters.text_document.uri) else { return };
        self.documents.remove(&name);
        self.unsaved.texts.remove(&name);
        self.projects.retain(|key, _| self.documents.values().any(|document| document.projects.contains(key)));
        self.mark_all_stale();
    }

    pub fn mark_all_stale(&mut self) {
        self.projects.values_mut().for_each(|project| project.is_stale = true);
        self.has_changed = true;
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Lints the stale projects. Returns what went wrong, unless that was so the last time too.
    pub fn lint(&mut self) -> Vec<String> {
        let mut failures = Vec::new();
        for (key, project) in self.projects.iter_mut().filter(|(_, project)| project.is_stale) {
            let view = View::new(self.disk, &self.unsaved);
            let result = catching_panics(|| project.target.check(&view, &Options::default()));
            let failure =
                result.as_ref().err().map(|error| format!("{} was not checked: {error:#}", key.folder.display()));
            if failure != project.failure {
                failures.extend(failure.clone());
            }
            project.failure = failure;
            project.checked = result.unwrap_or_default();
            project.seen = view.into_seen();
            project.is_stale = false;
        }
        self.has_changed = false;
        failures
    }

    /// What the lint of `project` would give if one file had another text.
    pub fn lint_with(&self, project: &Project, path: &Path, text: Text) -> Result<Checked> {
        let mut unsaved = self.unsaved.clone();
        unsaved.texts.insert(lint::real_or_same(path, self.disk), text);
        project.target.check(&View::new(self.disk, &unsaved), &Options::default())
    }

    pub fn view(&self) -> View<'_> {
        View::new(self.disk, &self.unsaved)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values()
    }

    pub fn document_named(&self, name: &Path) -> Option<&Document> {
        self.documents.get(name)
    }

    /// The open file that `project` knows by this path.
    fn document_at(&self, project: &Project, path: &Path) -> Option<&Document> {
        self.documents.get(project.open_name(path)?)
    }

    /// Goes by the URI, since the links that led to the file may have changed since it was opened.
    pub fn name_of(&self, uri: &Uri) -> Option<PathBuf> {
        self.documents.iter().find(|(_, document)| document.uri == *uri).map(|(name, _)| name.clone())
    }

    pub fn hook_file(&self, uri: &Uri) -> Option<OpenHookFile<'_>> {
        let name = self.name_of(uri)?;
        self.projects().find_map(|project| {
            let file = project.checked.report.files.iter().find(|file| project.open_name(&file.path) == Some(&name))?;
            Some(OpenHookFile { document: self.documents.get(&name)?, project, file })
        })
    }

    /// For offsets into `text`, which `project` has read from `path`.
    pub fn positions<'t>(&'t self, project: &Project, path: &Path, text: &'t Text) -> Positions<'t> {
        self.document_at(project, path).map_or_else(|| Positions::new(text.as_str()), Document::positions)
    }

    /// The URI by which the editor knows the file, or else would.
    pub fn uri_of(&self, project: &Project, path: &Path) -> Option<Uri> {
        match self.document_at(project, path) {
            Some(document) => Some(document.uri.clone()),
            None => Uri::from_file_path(path).ok(),
        }
    }
}

/// Editors also open old versions of a file, under schemes such as `git:`.
fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
