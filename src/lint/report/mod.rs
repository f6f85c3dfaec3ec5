//! What a run has found, and its output formats.

pub mod concise;
mod excerpt;
pub mod github;
mod groups;
pub mod json;
pub mod sarif;
pub mod statistics;
pub mod step_summary;
pub mod summary;
pub mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use owo_colors::Style;

use super::{Finding, Severity};
use crate::git::checkout_root;
use crate::settings::{Environment, Hook, HookFile};
use crate::text::{printable, with_slashes};

#[derive(Debug, Default)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Finding>,
    /// The files that were searched for hooks.
    pub files: Vec<Arc<HookFile>>,
    pub hooks: Vec<CheckedHook>,
    /// How many findings were left out because the base has them too.
    pub old_findings: usize,
    /// Scripts that were asked for, but that no hook runs.
    pub unchecked: Vec<PathBuf>,
    /// Set when Claude Code, started in the project, would not read the settings of a folder above.
    pub start_folder_notice: Option<String>,
}

#[derive(Debug)]
pub struct CheckedHook {
    pub hook: Hook,
    /// The files that it starts, sources or imports, whether they exist or not.
    pub scripts: Vec<PathBuf>,
    /// Some of its code could not be followed.
    pub is_partly_checked: bool,
}

impl Report {
    pub fn join(reports: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for report in reports {
            all.findings.extend(report.findings);
            all.files.extend(report.files);
            all.hooks.extend(report.hooks);
            all.old_findings += report.old_findings;
            all.start_folder_notice = all.start_folder_notice.or(report.start_folder_notice);
        }
        merge_equal(&mut all.findings);
        all
    }

    /// How many hooks have code that could not be followed.
    pub fn partly_checked(&self) -> usize {
        self.hooks.iter().filter(|checked| checked.is_partly_checked).count()
    }

    /// The files that the hooks reach. One may come twice.
    pub fn scripts(&self) -> impl Iterator<Item = &Path> {
        self.hooks.iter().flat_map(|checked| &checked.scripts).map(PathBuf::as_path)
    }

    /// Those, the files with hooks, and any other that has a finding.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let with_hooks = self.files.iter().map(|file| file.path.as_path());
        let with_findings = self.findings.iter().map(|finding| finding.place.path.as_path());
        with_hooks.chain(with_findings).chain(self.scripts())
    }
}

/// Sorts, and makes one of the findings that differ only in their hook.
pub(super) fn merge_equal(findings: &mut Vec<Finding>) {
    fn key(finding: &Finding) -> (&std::ffi::OsStr, usize, &str, &str) {
        (finding.place.path.as_os_str(), finding.place.span.start, finding.rule.name, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|next, kept| {
        let is_equal = key(next) == key(kept);
        if is_equal {
            kept.hooks.append(&mut next.hooks);
            kept.severity = kept.severity.max(next.severity);
        }
        is_equal
    });
}

/// The message and the help as one line, safe to print.
pub fn full_message(finding: &Finding) -> String {
    match &finding.help {
        Some(help) => format!("{}; {}", printable(&finding.message), printable(help)),
        None => printable(&finding.message).into_owned(),
    }
}

pub(super) fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => Style::new().red().bold(),
        Severity::Warning => Style::new().yellow().bold(),
        Severity::Info => Style::new().blue().bold(),
    }
}

/// A path as a code host wants it: from the root of the checkout that hookctl runs in, with `/`.
pub fn repository_path(path: &Path, environment: &Environment) -> String {
    let root = checkout_root(&environment.cwd).unwrap_or(&environment.cwd);
    with_slashes(path.strip_prefix(root).unwrap_or(path))
}
