//! GitHub Actions' workflow commands.

use super::{full_message, repository_path};
use crate::lint::{Report, Severity};
use crate::settings::Environment;
use crate::text::printable;

pub fn render(report: &Report, environment: &Environment) -> String {
    let lines = report.findings.iter().map(|finding| {
        let (start, end) = (finding.place.start(), finding.place.end());
        let mut properties =
            vec![("file", repository_path(&finding.place.path, environment)), ("line", start.line.to_string())];
        properties.extend([("col", start.column.to_string()), ("endLine", end.line.to_string())]);
        properties.extend((start.line == end.line).then(|| ("endColumn", end.column.to_string())));
        properties.push(("title", format!("hookctl {}", finding.rule.name)));
        annotation(finding.severity, &properties, &full_message(finding))
    });
    lines.collect()
}

/// One line. Nothing in its texts can end it or start another command.
pub fn annotation(severity: Severity, properties: &[(&str, String)], message: &str) -> String {
    let escape =
        |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned();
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
