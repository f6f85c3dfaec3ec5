//! Deciding the conditions on the event's name, so that a script for several events is judged only by the branch
//! that it takes.

use super::machine::Machine;
use crate::claude::{Event, wildcard};
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::Taint;
use crate::script::source::Place;

impl<'a> Machine<'a, '_> {
    /// `subject`, as it is compared with `candidates`. A text that was somehow taken from the event, and that is
    /// compared with the name of an event, is this event's name.
    pub fn compared(&mut self, subject: &Abstract<'a>, candidates: &[Abstract<'a>]) -> Abstract<'a> {
        self.note_comparison(subject, candidates);
        let is_from_event = |value: &Abstract| matches!(value.shape, Shape::Unknown) && value.taint.has(Taint::INPUT);
        let names_event = |value: &Abstract| matches!(value.shape, Shape::Str(name) if Event::named(name).is_some());
        match self.event {
            Some(event)
                if subject.alternatives().any(|(value, _)| is_from_event(value))
                    && candidates.iter().any(names_event)
                    && self.facts.mentions("hook_event_name") =>
            {
                Abstract::string(event.name, Taint::INPUT, subject.place)
            }
            _ => *subject,
        }
    }

    /// Whether the two are equal. Either may be the constant.
    pub fn compare(&mut self, left: &Abstract<'a>, right: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let (left, right) = (self.compared(left, &[*right]), self.compared(right, &[*left]));
        left.equals(&right, place)
    }

    pub fn is_event_name(&self, value: &Abstract<'a>) -> bool {
        value.taint.has(Taint::INPUT) && self.event.is_some_and(|event| value.is(event.name))
    }

    /// Whether one of the shell's `patterns` matches, if `subject` is the event's name and that can be told.
    pub fn event_name_matches(&self, subject: &Abstract<'a>, patterns: &[Abstract<'a>]) -> Option<bool> {
        let name = self.event.filter(|_| self.is_event_name(subject))?.name;
        let mut is_match = false;
        for pattern in patterns {
            let pattern = pattern.as_str().filter(|text| !text.contains(['?', '[', '(']))?;
            is_match |= wildcard::matches(&pattern, name);
        }
        Some(is_match)
    }

    /// The same for a search for plain words, such as `Pre` or `Stop|SessionEnd`. `operands` are in any order.
    pub fn event_name_contains(&self, operands: &[Abstract<'a>]) -> Option<bool> {
        let [first, second] = operands else { return None };
        let (subject, pattern) = if self.is_event_name(first) { (first, second) } else { (second, first) };
        let (name, pattern) = (self.event.filter(|_| self.is_event_name(subject))?.name, pattern.as_str()?);
        let is_plain = pattern.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'|');
        is_plain.then(|| pattern.split('|').any(|word| name.contains(word)))
    }
}
