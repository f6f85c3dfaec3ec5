//! The types that Claude Code demands of values.

use std::fmt;

use crate::json::{Node, NodeValue};
use crate::text::join_words;

#[derive(Debug, PartialEq)]
pub enum Type {
    Any,
    Boolean,
    Number,
    Seconds,
    Fraction,
    WholeAboveZero,
    String,
    NonEmptyString,
    Url,
    OneOf(&'static [&'static str]),
    Array,
    Strings,
    ListOf(&'static Type),
    Object,
    MapOf(&'static Type),
    ObjectWith(&'static [&'static str]),
    Either(&'static Type, &'static Type),
}

impl Type {
    pub fn accepts(&self, node: &Node) -> bool {
        match (self, &node.value) {
            (Self::Any, _)
            | (Self::Boolean, NodeValue::Boolean(_))
            | (Self::Number, NodeValue::Number(_))
            | (Self::String, NodeValue::String(_))
            | (Self::Array, NodeValue::Array(_))
            | (Self::Object, NodeValue::Object(_)) => true,
            (Self::Seconds, NodeValue::Number(number)) => *number > 0.0 && number.is_finite(),
            (Self::Fraction, NodeValue::Number(number)) => (0.0..=1.0).contains(number),
            (Self::WholeAboveZero, NodeValue::Number(number)) => *number > 0.0 && number.fract() == 0.0,
            (Self::NonEmptyString, NodeValue::String(text)) => !text.is_empty(),
            (Self::Url, NodeValue::String(text)) => url::Url::parse(text).is_ok(),
            (Self::OneOf(values), NodeValue::String(text)) => values.contains(&text.as_str()),
            (Self::Strings, NodeValue::Array(items)) => items.iter().all(|item| item.as_str().is_some()),
            (Self::ListOf(inner), NodeValue::Array(items)) => items.iter().all(|item| inner.accepts(item)),
            (Self::MapOf(inner), NodeValue::Object(_)) => node.members().all(|member| inner.accepts(&member.node)),
            (Self::ObjectWith(keys), NodeValue::Object(_)) => keys.iter().all(|key| node.get(key).is_some()),
            (Self::Either(first, second), _) => first.accepts(node) || second.accepts(node),
            _ => false,
        }
    }
}

impl fmt::Display for Type {
    /// Worded to follow "must be".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |words: &[&str], conjunction| join_words(words.iter().map(|w| format!("\"{w}\"")), conjunction);
        match self {
            Self::Any => write!(formatter, "any value"),
            Self::Boolean => write!(formatter, "true or false"),
            Self::Number => write!(formatter, "a number"),
            Self::Seconds => write!(formatter, "a number of seconds above 0"),
            Self::Fraction => write!(formatter, "a number from 0 to 1"),
            Self::WholeAboveZero => write!(formatter, "a whole number above 0"),
            Self::String => write!(formatter, "a string"),
            Self::NonEmptyString => write!(formatter, "a string that is not empty"),
            Self::Url => write!(formatter, "a whole URL, such as https://example.com/hook"),
            Self::OneOf(values) => write!(formatter, "{}", quoted(values, "or")),
            Self::Array => write!(formatter, "an array"),
            Self::Strings => write!(formatter, "an array of strings"),
            Self::ListOf(inner) => write!(formatter, "an array in which each item is {inner}"),
            Self::Object => write!(formatter, "an object"),
            Self::MapOf(inner) => write!(formatter, "an object in which each value is {inner}"),
            Self::ObjectWith(keys) => write!(formatter, "an object with {}", quoted(keys, "and")),
            Self::Either(first, second) => write!(formatter, "{first}, or {second}"),
        }
    }
}
