//! Rules about `matcher` and `if`.

mod if_never_matches;
mod matcher_case;
mod matcher_ignored;
mod matcher_never_matches;
mod matcher_permission_rule;
mod matcher_too_wide;
mod pattern;

use crate::claude::event::Values;
use crate::claude::{Event, Matcher, tool};
use crate::json::Node;
use crate::lint::{Context, Rule};
use crate::settings::Hook;
use crate::text::{Span, same_but_for_case};

pub static RULES: &[&Rule] = &[
    &matcher_case::RULE,
    &matcher_permission_rule::RULE,
    &matcher_never_matches::RULE,
    &matcher_too_wide::RULE,
    &matcher_ignored::RULE,
    &if_never_matches::RULE,
];

/// A matcher that its event heeds.
#[derive(Clone, Copy)]
struct Subject<'a> {
    hook: &'a Hook,
    event: &'static Event,
    values: &'static Values,
    node: &'a Node,
    text: &'a str,
    matcher: &'a Matcher,
}

fn subjects<'a>(context: &'a Context) -> impl Iterator<Item = Subject<'a>> {
    context.hooks_with_event().filter_map(|(hook, event)| {
        let (values, node) = (&event.matched.as_ref()?.values, hook.matcher.as_ref()?);
        Some(Subject { hook, event, values, node, text: hook.matcher_text(), matcher: context.matcher(hook) })
    })
}

impl Subject<'_> {
    fn fires_on(&self, value: &str) -> bool {
        self.matcher.matches(self.event, tool::current_name(value)) != Some(false)
    }

    /// Each name of a list, or each alternative of a pattern.
    fn parts(&self) -> Vec<Span> {
        let parts = match self.matcher {
            Matcher::Names(_) => self.pieces(|c| matches!(c, '|' | ',')).collect(),
            Matcher::Pattern(_) | Matcher::Invalid(_) => pattern::alternatives(self.text),
            Matcher::Everything | Matcher::TooComplex => Vec::new(),
        };
        parts.into_iter().filter(|part| !part.is_empty()).collect()
    }

    /// The text between separators, without the spaces around it.
    fn pieces(&self, is_separator: fn(char) -> bool) -> impl Iterator<Item = Span> {
        self.text.split(is_separator).map(str::trim).map(|piece| {
            let start = piece.as_ptr().addr() - self.text.as_ptr().addr();
            start..start + piece.len()
        })
    }

    /// The words that would match if their case were right, each with its right spelling.
    fn miscased(&self) -> Vec<(Span, &'static str)> {
        let words: Vec<Span> = match self.matcher {
            Matcher::Names(_) => self.parts(),
            // In `.*write.*` and `mcp__.*(read|write)` the word is a part of some other tool's name.
            Matcher::Pattern(_) => {
                let is_own = |word: &Span| {
                    !self.text[..word.start]
                        .trim_end_matches(|c: char| c.is_alphanumeric() || "|(?:".contains(c))
                        .ends_with(['*', '+', '_', '!', '.', ']'])
                };
                let after_bar = |word: &Span| self.parts().iter().any(|part| part.start == word.start);
                self.pieces(|c| !c.is_alphanumeric() && c != '_')
                    .filter(|word| !word.is_empty() && (is_own(word) || after_bar(word)))
                    .collect()
            }
            _ => Vec::new(),
        };
        let known = self.event.matcher_values().iter().copied().chain(self.event.has_tool().then_some("Task"));
        let corrected = words.into_iter().filter_map(|word| {
            let written = Some(&self.text[word.clone()]).filter(|word| !self.event.matcher_values().contains(word))?;
            let right =
                same_but_for_case(written, known.clone()).filter(|right| *right != written && !self.fires_on(right))?;
            let fixed =
                Matcher::new(&format!("{}{right}{}", &self.text[..word.start], &self.text[word.end..]), self.event);
            (fixed.matches(self.event, tool::current_name(right)) == Some(true)).then_some((word, right))
        });
        corrected.collect()
    }

    /// The alternatives of the form `Tool(...)` that fit no tool, each with its tool.
    fn permission_rules(&self) -> Vec<(Span, &'static str)> {
        let parts = if self.text.contains('(') { self.parts() } else { Vec::new() };
        let rules = parts.into_iter().filter_map(|part| {
            let text = &self.text[part.clone()];
            let (name, _) = text.strip_suffix(')').filter(|_| self.event.has_tool())?.split_once('(')?;
            let name = tool::NAMES.iter().chain(&["Task"]).find(|known| known.eq_ignore_ascii_case(name))?;
            Matcher::new(text, self.event).known_matches(self.event).next().is_none().then_some((part, *name))
        });
        rules.collect()
    }
}
