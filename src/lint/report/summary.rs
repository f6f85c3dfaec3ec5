//! The closing lines: what was found, and what was and was not checked.

use std::collections::BTreeSet;

use owo_colors::OwoColorize;

use super::style_of;
use crate::lint::{Report, Severity};
use crate::settings::Environment;
use crate::text::{count, join_words, wrap};

/// How many rules the line about folded info names.
const MAX_RULES: usize = 3;

/// For output that shows every finding.
pub fn render(report: &Report, environment: &Environment, width: usize) -> String {
    to_text(lines(report, environment, Severity::Info), width)
}

/// For output that leaves out the info findings.
pub fn render_folded(report: &Report, environment: &Environment, width: usize) -> String {
    let mut lines = lines(report, environment, Severity::Warning);
    lines.extend(folded_info(report));
    to_text(lines, width)
}

fn to_text(lines: Vec<String>, width: usize) -> String {
    // Styles would count towards a line's width. The one line that has any is short.
    let wrapped = |line: String| if line.contains('\x1b') { line } else { wrap(&line, width, "", "  ") };
    lines.into_iter().map(|line| wrapped(line) + "\n").collect()
}

/// `least_shown` is the mildest severity that the output has listed.
fn lines(report: &Report, environment: &Environment, least_shown: Severity) -> Vec<String> {
    let (hooks, files) = (count(report.hooks.len(), "hook"), count(report.files.len(), "file"));
    let mut lines = Vec::new();
    let is_only_unchecked = report.files.is_empty() && !report.unchecked.is_empty();
    if !is_only_unchecked || report.findings.iter().any(|finding| finding.severity >= least_shown) {
        lines.push(format!("{} Checked {hooks} in {files}.", verdict(report, least_shown)));
    }
    for path in &report.unchecked {
        lines.push(format!("No hook runs {}, so it was not checked.", environment.display(path)));
    }
    match report.partly_checked() {
        0 => {}
        1 => lines.push("1 hook was only partly checked.".into()),
        many => lines.push(format!("{many} hooks were only partly checked.")),
    }
    if report.old_findings > 0 {
        lines.push(format!("Left out {} from before the change.", count(report.old_findings, "finding")));
    }
    lines.extend(report.start_folder_notice.iter().map(|notice| format!("{notice}.")));
    for (is_safe, flags) in [(true, "`hookctl lint --fix`"), (false, "`--fix --unsafe-fixes`")] {
        let fixes = report.findings.iter().filter_map(|finding| finding.fix.as_ref());
        let number = fixes.filter(|fix| fix.is_safe == is_safe).count();
        if number > 0 {
            lines.push(format!("{number} can be fixed with {flags}."));
        }
    }
    lines
}

fn verdict(report: &Report, least_shown: Severity) -> String {
    let mut tallies = Vec::new();
    for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "info note")]
    {
        let number = report.findings.iter().filter(|finding| finding.severity == severity).count();
        if number > 0 && severity >= least_shown {
            tallies.push(count(number, noun).style(style_of(severity)).to_string());
        }
    }
    if !tallies.is_empty() {
        format!("Found {}.", join_words(tallies, "and"))
    } else if report.old_findings > 0 {
        if report.findings.is_empty() { "Nothing new." } else { "No new errors or warnings." }.into()
    } else if report.partly_checked() > 0 || !report.unchecked.is_empty() {
        "No errors or warnings in what could be checked.".into()
    } else if report.findings.is_empty() {
        "No problems found.".green().to_string()
    } else {
        "No errors or warnings.".green().to_string()
    }
}

fn folded_info(report: &Report) -> Option<String> {
    let info: Vec<_> = report.findings.iter().filter(|finding| finding.severity == Severity::Info).collect();
    let rules: BTreeSet<&str> = info.iter().map(|finding| finding.rule.name).collect();
    let mut named: Vec<&str> = rules.iter().copied().take(MAX_RULES).collect();
    if rules.len() > MAX_RULES {
        named.push("…");
    }
    (!info.is_empty()).then(|| format!("`--info` shows {} ({}).", count(info.len(), "info note"), named.join(", ")))
}
