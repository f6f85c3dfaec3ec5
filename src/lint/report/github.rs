//! GitHub Actions' workflow commands.

use super::{full_message, repository_path};
use crate::lint::{Report, Severity};
use crate::settings::Environment;
use crate::text::printable;

pub fn render(report: &Report, environment: &Environment) -> String {
    let mut lines = String::new();
    for finding in &report.findings {
        let file = repository_path(&finding.place.path, environment);
        let (start, end) = (finding.place.start(), finding.place.end());
        // GitHub shows only ten annotations of each level. The rest are read in the log, which hides their properties.
        let message =
            format!("{file}:{}:{}: {} [{}]", start.line, start.column, full_message(finding), finding.rule.name);
        let mut properties = vec![
            ("file", file),
            ("line", start.line.to_string()),
            ("col", start.column.to_string()),
            ("endLine", end.line.to_string()),
        ];
        if start.line == end.line {
            properties.push(("endColumn", end.column.to_string()));
        }
        properties.push(("title", format!("hookctl {}", finding.rule.name)));
        lines += &annotation(finding.severity, &properties, &message);
    }
    lines
}

/// One line. Nothing in its texts can end it or start another command.
pub fn annotation(severity: Severity, properties: &[(&str, String)], message: &str) -> String {
    let escape = |text: &str| {
        let lines: Vec<String> = text.split('\n').map(|line| printable(line).replace('%', "%25")).collect();
        lines.join("%0A")
    };
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", escape(value).replace(':', "%3A").replace(',', "%2C"));
    let level = if severity == Severity::Info { "notice".into() } else { severity.to_string() };
    format!("::{level} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), escape(message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_start_a_command() {
        let line = annotation(Severity::Info, &[("file", "a,b::c".into())], "50%\n::error::x\x1b");
        assert_eq!(line, "::notice file=a%2Cb%3A%3Ac::50%25%0A::error::x\\u{1b}\n");
    }
}
