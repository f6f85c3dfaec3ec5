//! `--format json`

use std::borrow::Cow;

use serde::Serialize;

use crate::json::mask_secrets;
use crate::lint::{Finding, Place, Report, Severity};

#[derive(Serialize)]
pub struct JsonReport<'a> {
    version: u32,
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: String,
    help: Option<String>,
    #[serde(flatten)]
    place: JsonPlace<'a>,
    hooks: Vec<&'a str>,
    related: Vec<Related<'a>>,
    fix: Option<JsonFix>,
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
struct JsonFix {
    title: String,
    safe: bool,
}

pub fn render(report: &Report) -> JsonReport<'_> {
    JsonReport { version: 1, findings: report.findings.iter().map(finding).collect() }
}

fn finding(finding: &Finding) -> JsonFinding<'_> {
    JsonFinding {
        rule: finding.rule.name,
        severity: finding.severity,
        message: mask_secrets(&finding.message),
        help: finding.help.as_deref().map(mask_secrets),
        place: place(&finding.place),
        hooks: finding.hooks.iter().map(|hook| hook.id.as_str()).collect(),
        related: finding.related.iter().map(|(other, label)| Related { message: label, place: place(other) }).collect(),
        fix: finding.fix.as_ref().map(|fix| JsonFix { title: mask_secrets(&fix.title), safe: fix.is_safe }),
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
