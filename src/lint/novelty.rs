//! Which findings a change has brought, given those from before it.
//!
//! An old finding excuses at most one of today's, so a second fault of the same kind is new. They are paired in
//! rounds, the surest likeness first. A fault that was mended where it stood excuses nothing elsewhere.

use std::collections::VecDeque;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::fingerprint::{Fingerprint, hooks_around, is_in_json, name_of};
use super::{Finding, Report};

/// A changed line is taken for the old one from this similarity on.
const RESEMBLANCE: f64 = 0.5;
/// Bounds the search for it: how many lines of a changed stretch are tried, and how long they may be.
const MAX_LINES_TRIED: usize = 50;
const MAX_LINE_BYTES: usize = 400;

/// Takes the findings out of `now` that were there `before`, and counts them.
pub fn keep_new(now: &mut Report, before: &Report) {
    let is_old = find_old(now, before);
    now.old_findings += is_old.iter().filter(|is_old| **is_old).count();
    let mut is_old = is_old.into_iter();
    now.findings.retain(|_| is_old.next() == Some(false));
}

/// For each finding of `now`, whether it was there `before`.
pub fn find_old(now: &Report, before: &Report) -> Vec<bool> {
    let mut pairing = Pairing {
        old: before.findings.iter().enumerate().map(Candidate::new).collect(),
        new: now.findings.iter().enumerate().map(Candidate::new).collect(),
        is_old: vec![false; now.findings.len()],
    };
    pairing.pair_by(&[Trait::File, Trait::Message, Trait::Marked, Trait::Context]);
    pairing.pair_by(&[Trait::Marked, Trait::Context]);

    pairing.find_spots(now);
    pairing.pair_by(&[Trait::File, Trait::Spot, Trait::Marked]);
    pairing.pair_by(&[Trait::File, Trait::Spot, Trait::Message]);

    // What is left was mended if its spot is still there. Otherwise its line has moved, or its hook was edited.
    pairing.old.retain(|old| old.spots.is_empty());
    pairing.pair_by(&[Trait::File, Trait::Line, Trait::Marked]);
    pairing.pair_by(&[Trait::File, Trait::Line, Trait::Message]);
    pairing.is_old
}

/// What two findings of one rule can have in common.
#[derive(Clone, Copy, PartialEq)]
enum Trait {
    File,
    Message,
    Marked,
    Context,
    Line,
    Spot,
}

/// Where in today's file a finding is, or where an old one would be.
#[derive(PartialEq, Eq, Hash)]
enum Spot {
    Hook(String),
    /// Counted from 0. Lines mean nothing in JSON.
    Line(usize),
}

struct Candidate<'a> {
    /// In its report.
    index: usize,
    finding: &'a Finding,
    fingerprint: Fingerprint,
    spots: Vec<Spot>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    rule: &'a str,
    file: Option<&'a Path>,
    texts: Vec<&'a str>,
    spot: Option<&'a Spot>,
}

impl<'a> Candidate<'a> {
    fn new((index, finding): (usize, &'a Finding)) -> Self {
        Self { index, finding, fingerprint: Fingerprint::of(finding), spots: Vec::new() }
    }

    /// Two findings have the traits in common if they share a key.
    fn keys(&self, traits: &[Trait]) -> Vec<Key<'_>> {
        let text_of = |one: &Trait| match one {
            Trait::Message => Some(self.finding.message.as_str()),
            Trait::Marked => Some(self.fingerprint.marked.as_str()),
            Trait::Context => Some(self.fingerprint.context.as_str()),
            Trait::Line => Some(self.fingerprint.line.as_str()),
            Trait::File | Trait::Spot => None,
        };
        let key = |spot| Key {
            rule: self.finding.rule.name,
            file: traits.contains(&Trait::File).then_some(&self.finding.place.path),
            texts: traits.iter().filter_map(text_of).collect(),
            spot,
        };
        if traits.contains(&Trait::Spot) { self.spots.iter().map(Some).map(key).collect() } else { vec![key(None)] }
    }

