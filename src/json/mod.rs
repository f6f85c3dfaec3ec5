//! JSON and YAML frontmatter as one tree in which every value keeps its place in the text.

mod document;
mod frontmatter;
mod mistake;
mod node;
mod string;
mod syntax;
mod tree;
mod yaml;

pub use document::{Dialect, Document, MAX_DEPTH, parse_strict};
pub use frontmatter::frontmatter_key;
pub use mistake::{JsonError, Mistake};
pub use node::{Member, Node, NodeValue, Sorted};
pub use string::quote;
