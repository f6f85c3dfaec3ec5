//! Fixes that change the structure of a file.

use crate::edit::{layout, member};
use crate::json::{Dialect, Document, Member, Node};
use crate::settings::HookFile;
use crate::text::{Span, Splice};

/// Exists only for valid JSON. In a broken file the syntax is mended first, and these come in a later round.
pub struct Rewriter<'a>(&'a Document);

impl<'a> Rewriter<'a> {
    pub fn of(file: &'a HookFile) -> Option<Self> {
        let document = &file.document;
        (document.dialect == Dialect::Json && document.errors.is_empty()).then_some(Self(document))
    }

    pub fn node_at(&self, span: &Span) -> Option<&'a Node> {
        self.0.path_to(span.start).into_iter().find(|node| node.span == *span)
    }

    /// The member with this key, after the object that it is in.
    pub fn member_at(&self, key: &Span) -> Option<(&'a Node, &'a Member)> {
        let mut objects = self.0.path_to(key.start).into_iter();
        objects.find_map(|object| Some((object, object.all_members().iter().find(|member| member.key_span == *key)?)))
    }

    /// A value as it is written. `None` if it may have invalid bytes, which a copy would change.
    pub fn copy(&self, node: &Node) -> Option<&'a str> {
        Some(&self.0.source()[node.span.clone()]).filter(|json| !json.contains(char::REPLACEMENT_CHARACTER))
    }

    pub fn replace(&self, node: &Node, json: &str) -> Splice {
        layout::replace(self.0, node, json)
    }

    pub fn append(&self, container: &Node, items: &[String]) -> Splice {
        layout::append(self.0, container, items)
    }

    pub fn add_member(&self, object: &Node, key: &str, json: &str) -> Splice {
        self.append(object, &[member(key, json)])
    }
}
