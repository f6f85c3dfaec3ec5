//! The types that Claude Code demands of values.

#[derive(Debug, PartialEq)]
pub enum Type {
    Any,
    Boolean,
    String,
    Strings,
    Object,
    OneOf(&'static [&'static str]),
}
