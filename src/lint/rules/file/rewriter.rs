//! Fixes that change the structure of a file.

use rustc_hash::FxHashSet;

use crate::edit::{layout, member};
use crate::json::{Dialect, Document, Member, Node, quote};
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

    /// `"key":value`, with the value as it is written.
    pub fn copy_member(&self, original: &Member) -> Option<String> {
        Some(member(&original.key, self.copy(&original.node)?))
    }

    pub fn replace(&self, node: &Node, json: &str) -> Splice {
        layout::replace(self.0, node, json)
    }

    pub fn append(&self, container: &Node, items: &[String]) -> Splice {
        layout::append(self.0, container, items)
    }

    /// Moves what the array or object `from` holds to the end of `into`, and removes `from` from its `parent`.
    /// An item that `into` has already is not added again.
    pub fn merge(&self, parent: &Node, from: &Member, into: &Node) -> Option<Vec<Splice>> {
        let mut moved = Vec::new();
        if into.is_object() && from.node.is_object() {
            for inner in from.node.all_members() {
                moved.push(self.copy_member(inner)?);
            }
        } else if into.is_array() && from.node.is_array() {
            let present: FxHashSet<_> = into.items().iter().map(Node::to_value).collect();
            for item in from.node.items().iter().filter(|item| !present.contains(&item.to_value())) {
                moved.push(self.copy(item)?.to_owned());
            }
        } else {
            return None;
        }
        let mut splices = vec![layout::remove(parent, from.key_span.start)];
        if !moved.is_empty() {
            splices.push(self.append(into, &moved));
        }
        Some(splices)
    }

    pub fn add_member(&self, object: &Node, key: &str, json: &str) -> Splice {
        self.append(object, &[member(key, json)])
    }
}

/// Renames the key at `key`. If its object has that name already, the two are merged, so that neither replaces the other.
pub fn rename_key(file: &HookFile, key: &Span, name: &str) -> Vec<Splice> {
    let is_parent = |object: &&Node| object.all_members().iter().any(|member| member.key_span == *key);
    let parent = file.document.path_to(key.start).into_iter().find(is_parent);
    let Some(namesake) = parent.and_then(|parent| parent.get(name)) else {
        return vec![Splice::new(key.clone(), quote(name))];
    };
    let merged = Rewriter::of(file).and_then(|rewriter| {
        let (parent, renamed) = rewriter.member_at(key)?;
        rewriter.merge(parent, renamed, namesake)
    });
    merged.unwrap_or_default()
}
