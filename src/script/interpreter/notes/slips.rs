//! Peculiarities of the shell, grep and jq that make valid code fail.

use std::borrow::Cow;

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Effect, EffectKind, Slip, SlipKind, Taint};
use crate::script::interpreter::command_line::Line;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Place, SourceId};
use crate::shell::Arithmetic;

/// jq 1.6 takes none of these for the name of a variable.
const JQ_KEYWORDS: &str =
    "and as break catch def elif else end foreach if import include label module or reduce then try";

const GREP_LONG_OPTIONS: &str = "after-context basic-regexp before-context binary binary-files byte-offset color colour \
    context count dereference-recursive devices directories exclude exclude-dir exclude-from extended-regexp file \
    files-with-matches files-without-match fixed-strings group-separator help ignore-case include include-dir \
    initial-tab invert-match label line-buffered line-number line-regexp max-count no-filename no-group-separator \
    no-ignore-case no-messages null null-data only-matching perl-regexp quiet recursive regexp silent text version \
    with-filename word-regexp";

/// What has to be remembered about a script's searches until their outcome is used.
#[derive(Default)]
pub struct Searches<'a> {
    /// The greps that may well find nothing.
    uncertain: Vec<Place>,
    /// The patterns that a condition has looked for.
    tested: Vec<Cow<'a, str>>,
    /// Each `for` loop that is running, with its words. Its variable has the loop's place.
    pub loops: Vec<(Place, &'a [Abstract<'a>])>,
}

