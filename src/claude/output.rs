//! The JSON that a hook prints.

use super::Event;
use super::event::COMMON_OUTPUT;
use super::schema::Type;
use crate::json::{Node, parse_strict};

const PERMISSION_ANSWER: &[(&str, Type)] =
    &[("updatedInput", Type::Object), ("message", Type::String), ("interrupt", Type::Boolean)];

pub enum Output {
    /// Anything that does not look like one object, nothing at all included.
    Text,
    /// `{"async": true}`: the hook asks not to be waited for.
    Async,
    Json(Node),
    /// It looks like JSON but is of no use, for this reason.
    Invalid(String),
}

impl Output {
    pub fn read(stdout: &str) -> Self {
        let text = stdout.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let asks_async = |node: &Node| node.get_bool("async") == Some(true);
        if text.lines().next().and_then(parse_strict).as_ref().is_some_and(asks_async) {
            return Self::Async;
        }
        if !text.starts_with('{') || !text.ends_with('}') {
            return Self::Text;
        }
        match parse_strict(text) {
            None if text.lines().all(is_log_record) => Self::Text,
            None => Self::Invalid("stdout is not one valid JSON object".into()),
            Some(node) if asks_async(&node) => Self::Async,
            Some(node) => validate(&node).map_or_else(Self::Invalid, |()| Self::Json(node)),
        }
    }
}

/// A line of JSON that is not meant for Claude Code.
fn is_log_record(line: &str) -> bool {
    parse_strict(line).is_some_and(|node| COMMON_OUTPUT.iter().all(|field| node.get(field.0).is_none()))
}

fn validate(root: &Node) -> Result<(), String> {
    check_fields(root, COMMON_OUTPUT)?;
    let Some(specific) = root.get("hookSpecificOutput") else { return Ok(()) };
    let name = specific.get_str("hookEventName").ok_or("no hookEventName")?;
    let event = Event::named(name).ok_or_else(|| format!("hookEventName \"{name}\" is no event"))?;
    check_fields(specific, event.output)?;
    if event.has_output("decision") {
        let is_decided = |answer: &&Node| matches!(answer.get_str("behavior"), Some("allow" | "deny"));
        let answer = specific.get("decision").filter(is_decided);
        check_fields(answer.ok_or("`decision.behavior` must be \"allow\" or \"deny\"")?, PERMISSION_ANSWER)?;
    }
    Ok(())
}

fn check_fields(object: &Node, fields: &[(&str, Type)]) -> Result<(), String> {
    let wrong = fields.iter().find(|(name, wanted)| object.get(name).is_some_and(|node| !wanted.accepts(node)));
    wrong.map_or(Ok(()), |(name, wanted)| Err(format!("`{name}` must be {wanted}")))
}
