//! A group's `matcher`.

use super::event::Values;
use super::{Event, backtracking, tool};
use crate::text::file_name;

const MAX_PATTERN_BYTES: usize = 4096;
/// Bounds the recursion of the pattern's compiler.
const MAX_GROUPS: usize = 100;
/// Backtracking is bounded only on short values. Tool names have at most 128 characters.
const MAX_BACKTRACKED_BYTES: usize = 256;

#[derive(Debug)]
pub enum Matcher {
    Everything,
    Names(Vec<String>),
    Pattern(Pattern),
    /// Not a JavaScript regular expression, with the reason. It matches nothing.
    Invalid(String),
    /// Past hookctl's limits on regular expressions, so what it matches is unknown.
    TooComplex,
}

#[derive(Debug)]
pub struct Pattern(Engine);

#[derive(Debug)]
enum Engine {
    JavaScript(Box<regress::Regex>),
    /// Takes linear time. It stands in where backtracking could explode.
    Linear(regex::bytes::Regex),
}

impl Matcher {
    pub fn new(text: &str, event: &Event) -> Self {
        if text.is_empty() || text == "*" || event.matched.is_none() {
            return Self::Everything;
        }
        let separators = if event.has_loose_name_lists { "_|-, " } else { "_|" };
        if text.chars().all(|c| c.is_ascii_alphanumeric() || separators.contains(c)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            return Self::Names(names.map(str::to_owned).collect());
        }
        if text.len() > MAX_PATTERN_BYTES || text.matches('(').count() > MAX_GROUPS {
            return Self::TooComplex;
        }
        let is_bounded = backtracking::is_bounded(text);
        // The optimiser unrolls counted repeats, which explodes where they nest.
        match regress::Regex::with_flags(text, regress::Flags { no_opt: true, ..Default::default() }) {
            Err(error) => Self::Invalid(error.text),
            Ok(regex) if is_bounded => Self::Pattern(Pattern(Engine::JavaScript(Box::new(regex)))),
            Ok(_) => match regex::bytes::RegexBuilder::new(text).unicode(false).size_limit(1 << 18).build() {
                Ok(regex) => Self::Pattern(Pattern(Engine::Linear(regex))),
                Err(_) => Self::TooComplex,
            },
        }
    }

    /// Whether it fires when the event's matched field holds `value`. `None` if that cannot be known.
    pub fn matches(&self, event: &Event, value: &str) -> Option<bool> {
        match event.matched.as_ref().map(|matched| &matched.values) {
            _ if event.has_tool() => {
                tool::names_of(value).try_fold(false, |found, name| Some(found || self.matches_text(name)?))
            }
            Some(Values::FileNames) => self.matches_text(file_name(value)),
            _ => self.matches_text(value),
        }
    }

    fn matches_text(&self, text: &str) -> Option<bool> {
        match self {
            Self::Everything => Some(true),
            Self::Names(names) => Some(names.iter().any(|name| name == text)),
            Self::Pattern(Pattern(Engine::JavaScript(regex))) => {
                (text.len() <= MAX_BACKTRACKED_BYTES).then(|| regex.find(text).is_some())
            }
            Self::Pattern(Pattern(Engine::Linear(regex))) => Some(regex.is_match(text.as_bytes())),
            Self::Invalid(_) => Some(false),
            Self::TooComplex => None,
        }
    }

    /// The known values of the event's matched field on which it certainly fires.
    pub fn known_matches<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = &'static str> + 'a {
        event.matcher_values().iter().copied().filter(|value| self.matches(event, value) == Some(true))
    }

    /// Whether it certainly fires whenever `other` does.
    pub fn covers(&self, other: &Self, event: &Event) -> bool {
        let fires = |value: &str| self.matches(event, value) == Some(true);
        match other {
            Self::Names(names) => names.iter().all(|name| fires(tool::current_name(name))),
            Self::Invalid(_) => true,
            _ if matches!(event.matched.as_ref().map(|matched| &matched.values), Some(Values::Only(_))) => {
                other.known_matches(event).all(fires)
            }
            // A pattern that finds a match in both of these has no need of any character.
            _ => fires("") && fires("\0") && event.matcher_values().iter().all(|value| fires(value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_tools(text: &str) -> (Matcher, &'static Event) {
        let event = Event::named("PreToolUse").unwrap();
        (Matcher::new(text, event), event)
    }

    #[test]
    fn an_explosive_pattern_is_answered_at_once() {
        let (matcher, event) = on_tools(r"^(\w+)*-$");
        assert_eq!(matcher.matches(event, &"a".repeat(100)), Some(false));
        assert_eq!(matcher.matches(event, "aaa-"), Some(true));
        assert!(matches!(on_tools(r"^(?=(\w+)*-$)").0, Matcher::TooComplex));
    }

    #[test]
    fn covering_needs_every_value() {
        let covers = |wide, narrow| on_tools(wide).0.covers(&on_tools(narrow).0, on_tools("").1);
        assert!(covers("Bash|Edit", "Bash") && covers(".*", "") && covers("Agent", "Task"));
        assert!(!covers("Bash", "Bash|Edit") && !covers("^(?!Bash).*", "") && !covers("Bash", "B.*"));
    }
}
