//! Why a point of a script is reached.

use super::Taint;
use super::marks::Mark;

/// The last condition that decided for this path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    pub reason: Reason,
    /// What the condition looked at.
    pub taint: Taint,
    /// Whether this or an earlier condition picked the event's subject out by a match.
    pub is_selected: bool,
    /// Whether the path is only taken with an environment variable set, as for debugging.
    pub needs_variable: bool,
    /// False once the condition's other side has left the script, as after an early exit.
    pub is_enclosing: bool,
    pub(super) since: Mark,
}

/// Ordered by how much each says about a policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    #[default]
    Always,
    /// An exception was caught or a command failed.
    Failure,
    /// A tool, a file or a field is not there, or the event is not the expected one.
    Missing,
    Other,
    /// The input, or what a check found, did not match a pattern.
    Unmatched,
    Matched,
    CheckFailed,
}

/// What a condition asks, in its positive form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Is it there, and well formed?
    Exists,
    /// Did a search find anything?
    Found,
    Matches,
    Succeeds,
}

impl Cause {
    /// Whether the path depends on a verdict about the event or the project, and not on the hook's own health.
    pub fn is_verdict(self) -> bool {
        self.reason >= Reason::Unmatched
    }

    /// Whether the hook itself has met trouble.
    pub fn is_trouble(self) -> bool {
        matches!(self.reason, Reason::Failure | Reason::Missing)
    }

    pub(super) fn failure(self, since: Mark) -> Self {
        Self { reason: Reason::Failure, taint: Taint::NONE, is_enclosing: true, since, ..self }
    }

    /// The cause once `question`, about a value with `taint`, has had its `answer`.
    pub(super) fn then(mut self, question: Question, taint: Taint, answer: bool, since: Mark) -> Self {
        let is_switch = taint == Taint::ENVIRONMENT;
        self.needs_variable |= is_switch && answer && question != Question::Exists;
        let is_judged = taint.has(Taint::SUBJECT | Taint::CHECK);
        if self.is_trouble() && self.is_enclosing && !is_judged {
            return self;
        }
        let is_inside_verdict = self.is_verdict() && self.is_enclosing && self.taint.has(Taint::SUBJECT | Taint::CHECK);
        let reason = match (question, answer) {
            (Question::Exists | Question::Succeeds, true) if !self.is_verdict() || self.is_enclosing => return self,
            (Question::Exists | Question::Succeeds, true) => Reason::Other,
            (Question::Succeeds, false) if taint.has(Taint::CHECK) => Reason::CheckFailed,
            (Question::Succeeds, false) => Reason::Failure,
            (Question::Found, false) if taint.has(Taint::CHECK) => Reason::Other,
            (Question::Exists, false) => Reason::Missing,
            // A variable that is not set is the usual case.
            (_, false) if is_switch => return self,
            (Question::Found, false) => Reason::Missing,
            (_, true) if is_judged || taint.has(Taint::INPUT) && !taint.has(Taint::FILE) => Reason::Matched,
            (_, false) if is_judged => Reason::Unmatched,
            (_, false) if taint == Taint::INPUT && !self.is_selected => Reason::Missing,
            _ if is_inside_verdict => return self,
            _ => Reason::Other,
        };
        let is_selected = self.is_selected || reason == Reason::Matched && taint.has(Taint::SUBJECT);
        Self { reason, taint, is_selected, is_enclosing: true, since, ..self }
    }
}
