//! What the facts come to on an event: which output decides something, and whether the hook blocks.

use super::{Content, Ending, Exit, Facts, Json, Reason, Status, Stream, Taint, Wording, Write};
use crate::claude::Event;

pub const PERMISSION_DECISION: &[&str] = &["hookSpecificOutput", "permissionDecision"];
pub const PERMISSION_BEHAVIOR: &[&str] = &["hookSpecificOutput", "decision", "behavior"];

impl Json {
    /// The value that stops the action or holds it up, if this output can have one.
    pub fn refusal(&self, event: &Event) -> Option<&Self> {
        let forms: [(bool, &[&str], &[&str]); 4] = [
            (event.reads_decision, &["decision"], &["block"]),
            (event.has_output("permissionDecision"), PERMISSION_DECISION, &["deny", "ask", "defer"]),
            (event.has_output("decision"), PERMISSION_BEHAVIOR, &["deny"]),
            (event.has_output("action"), &["hookSpecificOutput", "action"], &["decline", "cancel"]),
        ];
        let mut applicable = forms.into_iter().filter(|form| form.0);
        applicable.find_map(|(_, path, words)| {
            self.find(path).into_iter().find(|it| it.as_str().is_some_and(|it| words.contains(&it)))
        })
    }

    /// Whether what is not known about this output might be a refusal.
    fn may_hide_refusal(&self) -> bool {
        let paths: [&[&str]; 3] = [&["decision"], PERMISSION_DECISION, PERMISSION_BEHAVIOR];
        !self.is_closed_object()
            || self.find(&["hookSpecificOutput"]).iter().any(|specific| !specific.is_closed_object())
            || paths.iter().flat_map(|path| self.find(path)).any(|it| it.as_str().is_none() && !it.is_closed_object())
            || self.member("continue").is_some_and(|member| member.values.iter().any(|it| !it.is_true()))
    }
}

impl Write {
    /// Its JSON, if Claude Code reads that.
    pub fn output(&self) -> Option<&Json> {
        self.json().filter(|_| self.stream == Stream::Stdout)
    }

    pub fn json(&self) -> Option<&Json> {
        if let Content::Json(json) = &self.content { Some(json) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// Whether it may be JSON that could not be read.
    pub fn may_be_output(&self) -> bool {
        let is_unread = matches!(self.content, Content::JsonPiece)
            || matches!(self.content, Content::Unknown) && self.taint.has(Taint::OPAQUE);
        is_unread && self.stream == Stream::Stdout
    }

    /// Whether it is, or for all that is known may be, a refusal.
    pub fn may_refuse(&self, event: &Event) -> bool {
        self.may_be_output()
            || self.output().is_some_and(|json| json.refusal(event).is_some() || json.may_hide_refusal())
    }
}

impl Facts {
    /// The words that lead up to an exit, those in JSON included.
    pub fn wording_of(&self, exit: &Exit) -> Wording {
        let mut texts = Vec::new();
        for write in self.message_of(exit) {
            let members = write.json().map_or(&[][..], Json::members);
            texts.extend(
                write.text().into_iter().chain(members.iter().flat_map(|it| &it.values).filter_map(Json::as_str)),
            );
        }
        Wording::of(texts)
    }

    /// The exits that give the whole hook its status, each with that ending.
    pub fn final_exits(&self) -> impl Iterator<Item = (&Ending, &Exit)> {
        self.endings.iter().filter_map(|ending| Some((ending, self.exit_of(ending)?)))
    }

    /// The places where the hook means to stop the action, by exit 2 or by JSON, and not for trouble of its own.
    pub fn refusals<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = (super::Place, super::Cause)> + 'a {
        let exits = self.final_exits().filter(|(_, exit)| exit.code == 2).map(|(_, exit)| (exit.place, exit.cause));
        let outputs =
            self.writes.iter().filter_map(|write| write.output()?.refusal(event)).map(|it| (it.place, it.cause));
        exits.chain(outputs).filter(|(_, cause)| cause.reason != Reason::Failure)
    }

    pub fn refuses(&self, event: &Event) -> bool {
        self.refusals(event).next().is_some()
    }

    /// False only if the hook certainly lets the action go ahead when it ends in this way.
    pub fn may_block(&self, ending: &Ending, event: &Event) -> bool {
        matches!(ending.status, Status::Code(2) | Status::Unknown)
            || self.writes_before(ending).any(|it| it.may_refuse(event))
    }
}
