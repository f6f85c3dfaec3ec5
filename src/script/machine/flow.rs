//! Control flow: forks, loops, jumps and exits.

use super::state::{Path, State};
use super::{Kind, MAX_MARKS, Machine, Side, Truth, Value};
use crate::script::cause::Question;
use crate::script::marks::{Mark, Marks};
use crate::script::{Cause, Ending, Exit, Place, Reason, Status, Taint};

pub struct Jump<'a> {
    pub kind: JumpKind,
    pub state: State<'a>,
    pub value: Value<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JumpKind {
    Exit,
    Return,
    /// `break` and `continue`, which are alike when a loop's body is played once.
    Break,
    Throw,
}

/// What is known on one side of a condition.
struct Assumption {
    cause: Cause,
    excluded: Option<Marks>,
}

impl<'a> Machine<'a, '_> {
    /// Plays `arm` for each answer that `condition` can have, and joins the results.
    pub fn fork(&mut self, condition: &Value<'a>, mut arm: impl FnMut(&mut Self, bool) -> Value<'a>) -> Value<'a> {
        if !self.state.is_live {
            return Value::default();
        }
        if self.is_exhausted() {
            return self.give_up(Place::default());
        }
        let (condition, cause) = (self.state.narrow(condition), self.state.cause);
        self.facts.consults_files |= condition.taint.has(Taint::FILE);
        if condition.taint.has(Taint::CHECK)
            && let Some(check) = self.facts.checks.last_mut()
        {
            check.is_consulted = true;
        }
        let (yes, no) = match (self.assumption(&condition, true), self.assumption(&condition, false)) {
            (Some(yes), Some(no)) => (yes, no),
            (yes, _) => {
                self.decided_forks += 1;
                return arm(self, yes.is_some());
            }
        };
        let before = self.state.clone();
        self.assume(yes);
        let value = arm(self, true);
        let first = (std::mem::replace(&mut self.state, before), value);
        self.assume(no);
        let value = arm(self, false);
        let second = (std::mem::take(&mut self.state), value);
        self.join(&mut [first, second], cause)
    }

    fn assumption(&self, condition: &Value<'a>, answer: bool) -> Option<Assumption> {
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
                    earlier.then(question, value.taint, answer != is_negated, self.next_mark)
                }
            };
            let excluded = side.map(|side| side.excluded);
            match &mut found {
                None => found = Some(Assumption { cause, excluded: excluded.map(Marks::of) }),
                Some(found) => {
                    if cause.reason > found.cause.reason {
                        found.cause = cause;
                    }
                    found.excluded.iter_mut().zip(excluded).for_each(|(common, more)| common.retain(more));
                }
            }
        }
        found
    }

    /// Why a value has the alternative of `side` here.
    pub fn cause_on(&self, side: Option<&Side<'a>>) -> Cause {
        let now = self.state.cause;
        match side {
            Some(side) if side.cause.reason != Reason::Always && (side.mark >= now.since || !now.is_verdict()) => {
                Cause { is_selected: side.cause.is_selected || now.is_selected, ..side.cause }
            }
            _ => now,
        }
    }

    /// The marks that may have been passed if a value has the alternative of `side`.
    pub fn passed_on(&self, side: Option<&Side<'a>>) -> Marks {
        let mut passed = self.state.passed.clone();
        side.inspect(|side| passed.remove(side.excluded));
        passed
    }

    fn assume(&mut self, assumption: Assumption) {
        self.state.cause = assumption.cause;
        assumption.excluded.inspect(|excluded| self.state.passed.remove(excluded.bits()));
    }

    /// Goes on from whichever of `paths` are live. If several are, no condition is left but the earlier `cause`.
    pub fn join(&mut self, paths: &mut [Path<'a>], cause: Cause) -> Value<'a> {
        let (count, mut live) = (paths.len(), 0);
        for index in 0..count {
            if paths[index].0.is_live {
                if live < index {
                    paths.swap(live, index);
                }
                live += 1;
            }
        }
        self.facts.is_partial |= live > MAX_MARKS.0 as usize;
        let paths = &mut paths[..live.min(MAX_MARKS.0 as usize)];
        if paths.len() <= 1 {
            let (state, value) = paths.first_mut().map(std::mem::take).unwrap_or_default();
            self.state = state;
            if count > 1 && self.state.cause != cause {
                self.state.cause =
                    Cause { is_enclosing: false, needs_variable: cause.needs_variable, ..self.state.cause };
            }
            return value;
        }
        let first = self.next_mark;
        self.next_mark = Mark(first.0 + paths.len() as u32);
        self.spend(paths.len() * (1 + first.0 as usize / 512));
        let value;
        (self.state, value) = State::join(paths, first, self.arena);
        self.state.cause = cause;
        value
    }

    /// Plays `work` as something that may or may not happen.
    pub fn perhaps(&mut self, mut work: impl FnMut(&mut Self)) {
        let cause = self.state.cause;
        self.fork(&Value::either(), |machine, happens| {
            if happens {
                work(machine);
            } else {
                machine.state.cause = cause;
            }
            Value::default()
        });
    }

    /// Plays a loop's body once, and again if the first round's constants kept it from part of the body.
    pub fn repeat(&mut self, condition: &Value<'a>, mut body: impl FnMut(&mut Self)) {
        for _ in 0..2 {
            let (decided, cause) = (self.decided_forks, self.state.cause);
            self.fork(condition, |machine, is_entered| {
                if is_entered {
                    machine.catching(JumpKind::Break, |machine| {
                        body(machine);
                        Value::default()
                    });
                } else {
                    machine.state.cause = cause;
                }
                Value::default()
            });
            if self.decided_forks == decided {
                break;
            }
        }
    }

    pub fn jump(&mut self, kind: JumpKind, value: Value<'a>) -> Value<'a> {
        if self.state.is_live {
            self.jumps.push(Jump { kind, state: std::mem::take(&mut self.state), value });
        }
        Value::default()
    }

    /// Takes the jumps of `kind` that were made since there were `count`.
    pub fn take_jumps(&mut self, kind: JumpKind, count: usize) -> Vec<Path<'a>> {
        self.spend((self.jumps.len() - count) / 16);
        self.jumps.extract_if(count.., |jump| jump.kind == kind).map(|jump| (jump.state, jump.value)).collect()
    }

    /// Plays `work`, and joins its end with the jumps of `kind` out of it.
    pub fn catching(&mut self, kind: JumpKind, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        let (count, cause) = (self.jumps.len(), self.state.cause);
        let value = work(self);
        if self.jumps.len() == count {
            return value;
        }
        let mut paths = self.take_jumps(kind, count);
        if paths.is_empty() {
            return value;
        }
        paths.push((std::mem::take(&mut self.state), value));
        self.join(&mut paths, cause)
    }

    /// Goes on as if an error had just been caught.
    pub fn assume_failure(&mut self) {
        self.state.cause = self.state.cause.failure(self.next_mark);
    }

    /// Ends the process, by the statement at `place`.
    pub fn exit(&mut self, status: &Value<'a>, place: Place) -> Value<'a> {
        if !self.state.is_live {
            return Value::default();
        }
        let status = self.record_exits(status, place);
        self.jump(JumpKind::Exit, status)
    }

    /// Notes each constant that `status` can be as an exit, and gives a status that refers to those.
    pub fn record_exits(&mut self, status: &Value<'a>, place: Place) -> Value<'a> {
        let status = self.state.narrow(status);
        let mut sides = status.alternatives().map(|(_, side)| side);
        status.map(|value| self.record_exit(value, sides.next().flatten(), place))
    }

    fn record_exit(&mut self, status: &Value<'a>, side: Option<&Side<'a>>, place: Place) -> Value<'a> {
        let is_written = !place.is_empty() || !status.place.is_empty();
        let Some(code) = status.as_int().filter(|_| is_written && !matches!(status.kind, Kind::Exit { .. })) else {
            return *status;
        };
        let (mark, index) = (self.mark(), self.facts.exits.len());
        self.state.passed.insert(mark);
        self.facts.exits.push(Exit {
            side: side.map(|side| side.mark),
            code,
            place: if place.is_empty() { status.place } else { place },
            code_place: Some(status.place).filter(|&it| self.facts.excerpt(it).parse() == Ok(code)),
            cause: self.cause_on(side),
            mark,
            passed: self.passed_on(side),
        });
        Value::new(Kind::Exit { code, index }, status.taint, place)
    }

    /// Records the ways in which the whole hook ends, once it has run with `status` as its result.
    pub fn finish(&mut self, status: &Value<'a>) {
        for (value, side) in self.state.narrow(status).alternatives() {
            let status = match (&value.kind, value.as_int()) {
                (_, Some(code)) => Status::Code(code),
                (Kind::Bool(succeeded), _) => Status::Code(i64::from(!succeeded)),
                (Kind::Status, _) if value.taint.has(Taint::CHECK) => Status::OfCheck(value.place),
                (Kind::Answer { question: Question::Matches, .. }, _) if value.taint.has(Taint::SUBJECT) => {
                    Status::OfMatch(value.place)
                }
                (Kind::Status | Kind::Answer { .. }, _) if !value.taint.has(Taint::OPAQUE) => Status::Ordinary,
                _ => Status::Unknown,
            };
            let exit = if let Kind::Exit { index, .. } = value.kind { Some(index) } else { None };
            self.facts.endings.push(Ending { status, exit, cause: self.cause_on(side), passed: self.passed_on(side) });
        }
    }
}
