//! What the event is compared with and searched for.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Comparison, Constant, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Language;

impl<'a> Machine<'a, '_> {
    /// Notes that `subject` is held against each of `candidates`.
    pub fn note_comparison(&mut self, subject: &Abstract<'a>, candidates: &[Abstract<'a>]) {
        self.note_transcript_comparison(subject, candidates);
        self.record_comparison(subject, candidates, "");
    }

    pub(super) fn note_prefix_test(&mut self, subject: &Abstract<'a>, prefix: &Abstract<'a>) {
        let prefixes = if let Shape::List(items) = prefix.shape { items } else { std::slice::from_ref(prefix) };
        self.record_comparison(subject, prefixes, "*");
    }

    fn record_comparison(&mut self, subject: &Abstract<'a>, candidates: &[Abstract<'a>], wildcard: &str) {
        let as_field = |(value, _): (&Abstract, _)| match value.shape {
            Shape::Input(field) => Some((field?, value.taint)),
            _ => None,
        };
        let Some((field, mut taint)) = subject.alternatives().find_map(as_field) else { return };
        // PowerShell's comparisons ignore case.
        if self.frame.language == Language::PowerShell {
            taint |= Taint::CASE_FOLDED;
        }
        if !self.frame.language.is_shell() {
            taint = taint.without(Taint::QUOTED);
        }
        let mut candidates: Vec<Constant> = candidates.iter().filter_map(constant).collect();
        for candidate in &mut candidates {
            candidate.text.push_str(wildcard);
        }
        if !candidates.is_empty() {
            self.facts.comparisons.push(Comparison { field, taint, candidates });
        }
    }

    /// Notes the constants among `patterns`, if the text that they are applied to is the event's JSON.
    pub fn note_raw_patterns(&mut self, searched: Taint, patterns: &[Abstract<'a>]) {
        if searched.has(Taint::WHOLE) {
            self.facts.raw_patterns.extend(patterns.iter().filter_map(constant));
        }
    }
}

fn constant(value: &Abstract) -> Option<Constant> {
    Some(Constant { text: value.as_str()?.into(), place: value.place })
}
