//! SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::{full_message, repository_path};
use crate::lint::{Place, Report, Severity, rules};
use crate::settings::Environment;

pub fn render(report: &Report, environment: &Environment) -> Value {
    let rules = rules::all().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    });
    let results = report.findings.iter().map(|finding| {
        let related = finding.related.iter().enumerate().map(|(id, (place, label))| {
            json!({"id": id, "physicalLocation": location(place, environment), "message": {"text": label}})
        });
        json!({
            "ruleId": finding.rule.name,
            "level": level(finding.severity),
            "message": {"text": full_message(finding)},
            "locations": [{"physicalLocation": location(&finding.place, environment)}],
            "relatedLocations": related.collect::<Value>(),
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "hookctl", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

fn level(severity: Severity) -> String {
    if severity == Severity::Info { "note".into() } else { severity.to_string() }
}

fn location(place: &Place, environment: &Environment) -> Value {
    let path = repository_path(&place.path, environment);
    let encode =
        |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20");
    let uri = url::Url::from_file_path(&path)
        .map_or_else(|()| path.split('/').map(encode).collect::<Vec<_>>().join("/"), String::from);
    let (start, end) = (place.start(), place.end());
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}
