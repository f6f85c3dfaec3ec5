//! What can keep a text from being read.

use std::fmt;

use super::MAX_DEPTH;
use crate::text::{Span, Splice};

#[derive(Clone, Debug)]
pub struct JsonError {
    pub mistake: Mistake,
    pub span: Span,
    pub repair: Option<Splice>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    Comment,
    TrailingComma,
    MissingComma,
    SingleQuotes,
    CurlyQuotes,
    Unquoted,
    InnerQuote,
    OddSpace(char),
    BadEscape,
    RawControl,
    SecondDocument,
    /// Reading stopped here. Holds what should have come instead.
    Expected(&'static str),
    TooDeep,
    /// Names the encoding.
    Encoding(&'static str),
    Yaml(String),
}

impl fmt::Display for Mistake {
    /// Worded to follow "line 3 has".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comment => write!(formatter, "a comment"),
            Self::TrailingComma => write!(formatter, "a trailing comma"),
            Self::MissingComma => write!(formatter, "a missing comma"),
            Self::SingleQuotes => write!(formatter, "single quotes"),
            Self::CurlyQuotes => write!(formatter, "curly quotes"),
            Self::Unquoted => write!(formatter, "a word without quotes"),
            Self::InnerQuote => write!(formatter, "an unescaped quote inside a string"),
            Self::OddSpace(space) => write!(formatter, "the invisible character U+{:04X}", u32::from(*space)),
            Self::BadEscape => write!(formatter, "a backslash that starts no JSON escape"),
            Self::RawControl => write!(formatter, "a line break, tab or control character inside a string"),
            Self::SecondDocument => write!(formatter, "a second JSON object after the first"),
            Self::Expected(wanted) => write!(formatter, "invalid JSON (expected {wanted})"),
            Self::TooDeep => write!(formatter, "more than {MAX_DEPTH} levels of nesting, which is hookctl's limit"),
            Self::Encoding(name) => write!(formatter, "text saved as {name}"),
            Self::Yaml(problem) => write!(formatter, "invalid YAML ({problem})"),
        }
    }
}
