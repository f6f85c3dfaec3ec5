//! One hook: as written in its file, and as it stands after the merge.

use std::ops::Deref;
use std::sync::Arc;

use compact_str::CompactString;

use super::{HookFile, Source};
use crate::claude::{Event, Handler, Matcher};
use crate::json::Node;
use crate::text::Span;

/// Such a hook is selected and then fails, which matters if it has `onFailure`.
pub const URL_REFUSED: &str = "blocked: its URL is not in `allowedHttpHookUrls`";

/// A handler with the event and matcher that it was written under.
#[derive(Clone, Debug)]
pub struct Entry {
    pub event_name: CompactString,
    /// Also set where only the case of the name is wrong, so that the hook can still be linted.
    pub event: Option<&'static Event>,
    /// The group, or the handler itself where it has none.
    pub group: Span,
    /// A string.
    pub matcher: Option<Node>,
    pub handler: Handler,
    /// Why Claude Code drops this entry even if it loads the file.
    pub dropped: Option<String>,
}

impl Entry {
    pub fn matcher_text(&self) -> &str {
        self.matcher.as_ref().and_then(Node::as_str).unwrap_or_default()
    }

    /// When it fires, for people: "Bash, if Bash(git *), async".
    pub fn trigger(&self) -> String {
        let has_matchers = self.event.is_none_or(|event| event.matched.is_some());
        let matcher = Some(self.matcher_text()).filter(|text| !text.is_empty()).unwrap_or(if has_matchers {
            "(any)"
        } else {
            "(always)"
        });
        let condition =
            Some(self.handler.own_condition()).filter(|text| !text.is_empty()).map(|text| format!("if {text}"));
        let parts = [Some(matcher.to_owned()), condition, self.handler.is_async().then(|| "async".into())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// `None` on an unknown event.
    pub fn compile_matcher(&self) -> Option<(Matcher, &'static Event)> {
        self.event.map(|event| (Matcher::new(self.matcher_text(), event), event))
    }

    pub fn span(&self) -> Span {
        self.handler.node.span.clone()
    }

    /// What its ID is made from.
    pub fn content(&self) -> String {
        [&self.event_name, self.matcher_text(), &self.handler.content()].join("\0")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Active,
    /// Active only while a skill or agent is in use. This and the rest hold the reason.
    Conditional(String),
    /// A later copy runs in its place on every firing. An exact one is waited for in the same way.
    Duplicate {
        why: String,
        is_exact: bool,
    },
    Disabled(String),
    Dropped(String),
}

impl State {
    /// Its name in JSON, where a conditional hook counts as active.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Active | Self::Conditional(_) => "active",
            Self::Duplicate { .. } => "duplicate",
            Self::Disabled(_) => "disabled",
            Self::Dropped(_) => "dropped",
        }
    }

    pub fn label(&self) -> &'static str {
        if matches!(self, Self::Conditional(_)) { "conditional" } else { self.name() }
    }

    pub fn why(&self) -> Option<&str> {
        match self {
            Self::Active => None,
            Self::Conditional(why) | Self::Duplicate { why, .. } | Self::Disabled(why) | Self::Dropped(why) => {
                Some(why)
            }
        }
    }

    /// Whether Claude Code considers the hook when its event fires.
    pub fn is_live(&self) -> bool {
        !matches!(self, Self::Disabled(_) | Self::Dropped(_))
    }
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub id: String,
    pub file: Arc<HookFile>,
    /// Into the file's entries.
    pub index: usize,
    pub state: State,
}

impl Hook {
    /// The last copy of a hook wins, but in managed settings an async copy never displaces one that can block.
    pub fn yields_to_copies(&self) -> bool {
        self.file.source == Source::Managed && self.handler.is_async()
    }

    pub fn line(&self) -> usize {
        self.file.line_of(self.span().start)
    }
}

impl Deref for Hook {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.file.entries[self.index]
    }
}
