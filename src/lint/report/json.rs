//! `--format json`

use std::borrow::Cow;

use serde::Serialize;

use super::statistics;
use crate::lint::{Finding, Place, Report, Severity};

#[derive(Serialize)]
pub struct JsonReport<'a> {
    version: u32,
    findings: Vec<JsonFinding<'a>>,
    /// The IDs of the hooks that have code which could not be followed.
    partly_checked: Vec<&'a str>,
    /// Files that were asked for, but that no hook runs.
    unchecked: Vec<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Vec<statistics::Row>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    place: JsonPlace<'a>,
    hooks: Vec<&'a str>,
    related: Vec<Related<'a>>,
    fix: Option<JsonFix<'a>>,
}

#[derive(Serialize)]
struct JsonPlace<'a> {
    file: Cow<'a, str>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: JsonPlace<'a>,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    title: &'a str,
    safe: bool,
}

pub fn render(report: &Report) -> JsonReport<'_> {
    let partly_checked = report.hooks.iter().filter(|checked| checked.is_partly_checked);
    JsonReport {
        version: 1,
        findings: report.findings.iter().map(finding).collect(),
        partly_checked: partly_checked.map(|checked| checked.hook.id.as_str()).collect(),
        unchecked: report.unchecked.iter().map(|path| path.to_string_lossy()).collect(),
        statistics: None,
    }
}

pub fn render_with_statistics(report: &Report) -> JsonReport<'_> {
    JsonReport { statistics: Some(statistics::rows(report)), ..render(report) }
}

fn finding(finding: &Finding) -> JsonFinding<'_> {
    JsonFinding {
        rule: finding.rule.name,
        severity: finding.severity,
        message: &finding.message,
        help: finding.help.as_deref(),
        place: place(&finding.place),
        hooks: finding.hooks.iter().map(|hook| hook.id.as_str()).collect(),
        related: finding.related.iter().map(|(other, label)| Related { message: label, place: place(other) }).collect(),
        fix: finding.fix.as_ref().map(|fix| JsonFix { title: &fix.title, safe: fix.is_safe }),
    }
}

fn place(place: &Place) -> JsonPlace<'_> {
    let (start, end) = (place.start(), place.end());
    JsonPlace {
        file: place.path.to_string_lossy(),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    }
}
