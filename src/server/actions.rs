//! Code actions: the fix of each finding under the cursor, and a way to ignore it.

use anyhow::{Context, Result, ensure};
use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, CreateFile, DocumentChange, Edit as DocumentEdit,
    ExecuteCommandParams, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextDocumentIdentifier, TextEdit,
    WorkspaceEdit,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};

use super::diagnostics::Converter;
use super::ignore;
use super::workspace::{Project, Workspace};
use crate::edit::Store;
use crate::lint::{self, Edit, Finding, Fix};
use crate::text::{Files, Splice, Text, printable};

/// Applies a fix that is no change of text, such as making a script executable.
pub const APPLY_FIX: &str = "hookctl.applyFix";
/// Each way to ignore a finding is tried out by a lint, so a large selection gets actions for its first few.
const MAX_FINDINGS: usize = 10;

/// The argument of [`APPLY_FIX`].
#[derive(PartialEq, Serialize, Deserialize)]
struct FindingName {
    path: PathBuf,
    offset: usize,
    rule: String,
}

impl FindingName {
    fn of(finding: &Finding) -> Self {
        Self { path: finding.place.path.clone(), offset: finding.place.span.start, rule: finding.rule.name.into() }
    }
}

pub fn offer(workspace: &Workspace, parameters: &CodeActionParams) -> Vec<CodeAction> {
    let is_wanted = |kinds: &Vec<CodeActionKind>| kinds.contains(&CodeActionKind::QuickFix);
    if !parameters.context.only.as_ref().is_none_or(is_wanted) {
        return Vec::new();
    }
    let (mut fixes, mut ignores) = (Vec::new(), Vec::new());
    for (project, finding) in selected_findings(workspace, parameters) {
        let Some((_, diagnostic)) = Converter::new(workspace, project).finding(finding) else { continue };
        let about = CodeAction {
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic]),
            ..CodeAction::default()
        };
        fixes.extend(finding.fix.as_ref().and_then(|fix| fix_action(workspace, project, finding, fix, &about)));
        if let Some(way) = ignore::way_to_ignore(workspace, project, finding) {
            let edit = workspace_edit(workspace, project, &way.path, &[way.splice]);
            ignores.push(CodeAction { title: way.title, edit, ..about });
        }
    }
    fixes.append(&mut ignores);
    fixes
}

fn selected_findings<'a>(workspace: &'a Workspace, parameters: &CodeActionParams) -> Vec<(&'a Project, &'a Finding)> {
    let Some(name) = workspace.name_of(&parameters.text_document.uri) else { return Vec::new() };
    let Some(document) = workspace.document_named(&name) else { return Vec::new() };
    let selection = document.positions().span(parameters.range);
    let mut selected: Vec<(&Project, &Finding)> = Vec::new();
    for project in workspace.projects() {
        for finding in &project.checked.report.findings {
            let span = &finding.place.span;
            let is_same = |other: &Finding| other.place.span == *span && other.rule.name == finding.rule.name;
            if selected.len() < MAX_FINDINGS
                && project.open_name(&finding.place.path) == Some(&name)
                && span.start <= selection.end
                && selection.start <= span.end
                && !selected.iter().any(|(_, other)| is_same(other))
            {
                selected.push((project, finding));
            }
        }
    }
    selected
}

fn fix_action(
    workspace: &Workspace,
    project: &Project,
    finding: &Finding,
    fix: &Fix,
    about: &CodeAction,
) -> Option<CodeAction> {
    let title = format!("{}: {}", if fix.is_safe { "Fix" } else { "Fix (unsafe)" }, printable(&fix.title));
    let mut action = CodeAction { title: title.clone(), is_preferred: Some(fix.is_safe), ..about.clone() };
    if let Edit::Splices(splices) = &fix.edit {
        action.edit = Some(workspace_edit(workspace, project, &fix.path, splices)?);
    } else {
        let arguments = Some(vec![json!(FindingName::of(finding))]);
        action.command = Some(Command { title, tooltip: None, command: APPLY_FIX.into(), arguments });
    }
    Some(action)
}

/// Creates the file if it is not there.
fn workspace_edit(workspace: &Workspace, project: &Project, path: &Path, splices: &[Splice]) -> Option<WorkspaceEdit> {
    let (uri, view) = (workspace.uri_of(project, path)?, workspace.view());
    let text = if view.exists(path) { view.read(path).ok()? } else { Text::default() };
    let positions = workspace.positions(project, path, &text);
    let edits: Vec<TextEdit> = splices.iter().map(|splice| positions.edit(splice)).collect();
    if view.exists(path) {
        return Some(WorkspaceEdit { changes: Some([(uri, edits)].into()), ..WorkspaceEdit::default() });
    }
    let create = CreateFile { uri: uri.clone(), options: None, annotation_id: None };
    let text_document_identifier = TextDocumentIdentifier { uri };
    let fill = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { version: None, text_document_identifier },
        edits: edits.into_iter().map(DocumentEdit::TextEdit).collect(),
    };
    let steps = vec![DocumentChange::CreateFile(create), DocumentChange::TextDocumentEdit(fill)];
    Some(WorkspaceEdit { document_changes: Some(steps), ..WorkspaceEdit::default() })
}

/// Writes as `lint --fix` does, so `hookctl undo` reverts it.
pub fn execute(workspace: &Workspace, parameters: ExecuteCommandParams) -> Result<()> {
    ensure!(parameters.command == APPLY_FIX, "hookctl has no command `{}`", parameters.command);
    let argument = parameters.arguments.into_iter().flatten().next().context("the command needs a finding")?;
    let wanted: FindingName = serde_json::from_value(argument)?;
    let found = workspace.projects().find_map(|project| {
        let finding = project.checked.report.findings.iter().find(|finding| FindingName::of(finding) == wanted)?;
        Some((&project.target.environment, finding))
    });
    let (environment, finding) = found.context("that finding is gone")?;
    let store = Store::lock(environment)?;
    store.commit(&lint::fix_one(finding, environment)?)?;
    Ok(())
}
