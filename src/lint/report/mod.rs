//! What a run has found, and its output formats.

pub mod github;
pub mod json;
pub mod sarif;
pub mod text;

use std::path::{Path, PathBuf};

use super::Finding;
use crate::json::mask_secrets;
use crate::settings::{Environment, Hook, project};
use crate::text::with_slashes;

#[derive(Debug, Default)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Finding>,
    /// The files that were searched for hooks.
    pub files: Vec<PathBuf>,
    pub hooks: Vec<CheckedHook>,
    /// How many findings were left out because the base has them too.
    pub old_findings: usize,
    /// Files that were asked for, but hold no hook and are run by none.
    pub unchecked: Vec<PathBuf>,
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
            all.unchecked.extend(report.unchecked);
        }
        merge_equal(&mut all.findings);
        all
    }

    /// Every file that was checked or looked for: those with hooks, and their scripts. One may come twice.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let scripts = self.hooks.iter().flat_map(|checked| &checked.scripts);
        let with_findings = self.findings.iter().map(|finding| &finding.place.path);
        self.files.iter().chain(scripts).chain(with_findings).map(PathBuf::as_path)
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

/// The message and the help as one text, without secrets.
pub fn full_message(finding: &Finding) -> String {
    mask_secrets(&finding.help.as_ref().map_or(finding.message.clone(), |help| format!("{}; {help}", finding.message)))
}

/// A path as a code host wants it: from the root of the checkout that hookctl runs in, with `/`.
pub fn repository_path(path: &Path, environment: &Environment) -> String {
    let root = project::checkout_root(&environment.cwd).unwrap_or(&environment.cwd);
    with_slashes(path.strip_prefix(root).unwrap_or(path))
}
