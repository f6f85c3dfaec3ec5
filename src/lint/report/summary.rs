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
    // The width of a styled line is not known here; the first is the only one, and is short.
    let wrapped = |(index, line): (usize, &String)| if index == 0 { line.clone() } else { wrap(line, width, "", "  ") };
    lines.iter().enumerate().map(|line| wrapped(line) + "\n").collect()
}

/// `least_shown` is the mildest severity that the output has listed.
fn lines(report: &Report, environment: &Environment, least_shown: Severity) -> Vec<String> {
    let (hooks, files) = (count(report.hooks.len(), "hook"), count(report.files.len(), "file"));
    let mut lines = vec![format!("{} Checked {hooks} in {files}.", verdict(report, least_shown))];
    for path in &report.unchecked {
        lines.push(format!("No hook runs {}, so it was not checked.", environment.display(path)));
    }
    match report.partly_checked() {
        0 => {}
        1 => lines.push("1 hook was only partly checked.".into()),
        many => lines.push(format!("{many} hooks were only partly checked.")),
    }
    if report.old_findings > 0 {
        lines.push(format!("Left out {} that the base commit has too.", count(report.old_findings, "finding")));
    }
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
