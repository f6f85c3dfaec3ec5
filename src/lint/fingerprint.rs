//! What tells a finding from others, whatever line it is on and however its file is laid out.

use super::{Finding, Place};
use crate::settings::Hook;

/// How many characters of code, without white space, are compared.
const LENGTH: usize = 80;

pub struct Fingerprint {
    /// The code that the finding points at.
    pub marked: String,
    /// For a finding in a hook's own entry, that hook; for others, the code before it.
    pub context: String,
    /// The finding's line. Empty in a hook's entry and in JSON, which may be laid out in many ways.
    pub line: String,
}

impl Fingerprint {
    pub fn of(finding: &Finding) -> Self {
        let Place { text, span, .. } = &finding.place;
        let (before, rest) = text.as_str().split_at_checked(span.start).unwrap_or_default();
        let marked = compact(rest.get(..span.len()).unwrap_or_default().chars());
        if let Some(hook) = hooks_around(finding).next() {
            return Self { marked, context: name_of(hook), line: String::new() };
        }
        let context = compact(before.chars().rev());
        if is_in_json(finding) {
            return Self { marked, context, line: String::new() };
        }
        let is_in_line = |character: &char| *character != '\n';
        let line = compact(before.chars().rev().take_while(is_in_line)) + &compact(rest.chars().take_while(is_in_line));
        Self { marked, context, line }
    }
}

/// The finding's hooks that are declared in the file that it points into.
pub fn hooks_around(finding: &Finding) -> impl Iterator<Item = &Hook> {
    finding.hooks.iter().filter(|hook| hook.file.path == finding.place.path)
}

pub fn is_in_json(finding: &Finding) -> bool {
    finding.place.path.extension().is_some_and(|extension| extension == "json")
}

/// Unlike its ID, this stays the same when the hook's matcher or timeout changes.
pub fn name_of(hook: &Hook) -> String {
    format!("{} {}", hook.event.map_or(hook.event_name.as_str(), |event| event.name), hook.handler.summary())
}

fn compact(code: impl Iterator<Item = char>) -> String {
    code.filter(|character| !character.is_whitespace()).take(LENGTH).collect()
}
