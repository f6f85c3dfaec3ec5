//! Findings as the editor's diagnostics.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, Uri,
};
use rustc_hash::FxHashMap;

use super::positions::Positions;
use super::workspace::{Project, Workspace};
use crate::lint::report::full_message;
use crate::lint::{Finding, Place, Severity};
use crate::settings::hookctl_toml::TomlError;
use crate::text::{Span, Text, printable};

/// An editor has no use for more in one file.
const MAX_PER_FILE: usize = 1000;

/// Remembers what the editor shows, to tell it only what has changed.
#[derive(Default)]
pub struct Publisher {
    shown: BTreeMap<Uri, Shown>,
}

#[derive(Default, PartialEq)]
struct Shown {
    /// Of an open file.
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Publisher {
    pub fn updates(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut current = BTreeMap::new();
        for project in workspace.projects() {
            add_project(&mut current, workspace, project);
        }
        let mut updates = Vec::new();
        for uri in self.shown.keys().filter(|uri| !current.contains_key(*uri)) {
            updates.push(PublishDiagnosticsParams { uri: uri.clone(), version: None, diagnostics: Vec::new() });
        }
        for (uri, now) in current.iter().filter(|(uri, now)| self.shown.get(*uri) != Some(*now)) {
            let Shown { version, diagnostics } = now;
            updates.push(PublishDiagnosticsParams {
                uri: uri.clone(),
                version: *version,
                diagnostics: diagnostics.clone(),
            });
        }
        self.shown = current;
        updates
    }
}

/// A project is reported on while one of its hook files or scripts is open.
fn add_project(all: &mut BTreeMap<Uri, Shown>, workspace: &Workspace, project: &Project) {
    let open_parts = project.open_parts();
    if open_parts.is_empty() {
        return;
    }
    for document in open_parts.into_iter().filter_map(|name| workspace.document_named(name)) {
        all.entry(document.uri.clone()).or_default().version = Some(document.version);
    }
    let mut add = |uri: Uri, diagnostic: Diagnostic| {
        let shown = &mut all.entry(uri).or_default().diagnostics;
        // A plugin inside a project is linted as part of both.
        if shown.len() < MAX_PER_FILE && !shown.contains(&diagnostic) {
            shown.push(diagnostic);
        }
    };
    let mut converter = Converter::new(workspace, project);
    for finding in &project.checked.report.findings {
        // The user's own settings are part of every project, and are not brought up unasked.
        let path = &finding.place.path;
        let is_wanted = path.starts_with(&project.target.environment.project)
            || project.open_name(path).is_some()
            || finding.hooks.iter().any(|hook| project.open_name(&hook.file.path).is_some());
        if is_wanted && let Some((uri, diagnostic)) = converter.finding(finding) {
            add(uri, diagnostic);
        }
    }
    if let Some((uri, diagnostic)) = project.checked.toml_error.as_ref().and_then(|error| converter.toml_error(error)) {
        add(uri, diagnostic);
    }
}

/// Turns the places of one project's findings into the editor's terms.
pub struct Converter<'a> {
    workspace: &'a Workspace<'a>,
    project: &'a Project,
    positions: FxHashMap<&'a Path, Positions<'a>>,
}

impl<'a> Converter<'a> {
    pub fn new(workspace: &'a Workspace<'a>, project: &'a Project) -> Self {
        Self { workspace, project, positions: FxHashMap::default() }
    }

    pub fn finding(&mut self, finding: &'a Finding) -> Option<(Uri, Diagnostic)> {
        let Location { uri, range } = self.place(&finding.place)?;
        let mut related = Vec::new();
        for (place, label) in &finding.related {
            let message = printable(label).into_owned();
            related.extend(self.place(place).map(|location| DiagnosticRelatedInformation { location, message }));
        }
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        };
        let diagnostic = Diagnostic {
            range,
            code: Some(Code::String(finding.rule.name.into())),
            related_information: (!related.is_empty()).then_some(related),
            ..diagnostic(severity, full_message(finding))
        };
        Some((uri, diagnostic))
    }

    fn toml_error(&mut self, error: &'a TomlError) -> Option<(Uri, Diagnostic)> {
        let Location { uri, range } = self.locate(&error.path, &error.text, &error.span)?;
        Some((uri, Diagnostic { range, ..diagnostic(DiagnosticSeverity::Error, printable(&error.message).into()) }))
    }

    fn place(&mut self, place: &'a Place) -> Option<Location> {
        self.locate(&place.path, &place.text, &place.span)
    }

    fn locate(&mut self, path: &'a Path, text: &'a Text, span: &Span) -> Option<Location> {
        let positions =
            self.positions.entry(path).or_insert_with(|| self.workspace.positions(self.project, path, text));
        Some(Location { uri: self.workspace.uri_of(self.project, path)?, range: positions.range(span) })
    }
}

fn diagnostic(severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range: Default::default(),
        severity: Some(severity),
        code: None,
        code_description: None,
        source: Some("hookctl".into()),
        message: message.into(),
        tags: None,
        related_information: None,
        data: None,
    }
}
