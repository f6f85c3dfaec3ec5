//! SARIF 2.1.0, for code scanning.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{full_message, repository_path};
use crate::lint::fingerprint::{Fingerprint, hooks_around};
use crate::lint::{Finding, Place, Report, Rule, Severity, explain, rules};
use crate::settings::Environment;
use crate::text::printable;

pub fn render(report: &Report, environment: &Environment) -> Value {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let mut results = Vec::new();
    for finding in &report.findings {
        let hash = hash_of(finding, environment);
        let occurrence = seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        results.push(result(finding, &format!("{hash}:{occurrence}"), environment));
    }
    let rules: Value = rules::all().map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "hookctl", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation, "markdown": explain::markdown(rule)},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(finding: &Finding, fingerprint: &str, environment: &Environment) -> Value {
    let related = finding.related.iter().enumerate().map(|(id, (place, label))| {
        json!({"id": id, "physicalLocation": location(place, environment), "message": {"text": printable(label)}})
    });
    json!({
        "ruleId": finding.rule.name,
        "level": level(finding.severity),
        "message": {"text": full_message(finding)},
        "locations": [{"physicalLocation": location(&finding.place, environment)}],
        "relatedLocations": related.collect::<Value>(),
        // GitHub follows an alert from commit to commit by this key, and by no other.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    })
}

/// The same in every clone, and wherever in its file the finding's line or hook is moved.
fn hash_of(finding: &Finding, environment: &Environment) -> String {
    let Fingerprint { marked, context, line } = Fingerprint::of(finding);
    let holder = if hooks_around(finding).next().is_some() { context } else { line };
    let parts = [finding.rule.name, &repository_path(&finding.place.path, environment), &marked, &holder];
    Sha256::digest(parts.join("\0")).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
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
