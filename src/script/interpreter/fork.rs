//! Playing both sides of a condition, and joining them again.

use super::machine::{Machine, Process};
use crate::script::domain::{Abstract, Outcome, Shape, Side, State, Truth, join_paths};
use crate::script::facts::{Cause, GapReason, Point, PointSet, Question, Reason, Taint};

/// What is known on one side of a condition.
struct Assumption {
    cause: Cause,
    excluded: Option<PointSet>,
}

/// The answers that a condition can have.
enum Answers {
    /// The path is dead, or the budget is used up.
    None,
    One(bool),
    Both {
        yes: Assumption,
        no: Assumption,
    },
}

/// An `if` with its `else if`s while it is played. A loop over the branches takes the place of recursion.
#[derive(Default)]
pub struct Ladder<'a> {
    /// Each branch that may have been taken, with the cause before its condition.
    taken: Vec<(Outcome<'a>, Cause)>,
    /// Set once no later branch can be reached.
    result: Option<Abstract<'a>>,
}

impl Ladder<'_> {
    pub fn is_decided(&self) -> bool {
        self.result.is_some()
    }
}

impl<'a> Machine<'a, '_> {
    /// Plays `arm` for each answer that `condition` can have, and joins the results.
    pub fn fork(
        &mut self,
        condition: &Abstract<'a>,
        mut arm: impl FnMut(&mut Self, bool) -> Abstract<'a>,
    ) -> Abstract<'a> {
        let mut ladder = Ladder::default();
        self.branch(&mut ladder, condition, |machine| arm(machine, true));
        self.otherwise(ladder, |machine| arm(machine, false))
    }

    /// Plays `body` where `condition` is true, and goes on where it is false.
    pub fn branch(
        &mut self,
        ladder: &mut Ladder<'a>,
        condition: &Abstract<'a>,
        body: impl FnOnce(&mut Self) -> Abstract<'a>,
    ) {
        match self.answers(condition) {
            Answers::None => ladder.result = Some(self.give_up(GapReason::Limit, condition.place)),
            Answers::One(true) => ladder.result = Some(body(self)),
            Answers::One(false) => {}
            Answers::Both { yes, no } => {
                let before = self.state.clone();
                let (sinks, Process { exits_on_error, has_pipefail, .. }) = (self.sinks, self.process);
                self.assume(yes);
                let value = body(self);
                // These are not part of the state. An `exec >log` on one side must not hide the output of the other.
                self.sinks = sinks;
                if !self.state.is_live {
                    (self.process.exits_on_error, self.process.has_pipefail) = (exits_on_error, has_pipefail);
                }
                ladder.taken.push((self.leave(value), before.cause));
                self.state = before;
                self.assume(no);
            }
        }
    }

    /// Plays `body` where no branch was taken, and joins all of them.
    pub fn otherwise(&mut self, ladder: Ladder<'a>, body: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let mut value = ladder.result.unwrap_or_else(|| body(self));
        for (taken, cause) in ladder.taken.into_iter().rev() {
            let rest = self.leave(value);
            value = self.join(&mut [taken, rest], cause);
        }
        value
    }

    /// Takes the current path out of the machine, to be joined later.
    pub fn leave(&mut self, value: Abstract<'a>) -> Outcome<'a> {
        Outcome { state: std::mem::take(&mut self.state), value }
    }

    fn answers(&mut self, condition: &Abstract<'a>) -> Answers {
        if !self.state.is_live || self.is_exhausted() {
            return Answers::None;
        }
        let condition = self.state.narrow(condition);
        self.facts.consults_files |= condition.taint.has(Taint::FILE);
        for (value, _) in condition.alternatives() {
            if matches!(value.shape, Shape::Answer { question: Question::Matches, .. })
                && !value.taint.has(Taint::WHOLE)
            {
                self.matched |= value.taint;
            }
        }
        if condition.taint.has(Taint::CHECK)
            && let Some(check) = self.facts.checks.last_mut()
        {
            check.is_consulted = true;
        }
        match (self.assumption(&condition, true), self.assumption(&condition, false)) {
            (Some(yes), Some(no)) => Answers::Both { yes, no },
            (yes, _) => {
                self.decided_forks += 1;
                Answers::One(yes.is_some())
            }
        }
    }

    fn assumption(&self, condition: &Abstract<'a>, answer: bool) -> Option<Assumption> {
        let mut found: Option<Assumption> = None;
        for (value, side) in condition.alternatives() {
            let earlier = self.cause_on(side);
            let cause = match value.truth() {
                Truth::Known(truth) if truth != answer => continue,
                Truth::Known(_) => Cause { is_enclosing: true, ..earlier },
                // A flag or a counter says no more than the condition under which it was set.
                Truth::Depends { .. } if value.taint == Taint::NONE && earlier.is_verdict() && side.is_some() => {
                    Cause { is_enclosing: true, ..earlier }
                }
                Truth::Depends { question, is_negated } => {
                    earlier.then(question, value.taint, answer != is_negated, self.next_point)
                }
            };
            let excluded = side.map(|side| side.excluded);
            match &mut found {
                None => found = Some(Assumption { cause, excluded: excluded.map(PointSet::from_blocks) }),
                Some(found) => {
                    if cause.reason > found.cause.reason {
                        found.cause = cause;
                    }
                    if let (Some(common), Some(more)) = (&mut found.excluded, excluded) {
                        common.intersect_with(more);
                    }
                }
            }
        }
        found
    }

    /// Why a value has the alternative of `side` here.
    pub fn cause_on(&self, side: Option<&Side<'a>>) -> Cause {
        let now = self.state.cause;
        match side {
            Some(side) if side.cause.reason != Reason::Always && (side.point >= now.since || !now.is_verdict()) => {
                Cause { is_selected: side.cause.is_selected || now.is_selected, ..side.cause }
            }
            _ => now,
        }
    }

    /// The points that may have been passed if a value has the alternative of `side`.
    pub fn passed_on(&self, side: Option<&Side<'a>>) -> PointSet {
        let mut passed = self.state.passed.clone();
        if let Some(side) = side {
            passed.difference_with(side.excluded);
        }
        passed
    }

    fn assume(&mut self, assumption: Assumption) {
        self.state.cause = assumption.cause;
        if let Some(excluded) = &assumption.excluded {
            self.state.passed.difference_with(excluded.blocks());
        }
    }

    /// Goes on from whichever of `paths` are live. If several are, no condition is left but the earlier `cause`.
    pub fn join(&mut self, paths: &mut [Outcome<'a>], cause: Cause) -> Abstract<'a> {
        let (count, mut live) = (paths.len(), 0);
        for index in 0..count {
            if paths[index].state.is_live {
                paths.swap(live, index);
                live += 1;
            }
        }
        if live > self.budget.points {
            self.give_up(GapReason::Limit, paths[0].value.place);
        }
        let paths = &mut paths[..live.min(self.budget.points)];
        if paths.len() <= 1 {
            let Outcome { state, value } = paths.first_mut().map(std::mem::take).unwrap_or_default();
            self.state = state;
            if count > 1 && self.state.cause != cause {
                self.state.cause =
                    Cause { is_enclosing: false, needs_variable: cause.needs_variable, ..self.state.cause };
            }
            return value;
        }
        let first = self.next_point;
        self.next_point = Point(first.0 + paths.len());
        self.spend(paths.len() * (1 + first.0 / 512));
        let Outcome { state, value } = join_paths(paths, first, self.arena);
        self.state = State { cause, ..state };
        value
    }

    /// Plays `work` for each of `items`, as if one of them were picked for no reason that matters.
    pub fn with_one_of(
        &mut self,
        items: &[Abstract<'a>],
        mut work: impl FnMut(&mut Self, &Abstract<'a>) -> Abstract<'a>,
    ) -> Abstract<'a> {
        let Some((last, others)) = items.split_last() else { return Abstract::default() };
        let (cause, mut ladder) = (self.state.cause, Ladder::default());
        for item in others {
            self.branch(&mut ladder, &Abstract::either(), |machine| {
                machine.state.cause = cause;
                work(machine, item)
            });
            self.state.cause = cause;
        }
        self.otherwise(ladder, |machine| work(machine, last))
    }

    /// Plays `work` as something that may or may not happen.
    pub fn perhaps(&mut self, mut work: impl FnMut(&mut Self)) {
        let cause = self.state.cause;
        self.fork(&Abstract::either(), |machine, happens| {
            if happens {
                work(machine);
            } else {
                machine.state.cause = cause;
            }
            Abstract::default()
        });
    }
}
