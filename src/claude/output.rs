//! The JSON that a hook prints.

use super::Event;
use super::event::COMMON_OUTPUT;
use super::schema::Type;
use crate::json::{Node, parse_strict};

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
        if !text.starts_with('{') || !text.ends_with('}') || text.lines().all(|line| line == "{}") && text != "{}" {
            return Self::Text;
        }
        match parse_strict(text) {
            None => Self::Invalid("stdout is not one valid JSON object".into()),
            Some(node) if asks_async(&node) => Self::Async,
            Some(node) => validate(&node).map_or_else(Self::Invalid, |()| Self::Json(node)),
        }
    }
}

fn validate(root: &Node) -> Result<(), String> {
    check_fields(root, COMMON_OUTPUT)?;
    let Some(specific) = root.get("hookSpecificOutput") else { return Ok(()) };
    let name = specific.get_str("hookEventName").ok_or("no hookEventName")?;
    let event = Event::named(name).ok_or_else(|| format!("hookEventName \"{name}\" is no event"))?;
    check_fields(specific, event.output)?;
    let behavior = specific.get("decision").and_then(|decision| decision.get_str("behavior"));
    if name == "PermissionRequest" && !matches!(behavior, Some("allow" | "deny")) {
        return Err("`decision.behavior` must be \"allow\" or \"deny\"".into());
    }
    Ok(())
}

fn check_fields(object: &Node, fields: &[(&str, Type)]) -> Result<(), String> {
    let wrong = fields.iter().find(|(name, wanted)| object.get(name).is_some_and(|node| !wanted.accepts(node)));
    wrong.map_or(Ok(()), |(name, wanted)| Err(format!("`{name}` must be {wanted}")))
}