impl<'a> Machine<'a, '_> {
    pub fn note_slip(&mut self, kind: SlipKind, place: Place) {
        if self.state.is_live {
            let point = self.new_point();
            self.state.passed.insert(point);
            self.facts.slips.push(Slip { kind, place, point });
        }
    }

    /// Notes a run of grep on a text that comes from `searched`.
    pub fn note_grep(&mut self, arguments: &[Abstract<'a>], line: &Line<'a, '_>, searched: Taint, place: Place) {
        self.note_raw_patterns(searched, arguments);
        let pattern = line.operands.first().and_then(|pattern| pattern.as_str());
        if self.frame.is_condition {
            self.searches.tested.extend(pattern);
        } else if self.may_miss(pattern.as_deref(), searched)
            || line.has(&['c'], "--count") && searched.has(Taint::FILE)
        {
            self.searches.uncertain.push(place);
        }
    }

    /// A search for a field of the event's JSON or in the hook's own files looks for what is known to be there. So does one that
    /// repeats the search of an earlier condition.
    fn may_miss(&self, pattern: Option<&str>, searched: Taint) -> bool {
        let repeats = |pattern: &str| {
            let words = pattern.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2);
            let is_tested = |part: &str| self.searches.tested.iter().rev().take(8).any(|tested| tested.contains(part));
            is_tested(pattern) || words.take(1).any(is_tested)
        };
        let is_for_field = searched.has(Taint::WHOLE) && pattern.is_none_or(|pattern| pattern.contains(['"', '_']));
        searched.has(Taint::SUBJECT | Taint::CHECK) && !is_for_field && !pattern.is_some_and(repeats)
    }

    /// Notes that `set -e` ends the script if `status` is a failure.
    pub fn note_fatal_status(&mut self, status: &Abstract<'a>) {
        if matches!(status.shape, Shape::Answer { .. }) && self.searches.uncertain.contains(&status.place) {
            self.note_slip(SlipKind::FatalMiss, status.place);
        }
    }

    /// `((n++))` has the value from before, and fails where that is 0.
    pub fn note_if_fatal_increment(&mut self, arithmetic: &Arithmetic<'a>, place: Place) {
        let [name] = arithmetic.assigned else { return };
        let expression = self.facts.excerpt(place).trim_matches(['(', ')', ' ']);
        let is_zero = |value: Abstract| value.alternatives().any(|(value, _)| value.as_int() == Some(0));
        if self.process.exits_on_error
            && !self.frame.is_condition
            && expression.strip_suffix("++") == Some(name)
            && self.variable(name, self.frame.scope).is_some_and(is_zero)
        {
            self.note_slip(SlipKind::FatalIncrement, place);
        }
    }

    pub fn note_if_pattern_is_option(&mut self, arguments: &[Abstract<'a>], line: &Line<'a, '_>, place: Place) {
        let before_separator = arguments.split(|word| word.is("--")).next().unwrap_or_default();
        let is_last = |option: &str| arguments.last().is_some_and(|last| last.is(option));
        let is_pattern_option = |option: &str| {
            let letters = option.trim_start_matches('-');
            match option.starts_with("--") {
                true => letters.starts_with("regexp") || letters == "file" || letters.starts_with("file="),
                false if letters.starts_with('e') || letters == "f" || letters.starts_with("f/") => true,
                false => letters.ends_with(['e', 'f']) && is_grep_option(option) && !is_last(option),
            }
        };
        if before_separator.len() < arguments.len() || line.options.iter().any(|it| is_pattern_option(&it.0)) {
            return;
        }
        let is_dashed = |word: &&Abstract| word.as_str().is_some_and(|text| text.len() > 1 && text.starts_with('-'));
        let mut options = arguments.iter().filter(is_dashed);
        let pattern = match line.operands.first() {
            None if line.has(&['V'], "--version") || line.has(&[], "--help") => None,
            None => options.next_back(),
            Some(first) => options.find(|word| !word.as_str().is_some_and(|it| is_grep_option(&it))).or_else(|| {
                let (_, words) = self.searches.loops.iter().find(|(item, _)| *item == first.place)?;
                words.iter().find(is_dashed)
            }),
        };
        if let Some(pattern) = pattern {
            self.note_slip(SlipKind::PatternAsOption(pattern.place), place);
        }
    }

    /// `filter` is all of `source`.
    pub fn note_jq_keywords(&mut self, filter: &str, source: SourceId, line: &Line<'a, '_>) {
        for (start, _) in filter.match_indices('$') {
            let name = filter[start + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
            let Some(name) = name.filter(|name| JQ_KEYWORDS.split(' ').any(|keyword| keyword == *name)) else {
                continue;
            };
            let is_passed = line.options.iter().any(|(_, values)| values.len() == 2 && values[0].is(name));
            if is_passed || filter[..start].trim_end().ends_with(" as") {
                let place = Place::new(source, &(start..start + 1 + name.len()));
                return self.note_slip(SlipKind::KeywordAsVariable, place);
            }
        }
    }

    /// Notes that `text` is read as JSON.
    pub fn note_json_input(&mut self, text: &Abstract<'a>) {
        if text.taint.has(Taint::ECHOED) && self.has_fields(text) {
            self.note_slip(SlipKind::EchoedJson, text.place);
        }
    }

    /// Notes that the write at `place` prints `text`, which is JSON that was put together from strings.
    pub fn note_if_unescaped(&mut self, text: &Abstract<'a>, place: Place) {
        let is_free_text = |(value, _): (&Abstract, _)| match value.shape {
            Shape::Input(Some(_)) => value.taint.has(Taint::COMMAND | Taint::PROMPT) && !value.taint.has(Taint::QUOTED),
            // What a filter has made of a report or a file has the filter's place, and may be escaped.
            Shape::Unknown => {
                self.facts.checks.iter().any(|check| check.place == value.place)
                    || self.facts.effects.iter().any(|it| it.place == value.place && is_read_of_prose(it))
                        && self.facts.excerpt(value.place).starts_with("cat ")
            }
            _ => false,
        };
        if text.pieces().iter().flat_map(Abstract::alternatives).any(is_free_text) {
            self.note_slip(SlipKind::UnescapedText, place);
        }
    }
}

fn is_read_of_prose(effect: &Effect) -> bool {
    effect.kind == EffectKind::ReadsFile && effect.target.as_ref().is_some_and(|path| path.ends_with(".md"))
}

fn is_grep_option(word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(long) => GREP_LONG_OPTIONS.split(' ').any(|name| Some(name) == long.split('=').next()),
        None => word.bytes().skip(1).all(|byte| byte.is_ascii_alphanumeric()),
    }
}
