//! The edit that silences one finding: a comment in a script, or else an entry in hookctl.toml.

use std::path::PathBuf;

use serde::Serialize;

use super::workspace::{Project, Workspace};
use crate::lint::{Finding, novelty};
use crate::script::Language;
use crate::settings::hookctl_toml::HookctlToml;
use crate::text::{Files, Splice, line_start, with_slashes};

/// hookctl.toml demands a reason, and the editor cannot ask for one.
const REASON: &str = "Ignored in the editor";

pub struct Way {
    pub title: String,
    pub path: PathBuf,
    pub splice: Splice,
}

pub fn way_to_ignore(workspace: &Workspace, project: &Project, finding: &Finding) -> Option<Way> {
    let works = |way: &Way| silences(workspace, project, way).unwrap_or(false);
    let in_script = comment(project, finding).filter(works);
    in_script.or_else(|| toml_entry(workspace, project, finding).filter(works))
}

/// Whether a finding goes and none comes. A comment in a here-document, for one, would change the script's output.
fn silences(workspace: &Workspace, project: &Project, way: &Way) -> Option<bool> {
    let text = workspace.view().read(&way.path).unwrap_or_default().spliced(std::slice::from_ref(&way.splice));
    let after = workspace.lint_with(project, &way.path, text).ok()?;
    let before = &project.checked.report;
    let has_new = novelty::find_old(&after.report, before).contains(&false);
    Some(after.toml_error.is_none() && after.report.findings.len() < before.findings.len() && !has_new)
}

fn comment(project: &Project, finding: &Finding) -> Option<Way> {
    let place = &finding.place;
    if !project.checked.report.hooks.iter().any(|checked| checked.scripts.contains(&place.path)) {
        return None;
    }
    let source = place.text.as_str();
    let start = line_start(source, place.span.start);
    let (above, line) = source.split_at(start);
    let continues_a_line = above.trim_end_matches(['\r', '\n']).ends_with(['\\', '`']);
    if continues_a_line || line.starts_with("#!") {
        return None;
    }
    let language = Language::of_extension(&place.path.to_string_lossy());
    let is_javascript = matches!(language, Some(Language::JavaScript | Language::TypeScript))
        || source.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains("node"));
    let opener = if is_javascript { "//" } else { "#" };
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let comment = format!("{indent}{opener} hookctl: ignore[{}]{}", finding.rule.name, line_end_of(source));
    Some(Way {
        title: format!("Ignore {} on this line", finding.rule.name),
        path: place.path.clone(),
        splice: Splice::insert(start, comment),
    })
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    file: Option<String>,
    hook: Option<&'a str>,
    reason: &'a str,
}

fn toml_entry(workspace: &Workspace, project: &Project, finding: &Finding) -> Option<Way> {
    let folder = &project.target.environment.project;
    let entry = Entry {
        rule: finding.rule.name,
        file: finding.place.path.strip_prefix(folder).ok().map(with_slashes),
        hook: finding.hooks.first().map(|hook| hook.id.as_str()),
        reason: REASON,
    };
    let reach = match (&entry.hook, &entry.file) {
        (Some(_), _) => "for this hook",
        (None, Some(_)) => "in this file",
        (None, None) => return None,
    };
    let path = HookctlToml::path_in(folder);
    let old = workspace.view().read(&path).unwrap_or_default();
    let gap = match old.as_str() {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let addition = format!("{gap}[[ignore]]\n{}", toml::to_string(&entry).ok()?);
    Some(Way {
        title: format!("Ignore {} {reach}, in hookctl.toml", finding.rule.name),
        splice: Splice::insert(old.as_str().len(), addition.replace('\n', line_end_of(old.as_str()))),
        path,
    })
}

fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
