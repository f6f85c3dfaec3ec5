//! `--statistics`: how many findings each rule has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use owo_colors::OwoColorize;
use serde::Serialize;

use super::style_of;
use crate::lint::{Report, Severity};

#[derive(Serialize)]
pub struct Row {
    rule: &'static str,
    /// That of its gravest finding.
    severity: Severity,
    count: usize,
    /// How many have a fix, safe or not.
    fixable: usize,
}

/// The most frequent rule first.
pub fn rows(report: &Report) -> Vec<Row> {
    let mut by_rule = BTreeMap::new();
    for finding in &report.findings {
        let rule = finding.rule.name;
        let row = by_rule.entry(rule).or_insert(Row { rule, severity: finding.severity, count: 0, fixable: 0 });
        row.severity = row.severity.max(finding.severity);
        row.count += 1;
        row.fixable += usize::from(finding.fix.is_some());
    }
    let mut rows: Vec<Row> = by_rule.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

pub fn render(report: &Report) -> String {
    let rows = rows(report);
    let digits = rows.first().map_or(0, |row| row.count.to_string().len());
    let mut table = String::new();
    for Row { rule, severity, count, fixable } in rows {
        let fixes = if fixable > 0 { format!(" ({fixable} fixable)") } else { String::new() };
        table += &format!("{count:>digits$}  {:7}  {rule}{fixes}\n", severity.style(style_of(severity)));
    }
    table
}
