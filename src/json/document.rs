//! A text with its tree.

use std::sync::Arc;

use super::tree::{self, Parsed};
use super::{JsonError, Mistake, Node, frontmatter, string, yaml};
use crate::text::{Encoding, Span, Splice, Text};

/// Real settings nest under 10 levels.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Json,
    Frontmatter,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub text: Arc<Text>,
    pub dialect: Dialect,
    /// As much as could be read. `None` for a blank or hopeless text.
    pub root: Option<Node>,
    /// Empty exactly when Claude Code can parse the text.
    pub errors: Vec<JsonError>,
    /// Why Claude Code does not take the `hooks` of a Markdown file for frontmatter.
    pub unread: Option<&'static str>,
    cut: Option<usize>,
}

/// The tree of a text that `JSON.parse` accepts.
pub fn parse_strict(text: &str) -> Option<Node> {
    let document = Document::json(text.into());
    document.root.filter(|_| document.errors.is_empty())
}

impl Document {
    pub fn json(text: Text) -> Self {
        let source = text.as_str();
        let Parsed { root, mut errors, cut } =
            if source.trim().is_empty() { Parsed::default() } else { tree::parse(source) };
        if let Some(name) = unreadable_encoding(&text) {
            errors = vec![JsonError { mistake: Mistake::Encoding(name), span: 0..0, repair: None }];
        }
        Self { text: Arc::new(text), dialect: Dialect::Json, root, errors, unread: None, cut }
    }

    /// The YAML frontmatter of a Markdown file. It has no root unless it sets `hooks`.
    pub fn frontmatter(text: Text) -> Self {
        let mut document = Self { text: Arc::new(text), dialect: Dialect::Frontmatter, ..Self::default() };
        let Some(block) = frontmatter::find(document.source()) else { return document };
        let has_events = |root: &Node| root.get("hooks").is_some_and(Node::is_object);
        match (yaml::parse_entry(document.source(), block.whole, block.hooks), block.unread) {
            (Ok(root), None) => document.root = Some(root),
            (Err(error), None) => document.errors.push(error),
            (Ok(root), Some(reason)) if has_events(&root) => {
                (document.root, document.unread) = (Some(root), Some(reason))
            }
            // Outside frontmatter, anything else may be ordinary text.
            (_, Some(_)) => {}
        }
        document
    }

    pub fn source(&self) -> &str {
        self.text.as_str()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.as_ref()?.get(key)
    }

    /// Whether reading stopped inside this node, so that what it lacks may just be unread.
    pub fn is_cut_short(&self, node: &Node) -> bool {
        self.cut.is_some_and(|cut| node.span.end >= cut)
    }

    /// The nodes from the root down to the innermost that holds `offset`.
    pub fn path_to(&self, offset: usize) -> Vec<&Node> {
        self.root.as_ref().map(|root| root.path_to(offset)).unwrap_or_default()
    }

    /// Where the bytes `inner` of a string's value stand in the text.
    pub fn locate(&self, string: &Node, inner: Span) -> Span {
        let literal = &self.source()[string.span.clone()];
        let value = string.as_str().unwrap_or_default();
        let found = match self.dialect {
            Dialect::Json => string::locate(literal, inner),
            Dialect::Frontmatter => yaml::locate(literal, value, inner),
        };
        string.span.start + found.start..string.span.start + found.end
    }

    /// The splices that make these changes to a string's value, touching as little as they can.
    pub fn edit_string(&self, string: &Node, changes: &[Splice]) -> Vec<Splice> {
        match self.dialect {
            Dialect::Json => changes
                .iter()
                .map(|change| {
                    let literal = string::quote(&change.text);
                    Splice::new(self.locate(string, change.span.clone()), &literal[1..literal.len() - 1])
                })
                .collect(),
            Dialect::Frontmatter => {
                let value = crate::text::apply(string.as_str().unwrap_or_default(), changes);
                vec![self.replace_string(string, &value)]
            }
        }
    }

    /// The splice that puts a string in the place of `node`.
    pub fn replace_string(&self, node: &Node, value: &str) -> Splice {
        let literal = match self.dialect {
            Dialect::Json => string::quote(value),
            Dialect::Frontmatter => yaml::scalar(value),
        };
        Splice::new(node.span.clone(), literal)
    }
}

fn unreadable_encoding(text: &Text) -> Option<&'static str> {
    match text.encoding() {
        Encoding::Utf16Be => Some("UTF-16BE"),
        _ if text.as_str().bytes().take(2).any(|byte| byte == 0) => Some("UTF-16 without a BOM, or as binary data"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_last_duplicate_key_counts() {
        assert_eq!(parse_strict(r#"{"a": 1, "\u0061": 2}"#).unwrap().to_value(), json!({"a": 2}));
    }

    #[test]
    fn a_lone_surrogate_is_valid() {
        assert_eq!(parse_strict(r#"["\ud800"]"#).unwrap().to_value(), json!(["\u{fffd}"]));
    }

    #[test]
    fn a_broken_text_is_read_up_to_the_break() {
        let document = Document::json(r#"{"a": [1, 2], /* c */ "b": {"c": 3, "d" 4}}"#.into());
        assert_eq!(document.root.unwrap().to_value(), json!({"a": [1, 2], "b": {"c": 3}}));
        assert_eq!(document.errors.len(), 2);
    }

    #[test]
    fn deep_nesting_is_refused() {
        let document = Document::json(("[".repeat(100_000) + &"]".repeat(100_000)).into());
        assert_eq!(document.errors[0].mistake, Mistake::TooDeep);
    }

    #[test]
    fn locates_characters_behind_escapes() {
        let document = Document::json(r#"{"c": "\"\u00e9\" $HOME"}"#.into());
        assert_eq!(&document.source()[document.locate(document.get("c").unwrap(), 5..10)], "$HOME");
    }
}
