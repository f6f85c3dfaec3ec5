//! Mistakes in the shape of a file, and what Claude Code does about each.

use std::fmt;

use crate::claude::handler::Flaw;
use crate::claude::schema::Type;
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    VoidsFile,
    DropsEntry,
    /// It lies in something that is not loaded anyway.
    Latent,
}

#[derive(Clone, Debug)]
pub enum FaultKind {
    RootNotObject,
    HooksNotObject,
    /// A key that was meant to be `hooks`.
    MisspeltHooks(String),
    /// An event beside `hooks`, not in it.
    EventOutsideHooks(String),
    NestedHooks,
    /// A guard event or a group, somewhere under this key.
    StrayHooks(String),
    UnknownEvent(String),
    EventNotArray(String),
    GroupNotObject,
    HandlerWithoutGroup,
    GroupWithoutHooks,
    GroupHooksNotArray,
    MatcherNotString,
    Handler(Flaw),
    OtherSetting(String, &'static Type),
    /// In a plugin's manifest, with what is demanded.
    Manifest(&'static str),
    /// A hooks file that a manifest names.
    NoHooksFile,
    ByteOrderMark,
    /// Hooks at the top of a Markdown file that are outside its frontmatter, with the reason.
    UnreadFrontmatter(&'static str),
}

impl fmt::Display for FaultKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RootNotObject => write!(formatter, "the file must hold one JSON object"),
            Self::HooksNotObject => write!(formatter, "`hooks` must be an object with events as its keys"),
            Self::MisspeltHooks(key) => write!(formatter, "`{key}` is not `hooks`"),
            Self::EventOutsideHooks(event) => write!(formatter, "`{event}` is outside the `hooks` object"),
            Self::NestedHooks => write!(formatter, "`hooks` is nested in `hooks`"),
            Self::StrayHooks(key) => write!(formatter, "there are hooks under `{key}`, where none are expected"),
            Self::UnknownEvent(name) => write!(formatter, "`{name}` is not an event"),
            Self::EventNotArray(event) => write!(formatter, "`{event}` must be an array of groups"),
            Self::GroupNotObject => write!(formatter, "a group must be an object with `hooks`"),
            Self::HandlerWithoutGroup => write!(formatter, "a handler is not inside a group's `hooks` array"),
            Self::GroupWithoutHooks => write!(formatter, "a group has no `hooks` array"),
            Self::GroupHooksNotArray => write!(formatter, "a group's `hooks` must be an array"),
            Self::MatcherNotString => write!(formatter, "`matcher` must be a string"),
            Self::Handler(flaw) => flaw.fmt(formatter),
            Self::OtherSetting(path, wanted) => write!(formatter, "`{path}` must be {wanted}"),
            Self::Manifest(demand) => write!(formatter, "{demand}"),
            Self::UnreadFrontmatter(reason) => write!(formatter, "{reason}"),
            Self::NoHooksFile => write!(formatter, "the plugin has no such hooks file"),
            Self::ByteOrderMark => write!(formatter, "a plugin's hooks file must be UTF-8 without a BOM"),
        }
    }
}