    fn own_spots(&self) -> Vec<Spot> {
        let hooks: Vec<Spot> = hooks_around(self.finding).map(|hook| Spot::Hook(name_of(hook))).collect();
        if hooks.is_empty() && !is_in_json(self.finding) {
            vec![Spot::Line(self.finding.place.start().line - 1)]
        } else {
            hooks
        }
    }
}

/// The findings of both sides that have no partner yet.
struct Pairing<'a> {
    old: Vec<Candidate<'a>>,
    new: Vec<Candidate<'a>>,
    is_old: Vec<bool>,
}

impl Pairing<'_> {
    fn pair_by(&mut self, traits: &[Trait]) {
        let mut waiting: FxHashMap<Key, VecDeque<&Candidate>> = FxHashMap::default();
        for old in &self.old {
            for key in old.keys(traits) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        let (mut paired_old, mut paired_new) = (FxHashSet::default(), FxHashSet::default());
        for new in &self.new {
            for key in new.keys(traits) {
                let Some(queue) = waiting.get_mut(&key) else { continue };
                let Some(old) = std::iter::from_fn(|| queue.pop_front()).find(|old| !paired_old.contains(&old.index))
                else {
                    continue;
                };
                paired_old.insert(old.index);
                paired_new.insert(new.index);
                // A fault that has become worse is news.
                self.is_old[new.index] = new.finding.severity <= old.finding.severity;
                break;
            }
        }
        drop(waiting);
        self.old.retain(|old| !paired_old.contains(&old.index));
        self.new.retain(|new| !paired_new.contains(&new.index));
    }

    fn find_spots(&mut self, now: &Report) {
        let mut texts: FxHashMap<&Path, &str> = FxHashMap::default();
        for new in &mut self.new {
            new.spots = new.own_spots();
            texts.insert(&new.finding.place.path, new.finding.place.text.as_str());
        }
        let hooks: FxHashSet<(&Path, String)> =
            now.hooks.iter().map(|checked| (&*checked.hook.file.path, name_of(&checked.hook))).collect();
        let mut diffs: FxHashMap<&Path, LineDiff> = FxHashMap::default();
        for old in &mut self.old {
            let place = &old.finding.place;
            let Some(text) = texts.get(&*place.path) else { continue };
            let follow = |spot| match spot {
                Spot::Hook(name) => hooks.contains(&(&*place.path, name.clone())).then_some(Spot::Hook(name)),
                Spot::Line(line) => {
                    let diff = diffs.entry(&place.path).or_insert_with(|| LineDiff::new(place.text.as_str(), text));
                    diff.follow(line).map(Spot::Line)
                }
            };
            old.spots = old.own_spots().into_iter().filter_map(follow).collect();
        }
    }
}

/// Two texts, compared without their indentation and line ends.
struct LineDiff<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    operations: Vec<similar::DiffOp>,
}

impl<'a> LineDiff<'a> {
    fn new(old: &'a str, new: &'a str) -> Self {
        let [old, new] = [old, new].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        Self { operations: capture_diff_slices(Algorithm::Patience, &old, &new), old, new }
    }

    /// Where an old line is now, edited or not. `None` if it was deleted or moved.
    fn follow(&self, line: usize) -> Option<usize> {
        let operation = self.operations.iter().find(|operation| operation.old_range().contains(&line))?;
        if operation.tag() == DiffTag::Equal {
            return Some(operation.new_range().start + line - operation.old_range().start);
        }
        let head = |text: &'a str| &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
        let mut best = None;
        let mut best_score = RESEMBLANCE;
        for candidate in operation.new_range().take(MAX_LINES_TRIED) {
            let score = strsim::normalized_levenshtein(head(self.old[line]), head(self.new[candidate]));
            if score > best_score {
                (best, best_score) = (Some(candidate), score);
            }
        }
        best
    }
}
