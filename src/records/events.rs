//! Finds the events that fired in a transcript's records, and what the hooks decided on each.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::entries::{blocked_prompt, hook_error};
use super::payload::Context;
use super::record::{Block, Record};
use super::{Decider, Entry, EventKind, Outcome, PastEvent};
use crate::claude::outcome::Decision;

/// Later records add to an event, so the last few are held back. Claude makes far fewer calls at once.
const HELD_BACK: usize = 128;
/// A user record that starts with one of these is not a prompt.
const NOT_PROMPTS: &[&str] = &["<local-command-", "<bash-", "<task-notification>", INTERRUPTED];
const INTERRUPTED: &str = "[Request interrupted by user";

/// How much of each event is wanted, from the cheapest on.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Subjects,
    Payloads,
    /// PostToolUse's payloads too, for which every tool's output must be parsed.
    Responses,
}

pub struct EventReader {
    pub context: Context,
    detail: Detail,
    pending: VecDeque<PastEvent>,
    /// The last pending event is a stop only if Claude does not go on from there.
    is_stop_tentative: bool,
    /// A hook has kept Claude from stopping in this turn.
    is_stop_hook_active: bool,
    /// The next user record is one of Claude Code's own commands, such as /clear.
    is_local_command: bool,
}

impl EventReader {
    pub fn new(context: Context, detail: Detail) -> Self {
        let pending = VecDeque::new();
        Self { context, detail, pending, is_stop_tentative: false, is_stop_hook_active: false, is_local_command: false }
    }

    /// `is_whole` is false if the record's long strings have been cut.
    pub fn read(&mut self, record: &Record, time: Timestamp, is_whole: bool) {
        let content = &record.message.content;
        let wants_payload = self.detail >= Detail::Payloads && is_whole;
        match &*record.kind {
            "assistant" => {
                self.withdraw_stop();
                for call in content.blocks("tool_use") {
                    self.call(call, time, wants_payload);
                }
                let goes_on = content.blocks("tool_use").next().is_some() || *record.message.stop_reason == *"tool_use";
                if !goes_on && record.is_api_error_message != Some(true) && *record.message.model != *"<synthetic>" {
                    self.stop(record, time, wants_payload);
                }
            }
            "user" if content.blocks("tool_result").next().is_some() => {
                for result in content.blocks("tool_result") {
                    self.result(record, result, is_whole);
                }
            }
            "user" => self.user_text(record, time, wants_payload),
            "system" => {
                self.is_stop_tentative = false;
                if let Some(prompt) = blocked_prompt(&record.content.text()) {
                    // Its ID is not recorded.
                    self.context.prompt_id.clear();
                    self.prompt(prompt, time, wants_payload);
                }
            }
            _ => {}
        }
    }

    /// The event that a hook ran on.
    pub fn of_entry(&mut self, entry: &Entry) -> Option<&mut PastEvent> {
        let is_its_kind = |past: &&mut PastEvent| past.kind.name() == entry.event;
        match EventKind::named(&entry.event) {
            Some(kind) if kind.is_stop() => {
                self.is_stop_tentative = false;
                self.is_stop_hook_active |= entry.outcome == Outcome::Blocked;
                self.pending.back_mut().filter(is_its_kind)
            }
            // After a block, the next prompt's hooks can be recorded before that prompt is.
            Some(EventKind::UserPromptSubmit) => {
                self.pending.back_mut().filter(is_its_kind).filter(|past| past.decision != Some(Decision::Block))
            }
            _ => self.pending.iter_mut().rfind(|past| Some(&past.call_id) == entry.firing.as_ref()),
        }
    }

    /// The events that no later record can add to, or with `is_end` all.
    pub fn settled(&mut self, is_end: bool) -> impl Iterator<Item = PastEvent> {
        self.pending.drain(..self.pending.len().saturating_sub(if is_end { 0 } else { HELD_BACK }))
    }

    /// A call has run without an error. `response` is what PostToolUse got, if that is wanted and recorded.
    pub fn succeed(&mut self, id: &[u8], response: Option<Value>) {
        self.withdraw_stop();
        self.follow_call(id, EventKind::PostToolUse, response.map(|response| json!({"tool_response": response})));
    }

    fn push(
        &mut self,
        kind: EventKind,
        time: Timestamp,
        subject: Option<String>,
        own: Option<Value>,
    ) -> &mut PastEvent {
        self.pending.push_back_mut(PastEvent {
            time,
            kind,
            matched: Default::default(),
            call_id: String::new(),
            subject,
            cwd: self.context.cwd.clone(),
            decision: Some(Decision::None),
            decided_by: Decider::Unnamed,
            hooks: Vec::new(),
            payload: own.map(|own| self.context.payload(kind, own)),
        })
    }

