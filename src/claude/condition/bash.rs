//! Patterns on a shell command. The less Claude Code understands of the command, the more patterns run.

use std::path::Path;

use super::{ambiguity, commands, names};
use crate::arena::Arena;
use crate::claude::wildcard;
use crate::shell;

/// Longer commands are not taken apart.
pub(super) const MAX_COMMAND_BYTES: usize = 10_000;

pub enum CommandLine {
    /// Each way of spelling each simple command in it.
    Understood(Vec<String>),
    /// Only the names of its commands are known.
    Names(Vec<String>),
    Opaque,
}

impl CommandLine {
    pub fn read(source: &str, home: &Path) -> Self {
        if source.len() > MAX_COMMAND_BYTES || ambiguity::is_ambiguous(source) {
            return Self::Opaque;
        }
        // Claude Code's parser forgives these three ways of ending early.
        let arena = Arena::default();
        let mut completions = ["", "'", " :", "\nfi"].into_iter().map(|ending| arena.concat([source, ending]));
        let parsed = completions.find_map(|text| {
            let script = shell::parse(text, &arena);
            let is_forgiven =
                !text[source.len()..].ends_with(':') || source.trim_end().trim_end_matches("||").ends_with('|');
            (script.error.is_none() && is_forgiven).then_some((script, text))
        });
        let Some((script, text)) = parsed else { return Self::Opaque };
        commands::spellings(&script, text, &home.to_string_lossy())
            .map(Self::Understood)
            .or_else(|| names::of(&script, text).map(Self::Names))
            .unwrap_or(Self::Opaque)
    }

    pub fn matches(&self, pattern: &str) -> bool {
        match self {
            Self::Understood(spellings) => spellings.iter().any(|command| command_matches(pattern, command)),
            Self::Names(names) => !is_about_a_name(pattern) || names.iter().any(|name| command_matches(pattern, name)),
            Self::Opaque => true,
        }
    }
}

/// `git *`, `git:*` or `git*`.
fn is_about_a_name(pattern: &str) -> bool {
    let name = [" *", ":*", "*"].iter().find_map(|ending| pattern.strip_suffix(ending));
    name.is_some_and(|name| !name.is_empty() && !name.contains([' ', '\t', '*', '?', '[']))
}

pub(super) fn command_matches(pattern: &str, command: &str) -> bool {
    let is_or_starts_with = |prefix: &str| {
        let command = collapse_blanks(command);
        command.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    if let Some(prefix) = pattern.strip_suffix(":*").filter(|prefix| !prefix.is_empty()) {
        return is_or_starts_with(&collapse_blanks(prefix));
    }
    let collapsed = collapse_blanks(pattern.trim());
    match (wildcard::stars(&collapsed), collapsed.strip_suffix(" *")) {
        (0, _) => pattern == command || wildcard::matches(&collapsed, command),
        (1, Some(prefix)) => is_or_starts_with(&prefix.replace(r"\*", "*")),
        _ => wildcard::matches(&collapsed, &collapse_blanks(command)),
    }
}

pub(super) fn collapse_blanks(text: &str) -> String {
    let mut characters: Vec<char> = text.chars().map(|c| if c == '\t' { ' ' } else { c }).collect();
    characters.dedup_by(|next, previous| *next == ' ' && *previous == ' ');
    characters.into_iter().collect()
}
