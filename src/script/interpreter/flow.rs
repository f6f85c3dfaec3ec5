//! Control flow that leaves its place: loops, jumps and exits.

use super::machine::Machine;
use crate::script::domain::{Abstract, Outcome, Shape, Side, State};
use crate::script::facts::{Ending, Exit, GapReason, Question, Status, Taint};
use crate::script::source::Place;

pub struct Jump<'a> {
    pub kind: JumpKind,
    pub state: State<'a>,
    pub value: Abstract<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JumpKind {
    Exit,
    Return,
    /// `break` and `continue`, which are alike when a loop's body is played once.
    Break,
    Throw,
}

impl<'a> Machine<'a, '_> {
    /// Plays a loop's body once, and again if the first round's constants kept it from part of the body.
    pub fn repeat(&mut self, condition: &Abstract<'a>, mut body: impl FnMut(&mut Self)) {
        for _ in 0..2 {
            let (decided, cause) = (self.decided_forks, self.state.cause);
            self.fork(condition, |machine, is_entered| {
                if is_entered {
                    machine.catching(JumpKind::Break, |machine| {
                        body(machine);
                        Abstract::default()
                    });
                } else {
                    machine.state.cause = cause;
                }
                Abstract::default()
            });
            if self.decided_forks == decided {
                break;
            }
        }
    }

    pub fn jump(&mut self, kind: JumpKind, value: Abstract<'a>) -> Abstract<'a> {
        if self.state.is_live {
            self.jumps.push(Jump { kind, state: std::mem::take(&mut self.state), value });
        }
        Abstract::default()
    }

    /// Takes the jumps of `kind` that were made since there were `count`.
    pub fn take_jumps(&mut self, kind: JumpKind, count: usize) -> Vec<Outcome<'a>> {
        self.spend((self.jumps.len() - count) / 16);
        self.jumps
            .extract_if(count.., |jump| jump.kind == kind)
            .map(|jump| Outcome { state: jump.state, value: jump.value })
            .collect()
    }

    /// Plays `work`, and joins its end with the jumps of `kind` out of it.
    pub fn catching(&mut self, kind: JumpKind, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let (count, cause) = (self.jumps.len(), self.state.cause);
        let value = work(self);
        if self.jumps.len() == count {
            return value;
        }
        let mut paths = self.take_jumps(kind, count);
        if paths.is_empty() {
            return value;
        }
        paths.push(self.leave(value));
        self.join(&mut paths, cause)
    }

    /// Plays code that no known path reaches but that may well run: a trap, or the end of
    /// `python3 guard.py || python guard.py`. What it starts and does is recorded, but not how it ends.
    pub fn play_fallback(&mut self, work: impl FnOnce(&mut Self) -> Abstract<'a>) {
        let (state, process, jumps) = (self.state.clone(), self.process, self.jumps.len());
        let (exits, writes, discarded) = (self.facts.exits.len(), self.facts.writes.len(), self.facts.discarded.len());
        let (checks, last_work) = (self.facts.checks.len(), self.facts.last_work);
        let (slips, delays, comparisons) =
            (self.facts.slips.len(), self.facts.delays.len(), self.facts.comparisons.len());
        self.state.drained = None;
        self.assume_failure();
        work(self);
        (self.state, self.process) = (state, process);
        self.jumps.truncate(jumps);
        self.facts.exits.truncate(exits);
        self.facts.writes.truncate(writes);
        self.facts.discarded.truncate(discarded);
        self.facts.checks.truncate(checks);
        self.facts.slips.truncate(slips);
        self.facts.delays.truncate(delays);
        self.facts.comparisons.truncate(comparisons);
        self.facts.last_work = last_work;
    }

    /// The same on another path, which has come to `state`.
    pub fn play_fallback_from(&mut self, state: State<'a>, work: impl FnOnce(&mut Self) -> Abstract<'a>) {
        let own = std::mem::replace(&mut self.state, state);
        self.play_fallback(work);
        self.state = own;
    }

    /// Goes on as if an error had just been caught.
    pub fn assume_failure(&mut self) {
        self.state.cause = self.state.cause.failure(self.next_point);
    }

    /// Ends the process, by the statement at `place`.
    pub fn exit(&mut self, status: &Abstract<'a>, place: Place) -> Abstract<'a> {
        if !self.state.is_live {
            return Abstract::default();
        }
        if status.alternatives().any(|(it, _)| matches!(it.shape, Shape::Unknown) && it.taint.has(Taint::WIDENED)) {
            self.give_up(GapReason::Limit, place);
        }
        let status = self.record_exits(status, place);
        self.jump(JumpKind::Exit, status)
    }

    /// Notes each constant that `status` can be as an exit, and gives a status that refers to those.
    pub fn record_exits(&mut self, status: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let status = self.state.narrow(status);
        let mut sides = status.alternatives().map(|(_, side)| side);
        status.map(|value| self.record_exit(value, sides.next().flatten(), place))
    }

    fn record_exit(&mut self, status: &Abstract<'a>, side: Option<&Side<'a>>, place: Place) -> Abstract<'a> {
        let is_written = !place.is_empty() || !status.place.is_empty();
        let Some(code) = status.as_int().filter(|_| is_written && !matches!(status.shape, Shape::Exit { .. })) else {
            return *status;
        };
        let (point, index) = (self.new_point(), self.facts.exits.len());
        self.state.passed.insert(point);
        self.facts.exits.push(Exit {
            side: side.map(|side| side.point),
            code,
            place: if place.is_empty() { status.place } else { place },
            code_place: Some(status.place).filter(|&it| self.facts.excerpt(it).parse() == Ok(code)),
            cause: self.cause_on(side),
            is_in_helper: false,
            point,
            passed: self.passed_on(side),
        });
        Abstract::new(Shape::Exit { code, index }, status.taint, place)
    }

    /// Records the ways in which the whole hook ends, once it has run with `status` as its result.
    pub fn finish(&mut self, status: &Abstract<'a>) {
        for (value, side) in self.state.narrow(status).alternatives() {
            let status = match (&value.shape, value.as_int()) {
                (_, Some(code)) => Status::Code(code),
                (Shape::Bool(succeeded), _) => Status::Code(i64::from(!succeeded)),
                (Shape::Status, _) if value.taint.has(Taint::CHECK) => Status::OfCheck(value.place),
                (Shape::Answer { question: Question::Matches, .. }, _) if value.taint.has(Taint::SUBJECT) => {
                    Status::OfMatch(value.place)
                }
                (Shape::Status | Shape::Answer { .. }, _) if !value.taint.has(Taint::OPAQUE) => Status::Ordinary,
                _ => Status::Unknown,
            };
            let exit = if let Shape::Exit { index, .. } = value.shape { Some(index) } else { None };
            self.facts.endings.push(Ending { status, exit, cause: self.cause_on(side), passed: self.passed_on(side) });
        }
    }
}
