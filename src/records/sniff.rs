//! Tells from a glance whether a line is worth parsing.
//!
//! Nearly all of a transcript is tool output and copies of requests. Searching for a key is many times faster than
//! parsing, and it cannot be misled by text, since a quote within a string is escaped.

use std::sync::LazyLock;

use memchr::memmem::Finder;

static TYPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\"type\""));
static IS_ERROR: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\"is_error\""));
static TOOL_USE_ID: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\"tool_use_id\""));

#[derive(Debug, PartialEq)]
pub enum Glance<'a> {
    Parse,
    /// The result of the call with this ID, which succeeded.
    Success(&'a [u8]),
    Irrelevant,
    /// An object without a type.
    Unknown,
    Damaged,
}

pub fn glance(line: &[u8]) -> Glance<'_> {
    if !line.starts_with(b"{") || !line.ends_with(b"}") {
        return if line.is_empty() { Glance::Irrelevant } else { Glance::Damaged };
    }
    let mut seen = Glance::Unknown;
    // The record's own type may come after those of its parts.
    for kind in values(&TYPE, line).filter_map(string) {
        match kind {
            b"tool_result" => return result(line),
            b"tool_use" | b"text" | b"system" | b"permission-mode" | b"async_hook_response" => return Glance::Parse,
            _ if kind.starts_with(b"hook_") => return Glance::Parse,
            // It holds copies of messages.
            _ if kind.starts_with(b"api-request") => return Glance::Irrelevant,
            b"user" => seen = Glance::Parse,
            _ if seen == Glance::Unknown => seen = Glance::Irrelevant,
            _ => {}
        }
    }
    seen
}

fn result(line: &[u8]) -> Glance<'_> {
    let has_failed = values(&IS_ERROR, line).next().is_some_and(|value| value.starts_with(b"true"));
    match values(&TOOL_USE_ID, line).find_map(string) {
        Some(id) if !has_failed => Glance::Success(id),
        _ => Glance::Parse,
    }
}

/// The rest of the line from each value of a key.
fn values<'a>(key: &'static Finder, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let value = move |at: usize| line[at + key.needle().len()..].trim_ascii_start().strip_prefix(b":");
    key.find_iter(line).filter_map(value).map(<[u8]>::trim_ascii_start)
}

fn string(value: &[u8]) -> Option<&[u8]> {
    let rest = value.strip_prefix(b"\"")?;
    Some(&rest[..memchr::memchr(b'"', rest)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_lines_whatever_their_spacing_and_order() {
        for (line, expected) in [
            (r#"{"attachment": {"type" : "hook_success"}, "type": "attachment"}"#, Glance::Parse),
            (
                r#"{"type":"attachment","attachment":{"type":"date","a":"\"type\":\"hook_success\""}}"#,
                Glance::Irrelevant,
            ),
            (r#"{"type":"api-request-blob","content":[{"type":"tool_use"}]}"#, Glance::Irrelevant),
            (r#"{"type":"user","content":[{"tool_use_id":"t","type":"tool_result"}]}"#, Glance::Success(b"t")),
            (r#"{"type":"user","content":[{"type":"tool_result","is_error":true,"tool_use_id":"t"}]}"#, Glance::Parse),
            (r#"{"type":"user","message":{"content":"go"}}"#, Glance::Parse),
            (r#"{"kind":"new"}"#, Glance::Unknown),
            (r#"{"type":"user","mess"#, Glance::Damaged),
        ] {
            assert_eq!(glance(line.as_bytes()), expected, "{line}");
        }
    }
}
