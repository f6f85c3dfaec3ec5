//! Recording where code is not followed.

use super::machine::Machine;
use crate::script::domain::{Abstract, Frame};
use crate::script::facts::{Gap, GapReason, InvalidSyntax, Taint};
use crate::script::ir::Unparsed;
use crate::script::source::{File, Language, Place};
use crate::text::with_slashes;

impl<'a> Machine<'a, '_> {
    /// Records a gap, and gives the result of the code behind it.
    pub fn give_up(&mut self, reason: GapReason, place: Place) -> Abstract<'a> {
        self.record_gap(reason, None, place);
        Abstract::unknown(Taint::OPAQUE, place)
    }

    pub fn record_gap(&mut self, reason: GapReason, target: Option<&str>, place: Place) {
        // Once a limit is reached, every later statement would say so again.
        let is_repeat = reason == GapReason::Limit && self.facts.gaps.last().is_some_and(|gap| gap.reason == reason);
        if !self.state.is_live || is_repeat {
            return;
        }
        let gap = Gap { reason, target: target.map(Into::into), place };
        if self.seen_gaps.insert(gap.clone()) {
            self.facts.gaps.push(gap);
        }
    }

    /// Records that `file`, which is named at `place`, is not followed.
    pub fn record_file_gap(&mut self, reason: GapReason, file: &File, place: Place) {
        let name = with_slashes(file.path.strip_prefix(self.roots.project).unwrap_or(&file.path));
        self.record_gap(reason, Some(&name), place);
    }

    /// Records why `file` has no text to follow.
    pub fn record_unread_file(&mut self, file: &File, place: Place) {
        let reason = match file {
            _ if file.is_too_large() => GapReason::TooLarge,
            _ if file.is_binary() => GapReason::Binary,
            _ => GapReason::Missing,
        };
        self.record_file_gap(reason, file, place);
    }

    /// Records why the current frame's code, which is run from `place`, has no tree.
    pub fn record_unparsed(&mut self, failure: &Unparsed, place: Place) {
        let Frame { source, language, .. } = self.frame;
        let reason = match failure {
            Unparsed::Skipped(reason) => *reason,
            // Code that is put together may differ at run time, and zsh has more syntax than the parser knows.
            Unparsed::Invalid { .. } if self.facts.sources.is_assembled(source) => GapReason::DynamicCode,
            Unparsed::Invalid { .. } if language == Language::Zsh => GapReason::Unparsed,
            Unparsed::Invalid { message, span } => {
                let place = self.place(span);
                self.facts.syntax_errors.push(InvalidSyntax { message: (*message).into(), language, place });
                GapReason::Unparsed
            }
        };
        match self.facts.sources.file(source).cloned() {
            Some(file) => self.record_file_gap(reason, &file, place),
            None => self.record_gap(reason, None, place),
        }
    }
}
