//! `--format concise`: a line for each finding, as compilers print them and editors read them.

use owo_colors::OwoColorize;

use super::style_of;
use crate::lint::{Finding, Report};
use crate::settings::Environment;
use crate::text::printable;

pub fn render(report: &Report, environment: &Environment) -> String {
    report.findings.iter().map(|finding| line(finding, environment)).collect()
}

fn line(finding: &Finding, environment: &Environment) -> String {
    // Not `Environment::display`: an editor does not expand `~`.
    let path = finding.place.path.strip_prefix(&environment.cwd).unwrap_or(&finding.place.path);
    let start = finding.place.start();
    let label = format!("{}[{}]", finding.severity, finding.rule.name);
    format!(
        "{}:{}:{}: {} {}\n",
        printable(&path.to_string_lossy()),
        start.line,
        start.column,
        label.style(style_of(finding.severity)),
        printable(&finding.message)
    )
}