    fn call(&mut self, call: &Block, time: Timestamp, wants_payload: bool) {
        let (tool, id) = (&*call.name, &*call.id);
        let subject = call.input.and_then(|input| self.context.subject(tool, input));
        let input = call.input.filter(|_| wants_payload).and_then(|input| self.context.tool_input(tool, input));
        let own = input.map(|input| json!({"tool_name": tool, "tool_input": input, "tool_use_id": id}));
        let past = self.push(EventKind::PreToolUse, time, subject, own);
        // Only its result shows whether a hook blocked it.
        (past.matched, past.call_id, past.decision) = (tool.into(), id.into(), None);
    }

    fn position_of_call(&self, id: &[u8]) -> Option<usize> {
        self.pending.iter().rposition(|past| past.kind == EventKind::PreToolUse && past.call_id.as_bytes() == id)
    }

    fn result(&mut self, record: &Record, result: &Block, is_whole: bool) {
        let id = result.tool_use_id.as_bytes();
        if result.is_error != Some(true) {
            let response = record.tool_use_result.filter(|_| is_whole);
            return self.succeed(id, response.and_then(|raw| serde_json::from_str(raw.get()).ok()));
        }
        self.withdraw_stop();
        let Some(position) = self.position_of_call(id) else { return };
        let text = result.content.text();
        let verdict = record.permission_decision.as_ref();
        if text.starts_with("<tool_use_error>") {
            // It was refused as invalid before any hook saw it.
            self.pending.remove(position);
        } else if verdict.map_or(text.starts_with("Exit code "), |verdict| *verdict.decision == *"accept") {
            let own = json!({"error": text, "is_interrupt": text.contains(INTERRUPTED)});
            self.follow_call(id, EventKind::PostToolUseFailure, is_whole.then_some(own));
        } else if hook_error(&text).is_none() {
            // Older versions record a hook's JSON deny as they do any other error.
            let is_users_or_a_rules = *record.tool_denial_kind == *"user-rejected"
                || ["Permission to use ", "The user doesn't want"].iter().any(|start| text.starts_with(start));
            if verdict.is_some() || is_users_or_a_rules {
                self.pending[position].decision.get_or_insert(Decision::None);
            }
        }
    }

    /// Adds the event that follows a call that has run. `own` has the fields that it adds to the call's.
    fn follow_call(&mut self, id: &[u8], kind: EventKind, own: Option<Value>) {
        let Some(position) = self.position_of_call(id) else { return };
        let call = &mut self.pending[position];
        call.decision.get_or_insert(Decision::None);
        let (time, subject, tool, id) = (call.time, call.subject.clone(), call.matched.clone(), call.call_id.clone());
        let own = own.zip(call.payload.as_ref()).map(|(mut own, before)| {
            ["tool_name", "tool_input", "tool_use_id"].iter().for_each(|field| own[field] = before[*field].clone());
            own
        });
        let past = self.push(kind, time, subject, own);
        (past.matched, past.call_id) = (tool, id);
    }

    fn stop(&mut self, record: &Record, time: Timestamp, wants_payload: bool) {
        let message = record.message.content.text();
        let kind = if record.is_in_subagent() { EventKind::SubagentStop } else { EventKind::Stop };
        let own = wants_payload.then(|| {
            let mut own = json!({
                "stop_hook_active": self.is_stop_hook_active, "last_assistant_message": message,
                "background_tasks": [], "session_crons": [],
            });
            if kind == EventKind::SubagentStop {
                own["agent_transcript_path"] = self.context.own_path.to_string_lossy().into();
            }
            own
        });
        let agent_type = self.context.agent_type.as_str().into();
        self.push(kind, time, Some(message.into_owned()), own).matched = agent_type;
        self.is_stop_tentative = true;
    }

    fn withdraw_stop(&mut self) {
        if std::mem::take(&mut self.is_stop_tentative) {
            self.pending.pop_back();
        }
    }

    fn user_text(&mut self, record: &Record, time: Timestamp, wants_payload: bool) {
        let text = record.message.content.text();
        if text.starts_with(INTERRUPTED) {
            self.withdraw_stop();
        }
        self.is_stop_tentative = false;
        let is_caveat = text.starts_with("<local-command-caveat>") || text.starts_with("Caveat: ");
        let is_local_command = std::mem::replace(&mut self.is_local_command, is_caveat && record.is_meta == Some(true));
        let is_claude_codes = record.is_meta == Some(true) || record.is_compact_summary == Some(true);
        if is_claude_codes || record.is_in_subagent() || NOT_PROMPTS.iter().any(|start| text.starts_with(start)) {
            return;
        }
        match tagged(&text, "command-name").filter(|_| text.starts_with("<command-")) {
            Some(_) if is_local_command => {}
            Some(name) => {
                let typed = format!("{name} {}", tagged(&text, "command-args").unwrap_or_default());
                self.prompt(typed.trim_end(), time, wants_payload);
            }
            None => self.prompt(&text, time, wants_payload),
        }
    }

    fn prompt(&mut self, prompt: &str, time: Timestamp, wants_payload: bool) {
        self.is_stop_hook_active = false;
        let own = wants_payload.then(|| json!({"prompt": prompt}));
        self.push(EventKind::UserPromptSubmit, time, Some(prompt.to_owned()), own);
    }
}

fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.rsplit_once(&format!("</{tag}>"))?.0)
}
