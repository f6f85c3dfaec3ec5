//! What the facts come to on an event: which output decides something, and whether the hook blocks.

use super::Facts;
use super::cause::{Cause, Reason};
use super::output::{Content, Json};
use super::slip::Slip;
use super::taint::Taint;
use super::trace::{Ending, Exit, Status, Stream, Write};
use super::wording::Wording;
use crate::claude::Event;
use crate::script::source::Place;

pub const PERMISSION_DECISION: &[&str] = &["hookSpecificOutput", "permissionDecision"];
pub const PERMISSION_BEHAVIOR: &[&str] = &["hookSpecificOutput", "decision", "behavior"];

impl Json {
    /// The value that stops the action or holds it up, if this output can have one.
    pub fn refusal(&self, event: &Event) -> Option<&Self> {
        let find = |is_read: bool, path: &[&str], words: &[&str]| {
            let mut values = self.find(path).into_iter();
            values.find(|value| is_read && value.as_str().is_some_and(|word| words.contains(&word)))
        };
        find(event.reads_decision, &["decision"], &["block"])
            .or_else(|| find(event.has_output("permissionDecision"), PERMISSION_DECISION, &["deny", "ask", "defer"]))
            .or_else(|| find(event.has_output("decision"), PERMISSION_BEHAVIOR, &["deny"]))
            .or_else(|| find(event.has_output("action"), &["hookSpecificOutput", "action"], &["decline", "cancel"]))
    }

    /// The values that skip the permission prompt.
    pub fn approvals(&self, event: &Event) -> Vec<&Self> {
        let find = |is_read: bool, path: &[&str], word: &'static str| {
            self.find(path).into_iter().filter(move |value| is_read && value.as_str() == Some(word))
        };
        find(event.has_output("permissionDecision"), PERMISSION_DECISION, "allow")
            .chain(find(event.has_output("decision"), PERMISSION_BEHAVIOR, "allow"))
            .chain(find(event.reads_approve, &["decision"], "approve"))
            .collect()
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
    pub fn refusals<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = (Place, Cause)> + 'a {
        let exits = self.final_exits().filter(|(_, exit)| exit.code == 2).map(|(_, exit)| (exit.place, exit.cause));
        let outputs =
            self.writes.iter().filter_map(|write| write.output()?.refusal(event)).map(|it| (it.place, it.cause));
        exits.chain(outputs).filter(|(_, cause)| cause.reason != Reason::Failure)
    }

    /// The values in its output that skip the permission prompt.
    pub fn approvals<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = &'a Json> {
        self.writes.iter().filter_map(Write::output).flat_map(|output| output.approvals(event))
    }

    pub fn refuses(&self, event: &Event) -> bool {
        self.refusals(event).next().is_some()
    }

    /// Whether the hook has an exit 2 or a JSON decision still before it at the slip.
    pub fn may_refuse_after(&self, slip: &Slip, event: &Event) -> bool {
        let refuses = |write: &Write| write.output().is_some_and(|json| json.refusal(event).is_some());
        self.final_exits().any(|(_, exit)| exit.code == 2 && exit.passed.contains(slip.point))
            || self.writes.iter().any(|write| refuses(write) && write.passed.contains(slip.point))
    }

    /// False only if the hook certainly lets the action go ahead when it ends in this way.
    pub fn may_block(&self, ending: &Ending, event: &Event) -> bool {
        matches!(ending.status, Status::Code(2) | Status::Unknown)
            || self.writes_before(ending).any(|it| it.may_refuse(event))
    }
}
