//! Puts a tree together from keys, values and brackets in the order of a text.

use compact_str::CompactString;

use super::{Member, Node, Value};
use crate::text::Span;

#[derive(Default)]
pub(super) struct Builder {
    open: Vec<Open>,
    /// The children of all that is open, the innermost last.
    members: Vec<Member>,
    items: Vec<Node>,
    /// Read, and waiting for its value.
    key: Option<(CompactString, Span)>,
    root: Option<Node>,
}

struct Open {
    is_object: bool,
    start: usize,
    first_child: usize,
    /// What it is the value of.
    key: Option<(CompactString, Span)>,
}

impl Builder {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The bracket that would close what is open.
    pub fn closer(&self) -> Option<char> {
        self.open.last().map(|open| if open.is_object { '}' } else { ']' })
    }

    pub fn key(&mut self, key: CompactString, span: Span) {
        self.key = Some((key, span));
    }

    pub fn value(&mut self, node: Node) {
        match self.key.take() {
            Some((key, span)) => self.members.push(Member::new(key, span, node)),
            None if self.open.is_empty() => self.root = Some(node),
            None => self.items.push(node),
        }
    }

    pub fn open(&mut self, is_object: bool, start: usize) {
        let first_child = if is_object { self.members.len() } else { self.items.len() };
        self.open.push(Open { is_object, start, first_child, key: self.key.take() });
    }

    pub fn close(&mut self, end: usize) {
        let Some(Open { is_object, start, first_child, key }) = self.open.pop() else { return };
        let value = match is_object {
            true => Value::object(self.members.drain(first_child..)),
            false => Value::Array(self.items.drain(first_child..).collect()),
        };
        self.key = key;
        self.value(Node { span: start..end, value });
    }

    /// Lets more members follow in the root, if that is an object.
    pub fn reopen(&mut self) {
        let Some(root) = self.root.take() else { return };
        self.open(true, root.span.start);
        self.members.extend_from_slice(root.all_members());
    }

    /// The root. What is still open ends at `end`.
    pub fn finish(mut self, end: usize) -> Option<Node> {
        while !self.open.is_empty() {
            self.close(end);
        }
        self.root
    }
}
