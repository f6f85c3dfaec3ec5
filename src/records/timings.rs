//! Figures about how long hooks took.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Entry;

/// The times of one hook's runs. Equal times are counted, so memory does not grow with the number of runs.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    runs_by_milliseconds: BTreeMap<u64, usize>,
}

impl Timings {
    pub fn add(&mut self, milliseconds: u64) {
        *self.runs_by_milliseconds.entry(milliseconds).or_default() += 1;
    }

    pub fn runs(&self) -> usize {
        self.runs_by_milliseconds.values().sum()
    }

    pub fn median(&self) -> Option<u64> {
        let runs = self.runs();
        Some(self.nth(runs.checked_sub(1)? / 2)?.midpoint(self.nth(runs / 2)?))
    }

    pub fn worst(&self) -> Option<u64> {
        self.runs_by_milliseconds.keys().next_back().copied()
    }

    pub fn total(&self) -> Option<u64> {
        let sums = self.runs_by_milliseconds.iter().map(|(time, &runs)| time.saturating_mul(runs as u64));
        sums.reduce(u64::saturating_add)
    }

    /// Counted from the fastest.
    fn nth(&self, mut index: usize) -> Option<u64> {
        for (&time, &runs) in &self.runs_by_milliseconds {
            if index < runs {
                return Some(time);
            }
            index -= runs;
        }
        None
    }
}

/// How long Claude waited for hooks: within a session, the time in which any was running.
#[derive(Default)]
pub struct Waiting {
    earlier_sessions: u64,
    session: Arc<str>,
    /// The slowest run of each firing in this session, by the hash of event and firing.
    slowest: FxHashMap<u64, Interval>,
    /// The runs that only a debug log has, which does not tell firings apart.
    others: Vec<Interval>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Interval {
    start: i64,
    end: i64,
}

impl Waiting {
    /// The entries of a session must come together.
    pub fn add(&mut self, entry: &Entry) {
        let Some(milliseconds) = entry.milliseconds else { return };
        if entry.session != self.session {
            *self = Self { earlier_sessions: self.total(), session: entry.session.clone(), ..Self::default() };
        }
        let end = entry.time.as_millisecond();
        let run = Interval { start: end.saturating_sub_unsigned(milliseconds), end };
        let Some(firing) = &entry.firing else { return self.others.push(run) };
        let slowest = self.slowest.entry(FxBuildHasher.hash_one((&entry.event, firing))).or_insert(run);
        if milliseconds > slowest.end.abs_diff(slowest.start) {
            *slowest = run;
        }
    }

    /// In milliseconds.
    pub fn total(&self) -> u64 {
        let mut runs: Vec<Interval> = self.slowest.values().chain(&self.others).copied().collect();
        runs.sort();
        let (mut total, mut counted_until) = (self.earlier_sessions, i64::MIN);
        for Interval { start, end } in runs {
            if end > counted_until {
                total = total.saturating_add(end.abs_diff(start.max(counted_until)));
                counted_until = end;
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_of_runs_not_of_distinct_times() {
        let mut timings = Timings::default();
        assert_eq!((timings.median(), timings.total()), (None, None));
        [2, 2, 2, 10, 90].into_iter().for_each(|time| timings.add(time));
        assert_eq!((timings.median(), timings.worst(), timings.total()), (Some(2), Some(90), Some(106)));
        timings.add(20);
        assert_eq!(timings.median(), Some(6));
    }

    #[test]
    fn runs_side_by_side_count_once_within_a_session() {
        let mut waiting = Waiting::default();
        for (session, firing, end, time) in [
            ("a", Some("1"), 100, 100),
            ("a", Some("1"), 40, 41),
            ("a", None, 150, 100),
            ("a", Some("2"), 500, 10),
            ("b", Some("1"), 100, 100),
        ] {
            waiting.add(&Entry {
                session: session.into(),
                firing: firing.map(str::to_owned),
                time: jiff::Timestamp::from_millisecond(end).unwrap(),
                milliseconds: Some(time),
                ..Entry::default()
            });
        }
        assert_eq!(waiting.total(), 260);
    }
}
