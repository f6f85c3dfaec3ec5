//! The Markdown page of a GitHub Actions step. It lists what GitHub's limit on annotations would hide.

use std::cmp::Reverse;

use super::{full_message, repository_path, summary};
use crate::lint::{Finding, Report};
use crate::settings::Environment;
use crate::text::printable;

/// GitHub drops a summary of over 1 MiB.
const MAX_BYTES: usize = 900_000;

pub fn render(report: &Report, environment: &Environment) -> String {
    let mut page = String::from("## hookctl lint\n\n");
    let closing = summary::render(report, environment, usize::MAX);
    for line in anstream::adapter::strip_str(&closing).to_string().lines() {
        page += &format!("{}\n\n", as_text(line));
    }
    if report.findings.is_empty() {
        return page;
    }
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    page += "| Severity | Rule | Place | Message |\n|---|---|---|---|\n";
    for (index, finding) in findings.iter().enumerate() {
        let row = row(finding, environment);
        if page.len() + row.len() > MAX_BYTES {
            page += &format!("\nThe step's log has {} more.\n", findings.len() - index);
            break;
        }
        page += &row;
    }
    page + "\n"
}

fn row(finding: &Finding, environment: &Environment) -> String {
    let place = format!("{}:{}", repository_path(&finding.place.path, environment), finding.place.start().line);
    let (place, message) = (as_text(&place), as_text(&full_message(finding)));
    format!("| {} | {} | {place} | {message} |\n", finding.severity, finding.rule.name)
}

/// Nothing in it can end a cell, or become markup.
fn as_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
