//! Puts a tree together from keys, values and brackets in the order of a text.

use compact_str::CompactString;

use super::{Member, Node, NodeValue};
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
    /// Set once the outermost bracket is closed. It is put together only at the end, as it may be opened again.
    root_end: Option<usize>,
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
        if self.root_end.is_some() { 0 } else { self.open.len() }
    }

    /// The bracket that would close what is open.
    pub fn closer(&self) -> Option<char> {
        self.open.last().filter(|_| self.root_end.is_none()).map(|open| if open.is_object { '}' } else { ']' })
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
        if self.open.len() == 1 { self.root_end = Some(end) } else { self.assemble(end) }
    }

    fn assemble(&mut self, end: usize) {
        let Some(Open { is_object, start, first_child, key }) = self.open.pop() else { return };
        let value = match is_object {
            true => NodeValue::object(self.members.drain(first_child..)),
            false => NodeValue::Array(self.items.drain(first_child..).collect()),
        };
        self.key = key;
        self.value(Node { span: start..end, value });
    }

    /// Lets more members follow in the root.
    pub fn reopen(&mut self) {
        self.root_end = None;
    }

    /// The root. What is still open ends at `end`.
    pub fn finish(mut self, end: usize) -> Option<Node> {
        while !self.open.is_empty() {
            self.assemble(self.root_end.unwrap_or(end));
        }
        self.root
    }
}
