//! The tree.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashSet;
use serde::ser::{Serialize, Serializer};
use smallvec::SmallVec;

use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub value: NodeValue,
}

#[derive(Clone, Debug)]
pub enum NodeValue {
    Null,
    Boolean(bool),
    Number(f64),
    String(CompactString),
    Array(Arc<[Node]>),
    /// In the order written, duplicate keys included.
    Object(Arc<[Member]>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: CompactString,
    pub key_span: Span,
    pub node: Node,
    /// A later member has the same key, and that one counts.
    pub is_replaced: bool,
}

impl Member {
    pub fn new(key: CompactString, key_span: Span, node: Node) -> Self {
        Self { key, key_span, node, is_replaced: false }
    }

    pub fn span(&self) -> Span {
        self.key_span.start..self.node.span.end
    }
}

impl NodeValue {
    pub(super) fn object(mut members: Vec<Member>) -> Self {
        let mut later_keys = FxHashSet::default();
        for Member { key, is_replaced, .. } in members.iter_mut().rev() {
            *is_replaced = !later_keys.insert(&**key);
        }
        Self::Object(members.into())
    }
}

impl Node {
    /// Of duplicate keys the last, as in `JSON.parse`.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.all_members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.node)
    }

    pub fn get_str(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn get_bool(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    /// The members that count. Empty unless this is an object.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.all_members().iter().filter(|member| !member.is_replaced)
    }

    pub fn all_members(&self) -> &[Member] {
        if let NodeValue::Object(members) = &self.value { members } else { &[] }
    }

    /// Empty unless this is an array.
    pub fn items(&self) -> &[Node] {
        if let NodeValue::Array(items) = &self.value { items } else { &[] }
    }

    /// The items of an array, or else this node alone.
    pub fn items_or_self(&self) -> &[Node] {
        if self.is_array() { self.items() } else { std::slice::from_ref(self) }
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Node::as_str)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let NodeValue::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let NodeValue::Boolean(value) = self.value { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let NodeValue::Number(value) = self.value { Some(value) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, NodeValue::Null)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, NodeValue::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, NodeValue::Object(_))
    }

    /// "a string", "null".
    pub fn type_name(&self) -> &'static str {
        match self.value {
            NodeValue::Null => "null",
            NodeValue::Boolean(_) => "a boolean",
            NodeValue::Number(_) => "a number",
            NodeValue::String(_) => "a string",
            NodeValue::Array(_) => "an array",
            NodeValue::Object(_) => "an object",
        }
    }

    /// How many of its members or items end at or before `offset`.
    pub fn children_before(&self, offset: usize) -> usize {
        self.all_members().partition_point(|member| member.node.span.end <= offset)
            + self.items().partition_point(|item| item.span.end <= offset)
    }

    /// The text of a member, key included, or of an item.
    pub fn child_span(&self, index: usize) -> Option<Span> {
        self.all_members().get(index).map(Member::span).or_else(|| Some(self.items().get(index)?.span.clone()))
    }

    /// The member or item whose text, key included, holds `offset`.
    pub fn child_at(&self, offset: usize) -> Option<&Node> {
        let index = self.children_before(offset);
        let (member, item) = (self.all_members().get(index), self.items().get(index));
        let member = member.filter(|member| member.key_span.start <= offset).map(|member| &member.node);
        member.or(item.filter(|item| item.span.start <= offset))
    }

    /// The nodes from this one down to the innermost that holds `offset`.
    pub fn path_to(&self, offset: usize) -> Vec<&Node> {
        std::iter::successors(Some(self), |node| node.child_at(offset)).collect()
    }

    pub fn to_value(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// Serialises a node with the keys of each object in order.
pub struct Sorted<'a> {
    pub node: &'a Node,
    /// A key of the outermost object to leave out.
    pub without: Option<&'a str>,
}

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |node| Sorted { node, without: None };
        match &self.node.value {
            NodeValue::Array(items) => serializer.collect_seq(items.iter().map(inner)),
            NodeValue::Object(_) => {
                let members = self.node.members().map(|member| (member.key.as_str(), inner(&member.node)));
                let mut members: SmallVec<[_; 8]> = members.filter(|member| Some(member.0) != self.without).collect();
                members.sort_unstable_by_key(|member| member.0);
                serializer.collect_map(members)
            }
            _ => self.node.serialize(serializer),
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            NodeValue::Null => serializer.serialize_unit(),
            NodeValue::Boolean(value) => serializer.serialize_bool(*value),
            NodeValue::Number(value) if *value == (*value as i64) as f64 => serializer.serialize_i64(*value as i64),
            NodeValue::Number(value) => serializer.serialize_f64(*value),
            NodeValue::String(text) => serializer.serialize_str(text),
            NodeValue::Array(items) => serializer.collect_seq(items.iter()),
            NodeValue::Object(_) => {
                serializer.collect_map(self.members().map(|member| (member.key.as_str(), &member.node)))
            }
        }
    }
}
