//! Replacing part of a text.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::new(span, "")
    }
}

/// Applies splices that do not overlap. Insertions at one offset keep their order.
pub fn apply(text: &str, splices: &[Splice]) -> String {
    let mut ordered: Vec<&Splice> = splices.iter().collect();
    ordered.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for splice in ordered {
        result.push_str(&text[done..splice.span.start]);
        result.push_str(&splice.text);
        done = splice.span.end;
    }
    result.push_str(&text[done..]);
    result
}
