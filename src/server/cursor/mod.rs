//! What the cursor is on in a file of hooks. The text is scanned, not parsed, because it is usually half typed.

mod json;
mod yaml;

use crate::claude::Event;
use crate::claude::handler::HandlerKind;
use crate::settings::Format;
use crate::text::Span;

#[derive(Debug, Default, PartialEq)]
pub struct Cursor {
    /// The keys that lead to the object that it is in. Arrays are not named.
    keys: Vec<String>,
    /// The key whose value it is on. `None` on a key.
    pub value_of: Option<String>,
    /// The key or value that it is on, without quotes. Empty between tokens.
    pub word: Span,
    pub quotes: Quotes,
    /// The object's other members.
    siblings: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Quotes {
    #[default]
    None,
    OnlyOpening,
    Both,
}

#[derive(Debug, PartialEq)]
struct Member {
    key: String,
    /// Empty unless it is a scalar.
    value: String,
}

/// The levels of a `hooks` value. An event is `None` if its name is unknown.
#[derive(Clone, Copy)]
pub enum Level {
    Events,
    Group(Option<&'static Event>),
    Handler(Option<&'static Event>),
}

impl Cursor {
    pub fn at(text: &str, offset: usize, format: Format) -> Option<Self> {
        if format == Format::Frontmatter { yaml::scan(text, offset) } else { json::scan(text, offset) }
    }

    /// `None` outside of hooks.
    pub fn level(&self) -> Option<Level> {
        let keys: Vec<&str> = self.keys.iter().map(String::as_str).collect();
        // A marketplace has hooks in each of its plugins.
        match keys.strip_prefix(&["plugins"]).unwrap_or(&keys) {
            ["hooks"] => Some(Level::Events),
            ["hooks", event] => Some(Level::Group(Event::named(event))),
            ["hooks", event, "hooks"] => Some(Level::Handler(Event::named(event))),
            _ => None,
        }
    }

    pub fn has_sibling(&self, key: &str) -> bool {
        self.siblings.iter().any(|member| member.key == key)
    }

    /// The `type` of the handler that it is in.
    pub fn handler_kind(&self) -> Option<HandlerKind> {
        HandlerKind::named(&self.siblings.iter().find(|member| member.key == "type")?.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` marks the cursor. Gives the keys, the key of the value, the word and the siblings.
    fn describe(marked: &str, format: Format) -> String {
        let text = marked.replace('^', "");
        let Some(cursor) = Cursor::at(&text, marked.find('^').unwrap(), format) else { return "none".into() };
        let siblings: Vec<String> = cursor.siblings.iter().map(|it| format!("{}={}", it.key, it.value)).collect();
        let value_of = cursor.value_of.unwrap_or_default();
        format!("{} {value_of}:{} {}", cursor.keys.join("."), &text[cursor.word], siblings.join(","))
    }

    #[test]
    fn finds_its_place_in_half_typed_json() {
        for (text, expected) in [
            (r#"{"hooks": {^"#, "hooks : "),
            (r#"{"hooks": {"Pre^"#, "hooks :Pre "),
            ("{\"hooks\": {\"Stop\": []\n Pr^e\n}}", "hooks :Pre Stop="),
            (r#"{"a": "}\"", "hooks": {"Stop": [{"matcher": "A|^"}]}}"#, "hooks.Stop matcher:A| "),
            (r#"{"hooks": {"Stop": [{"hooks": [{"^", "type": "http"}]}]}}"#, "hooks.Stop.hooks : type=http"),
            (r#"{"hooks": {"Stop": [{"hooks": [{"type": ^}]}]}}"#, "hooks.Stop.hooks type: "),
            ("{\"hooks\": { // \"{\n\"é^\n}}", "hooks :é "),
            (r#"{"hooks": {"Stop": [^]}}"#, "none"),
        ] {
            assert_eq!(describe(text, Format::Settings), expected, "{text}");
        }
    }

    #[test]
    fn finds_its_place_in_frontmatter() {
        for (yaml, expected) in [
            ("  Pre^", "hooks :Pre "),
            ("  Stop:\r\n  - matcher: 'A^' # c\r\n    hooks:", "hooks.Stop matcher:A hooks="),
            (
                "  Stop:\n    - hooks:\n      - a: 1\n      - type: http\n        ^\n      - b: 2",
                "hooks.Stop.hooks : type=http",
            ),
            ("  Stop:\n    - hooks:\n        - ty^pe: x", "hooks.Stop.hooks :type "),
            ("  Stop: []\n---\n  ^", "none"),
        ] {
            assert_eq!(describe(&format!("---\nhooks:\n{yaml}\n---\n"), Format::Frontmatter), expected, "{yaml}");
        }
    }
}
