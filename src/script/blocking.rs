//! Whether a hook can stop what its event is about.

use super::{Facts, Status};
use crate::claude::handler::HandlerKind;
use crate::settings::Hook;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blocking {
    Never,
    /// It leaves the decision to a program or a server that cannot be read.
    Unknown,
    /// It has a way to refuse.
    Refuses,
}

impl Blocking {
    /// Only command hooks have `facts`.
    pub fn of(hook: &Hook, facts: Option<&Facts>) -> Self {
        let Some(event) = hook.event.filter(|event| event.can_be_refused() && !hook.handler.is_async()) else {
            return Self::Never;
        };
        let Some(facts) = facts else {
            let asks_model = matches!(hook.handler.kind(), Some(HandlerKind::Prompt | HandlerKind::Agent));
            return if asks_model { Self::Refuses } else { Self::Unknown };
        };
        if facts.refuses(event) {
            return Self::Refuses;
        }
        let may_block = facts.endings.iter().any(|ending| {
            let is_failing_check =
                matches!(ending.status, Status::OfCheck(_)) && facts.checks.iter().any(|check| check.fails_with_2);
            is_failing_check || facts.may_block(ending, event)
        });
        if may_block || facts.is_partial() || hook.handler.blocks_on_failure() { Self::Unknown } else { Self::Never }
    }
}
