//! What all hooks of one firing add up to.

use std::time::Duration;

use serde_json::Value;

use super::{Fate, Payload, Step};
use crate::claude::outcome::{Decision, Outcome};
use crate::claude::{Event, tool};
use crate::settings::Source;

/// Hooks that end this close together could end in either order.
const DEAD_HEAT: Duration = Duration::from_millis(150);

#[derive(Debug, Default)]
pub struct Verdict {
    pub decision: Decision,
    /// Of the hooks whose decision won.
    pub reasons: Vec<String>,
    /// Text that reaches the model besides the reasons.
    pub context: Vec<String>,
    /// Text that only the user sees, besides the reasons.
    pub messages: Vec<String>,
    pub updated_input: Option<Value>,
    pub ends_turn: bool,
    /// The IDs of the hooks that fire and were not run.
    pub left_out: Vec<String>,
}

/// Each outcome, with whether its hook waited for the managed ones and how long it then took.
fn timed(steps: &[Step]) -> impl Iterator<Item = ((bool, Duration), &Outcome)> + Clone {
    steps.iter().filter_map(|step| match &step.fate {
        Fate::Ran { time, outcome, .. } => Some(((step.hook.file.source != Source::Managed, *time), &**outcome)),
        _ => None,
    })
}

/// The rewrite of the hook that ended last.
pub(super) fn rewritten_input(steps: &[Step]) -> Option<Value> {
    let rewrites = timed(steps).filter_map(|(end, outcome)| Some((end, outcome.updated_input.as_ref()?)));
    rewrites.max_by_key(|(end, _)| *end).map(|(_, input)| input.clone())
}

/// The first answer counts. Of a dead heat the strictest is reported, so that the verdict is the same each time.
fn first_decision(steps: &[Step]) -> Option<Decision> {
    let answers = timed(steps).filter(|(_, outcome)| outcome.decision != Decision::None);
    let (has_waited, time) = answers.clone().map(|(end, _)| end).min()?;
    answers.filter(|(end, _)| *end <= (has_waited, time + DEAD_HEAT)).map(|(_, outcome)| outcome.decision).max()
}

impl Verdict {
    pub fn of(payload: &Payload, steps: &[Step]) -> Self {
        let outcomes: Vec<&Outcome> = steps.iter().filter_map(Step::outcome).collect();
        let decision = match payload.event.first_answer_wins {
            true => first_decision(steps),
            false => outcomes.iter().map(|outcome| outcome.decision).max(),
        };
        let decision = decision.unwrap_or_default();
        let mut verdict = Self {
            decision,
            reasons: outcomes
                .iter()
                .filter(|outcome| outcome.decision == decision)
                .filter_map(|outcome| outcome.reason.clone())
                .collect(),
            context: outcomes.iter().flat_map(|outcome| outcome.context.clone()).collect(),
            messages: outcomes.iter().flat_map(|outcome| outcome.messages.clone()).collect(),
            updated_input: rewritten_input(steps).filter(|_| decision != Decision::Block),
            ends_turn: outcomes.iter().any(|outcome| outcome.ends_turn),
            left_out: steps
                .iter()
                .filter(|step| matches!(step.fate, Fate::NotRun(_)))
                .map(|step| step.hook.id.clone())
                .collect(),
        };
        verdict.settle(payload, steps);
        verdict
    }

    /// The cases in which the strongest decision is not the last word.
    fn settle(&mut self, payload: &Payload, steps: &[Step]) {
        let event = payload.event;
        let lacking =
            self.updated_input.as_ref().and_then(|input| tool::lacking_field(payload.text("tool_name"), input));
        let fires = |step: &Step| !matches!(step.fate, Fate::Skipped(_));
        let is_loaded = |step: &Step| step.hook.handler.is_switched_off() || step.hook.state.is_live();
        if let Some(field) = lacking {
            (self.decision, self.reasons) = (Decision::Block, vec![format!("The rewritten input has no `{field}`")]);
        } else if event.needs_path && steps.iter().any(is_loaded) && !steps.iter().any(fires) {
            (self.decision, self.reasons) = (Decision::Block, vec!["No hook ran to give a path".into()]);
        } else if self.ends_turn && event.continue_blocks {
            (self.decision, self.reasons) = (Decision::Block, Vec::new());
        } else if self.ends_turn && !event.is_guard {
            (self.decision, self.reasons, self.context) = Default::default();
        }
        if self.decision == Decision::Block && event.is_prompt() {
            self.context.clear();
        }
    }

    fn reasons_reach_model(&self, event: &Event) -> bool {
        self.decision == Decision::Block && event.reason_reaches_model
    }

    pub fn for_model(&self, event: &Event) -> impl Iterator<Item = &String> {
        let reaches = self.reasons_reach_model(event);
        self.reasons.iter().filter(move |_| reaches).chain(&self.context)
    }

    pub fn for_user(&self, event: &Event) -> impl Iterator<Item = &String> {
        let reaches = !self.reasons_reach_model(event);
        self.reasons.iter().filter(move |_| reaches).chain(&self.messages)
    }

    /// What happens next, in words.
    pub fn effect(&self, event: &Event) -> String {
        let effect = match self.decision {
            Decision::Block if event.can_block() => format!("this {}", event.exit_2_effect()),
            Decision::Block => "the request is denied".into(),
            Decision::Allow if event.is_guard => {
                "the call goes ahead without a permission prompt, unless a deny rule stops it".into()
            }
            Decision::Allow => "it is accepted".into(),
            Decision::Ask => "the user is asked".into(),
            Decision::Defer => "the call is put off and the turn ends".into(),
            Decision::None if event.is_guard => "no hook decides, so the usual permission rules apply".into(),
            Decision::None if event.can_block() => "nothing is blocked".into(),
            Decision::None => format!("{} cannot be blocked", event.name),
        };
        if self.ends_turn { format!("{effect}; then the turn ends") } else { effect }
    }
}
