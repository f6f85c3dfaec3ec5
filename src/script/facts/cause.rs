//! Why a point of a script is reached.

use super::points::Point;
use super::taint::Taint;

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
    /// Where on the path the condition was answered.
    pub since: Point,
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

    pub(in crate::script) fn failure(self, since: Point) -> Self {
        Self { reason: Reason::Failure, taint: Taint::NONE, is_enclosing: true, since, ..self }
    }

    /// The cause once `question`, about a value with `taint`, has had its `answer`.
    pub(in crate::script) fn then(mut self, question: Question, taint: Taint, answer: bool, since: Point) -> Self {
        self.needs_variable |= taint.is_only(Taint::ENVIRONMENT) && answer && question != Question::Exists;
        let Some(reason) = self.reason_for(question, taint, answer) else { return self };
        let is_selected = self.is_selected || reason == Reason::Matched && taint.has(Taint::SUBJECT);
        Self { reason, taint, is_selected, is_enclosing: true, since, ..self }
    }

    /// What the answer says about why the path is taken. `None` if it says nothing new, so that the cause stays.
    /// The first row that fits decides.
    fn reason_for(self, question: Question, taint: Taint, answer: bool) -> Option<Reason> {
        let is_judged = taint.has(Taint::SUBJECT | Taint::CHECK);
        let is_inside_verdict = self.is_verdict() && self.is_enclosing && self.taint.has(Taint::SUBJECT | Taint::CHECK);
        match (question, answer) {
            // An error handler stays one, whatever it tests, until it looks at the event or at a check.
            _ if self.is_trouble() && self.is_enclosing && !is_judged => None,
            // That all is well is no news. But it ends a verdict that only an early exit has left behind.
            (Question::Exists | Question::Succeeds, true) if !self.is_verdict() || self.is_enclosing => None,
            (Question::Exists | Question::Succeeds, true) => Some(Reason::Other),
            // A failing test is a verdict on the project. Any other failure is the hook's own trouble.
            (Question::Succeeds, false) if taint.has(Taint::CHECK) => Some(Reason::CheckFailed),
            (Question::Succeeds, false) => Some(Reason::Failure),
            // A linter that prints nothing has no complaint.
            (Question::Found, false) if taint.has(Taint::CHECK) => Some(Reason::Other),
            (Question::Exists, false) => Some(Reason::Missing),
            // A variable that is not set is the usual case.
            (_, false) if taint.is_only(Taint::ENVIRONMENT) => None,
            (Question::Found, false) => Some(Reason::Missing),
            // A file whose name holds the session's ID is the hook's own state, and not the event.
            (_, true) if is_judged || taint.has(Taint::INPUT) && !taint.has(Taint::FILE) => Some(Reason::Matched),
            (_, false) if is_judged => Some(Reason::Unmatched),
            // Another tool or event than the one that the script is written for.
            (_, false) if taint.is_only(Taint::INPUT) && !self.is_selected => Some(Reason::Missing),
            // A condition on something else only narrows the verdict around it.
            _ if is_inside_verdict => None,
            _ => Some(Reason::Other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Question::{Exists, Found, Matches, Succeeds};
    use super::*;

    const SUBJECT: Taint = Taint::INPUT.union(Taint::SUBJECT);

    #[test]
    fn each_answer_gives_the_reason_of_its_row() {
        let start = Cause::default();
        let failed = start.failure(Point(0));
        let matched = start.then(Matches, SUBJECT, true, Point(0));
        let after_early_exit = Cause { is_enclosing: false, ..matched };
        let rows = [
            ("a test in an error handler", failed, Matches, Taint::FILE, true, None),
            ("the event in an error handler", failed, Matches, SUBJECT, true, Some(Reason::Matched)),
            ("a tool is there", matched, Exists, Taint::NONE, true, None),
            ("the same after an early exit", after_early_exit, Exists, Taint::NONE, true, Some(Reason::Other)),
            ("pytest fails", start, Succeeds, Taint::CHECK, false, Some(Reason::CheckFailed)),
            ("cd fails", start, Succeeds, Taint::NONE, false, Some(Reason::Failure)),
            ("a linter prints nothing", start, Found, Taint::CHECK, false, Some(Reason::Other)),
            ("a field is empty", start, Exists, SUBJECT, false, Some(Reason::Missing)),
            ("DEBUG is not set", matched, Found, Taint::ENVIRONMENT, false, None),
            ("a search finds nothing", start, Found, Taint::FILE, false, Some(Reason::Missing)),
            ("the tool's name matches", start, Matches, Taint::INPUT, true, Some(Reason::Matched)),
            ("the session's file matches", start, Matches, Taint::INPUT | Taint::FILE, true, Some(Reason::Other)),
            ("the command does not match", start, Matches, SUBJECT, false, Some(Reason::Unmatched)),
            ("it is another tool", start, Matches, Taint::INPUT, false, Some(Reason::Missing)),
            ("a file matches inside a verdict", matched, Matches, Taint::FILE, true, None),
            ("a file matches", start, Matches, Taint::FILE, true, Some(Reason::Other)),
        ];
        for (name, before, question, taint, answer, expected) in rows {
            assert_eq!(before.reason_for(question, taint, answer), expected, "{name}");
        }
    }

    #[test]
    fn a_selection_and_a_switch_outlast_later_conditions() {
        let selected = Cause::default().then(Matches, SUBJECT, true, Point(0));
        let debugging = selected.then(Found, Taint::ENVIRONMENT, true, Point(1));
        let later = debugging.then(Exists, Taint::FILE, false, Point(2));
        assert!(later.is_selected && later.needs_variable && later.is_trouble());
        assert!(!selected.needs_variable);
    }
}
