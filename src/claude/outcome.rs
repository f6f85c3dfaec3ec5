//! What Claude Code makes of how a hook ended and what it printed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::{COMMON_OUTPUT, Exit2};
use super::output::Output;
use super::{Event, Handler};
use crate::json::Node;

/// From the weakest to the one that beats all others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    #[default]
    None,
    Allow,
    Ask,
    Defer,
    #[serde(alias = "deny")]
    Block,
}

impl Decision {
    /// The order of the variants is that of precedence, in which an approval beats silence although it is laxer.
    pub fn is_stricter_than(self, other: Self) -> bool {
        self != other && self != Self::Allow && (other == Self::Allow || self > other)
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["none", "allow", "ask", "defer", "block"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exit(i32),
    Http(u16),
    Killed,
    TimedOut,
    /// It could not be started or reached, for this reason.
    Failed(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(formatter, "exit {status}"),
            Self::Http(status) => write!(formatter, "HTTP {status}"),
            Self::Killed => write!(formatter, "killed by a signal"),
            Self::TimedOut => write!(formatter, "timed out"),
            Self::Failed(reason) => write!(formatter, "failed ({reason})"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub ending: Ending,
    /// For an http hook, the body of the response.
    pub stdout: String,
    pub stderr: String,
}

impl From<Ending> for Reply {
    fn from(ending: Ending) -> Self {
        Self { ending, stdout: String::new(), stderr: String::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub decision: Decision,
    pub reason: Option<String>,
    /// Text that reaches the model besides the reason.
    pub context: Vec<String>,
    /// Text that only the user sees.
    pub messages: Vec<String>,
    pub updated_input: Option<serde_json::Value>,
    /// `"continue": false`
    pub ends_turn: bool,
    /// It blocks or tries to. From a managed hook, that keeps all other hooks from starting.
    pub objects: bool,
    /// It would have blocked, but the tool has already run.
    pub gives_feedback: bool,
    /// Each thing that Claude Code made of the reply, in words.
    pub notes: Vec<String>,
}

pub fn judge(event: &'static Event, handler: &Handler, is_from_plugin: bool, reply: &Reply) -> Outcome {
    let mut judge = Judge { event, handler, reply, outcome: Outcome::default() };
    let succeeded = matches!(reply.ending, Ending::Exit(0) | Ending::Http(200..300));
    let is_read = succeeded || matches!(reply.ending, Ending::Exit(_) | Ending::Killed);
    // Whatever such a command prints is taken for the path.
    let is_path = event.needs_path && !matches!(reply.ending, Ending::Http(_));
    let output = if is_read && !is_path { Output::read(&reply.stdout) } else { Output::Text };
    if handler.is_async() || matches!(output, Output::Async) && !handler.blocks_on_failure() {
        judge.note("async: decides nothing");
        return judge.outcome;
    }
    let is_usable = match output {
        Output::Json(json) => judge.json(&json),
        Output::Text => !succeeded || judge.text(),
        Output::Async => true,
        Output::Invalid(reason) => judge.ignore_json(&reason),
    };
    if reply.ending == Ending::Exit(2) && event.exit_2 == Exit2::Ignored {
        judge.outcome.objects = true;
    }
    if reply.ending == Ending::Exit(2) && event.exit_2 != Exit2::Ignored {
        judge.exit_2(is_from_plugin);
    } else if !succeeded || !is_usable {
        judge.failure(succeeded);
    } else if event.needs_path && reply.stdout.trim().is_empty() {
        judge.block("it printed no path".into(), "no path on stdout");
    }
    judge.outcome
}

struct Judge<'a> {
    event: &'static Event,
    handler: &'a Handler,
    reply: &'a Reply,
    outcome: Outcome,
}

impl Judge<'_> {
    fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }

    fn stderr(&self) -> String {
        Some(self.reply.stderr.trim()).filter(|text| !text.is_empty()).unwrap_or("No stderr output").to_owned()
    }

    /// Blocks where the event can be blocked; after a tool has run, the reason is only feedback.
    fn block(&mut self, reason: String, cause: &str) {
        self.outcome.objects = true;
        if self.outcome.decision == Decision::Block {
            return;
        }
        if self.event.can_be_refused() {
            (self.outcome.decision, self.outcome.reason) = (Decision::Block, Some(reason));
            let effect = if self.event.can_block() { self.event.exit_2_effect() } else { "denies the request" };
            self.note(format!("{cause}: {effect}"));
        } else if self.event.exit_2 == Exit2::TellsModel {
            self.outcome.gives_feedback = true;
            self.outcome.context.push(reason);
            self.note(format!("{cause}: tells Claude, but the tool has already run"));
        } else {
            self.outcome.messages.push(reason);
            self.note(format!("{cause}: {} cannot be blocked", self.event.name));
        }
    }

    fn ignore_json(&mut self, reason: &str) -> bool {
        self.note(format!("JSON ignored: {reason}"));
        false
    }

    /// Plain stdout after a success. Returns whether that is a valid reply.
    fn text(&mut self) -> bool {
        let text = self.reply.stdout.trim();
        if text.is_empty() || self.event.needs_path {
            return true;
        }
        if matches!(self.reply.ending, Ending::Http(_)) {
            return self.ignore_json("the response is not a JSON object");
        }
        if self.event.stdout_reaches_model {
            self.outcome.context.push(text.to_owned());
            self.note("stdout is added to Claude's context");
        } else if text.contains("{\"") {
            self.ignore_json("stdout has text beside it");
        } else {
            self.note("stdout reaches nobody");
        }
        true
    }

    fn exit_2(&mut self, is_from_plugin: bool) {
        let stderr = self.reply.stderr.to_lowercase();
        let lacks_script =
            self.reply.stdout.is_empty() && (stderr.contains("no such file") || stderr.contains("can't open"));
        if lacks_script && (self.event.is_stop() || is_from_plugin && self.event.forgives_missing_plugin_script) {
            self.note("exit 2 from a missing script: does not block on this event");
        } else {
            self.block(self.stderr(), "exit 2");
        }
    }

    fn failure(&mut self, ended_well: bool) {
        let ending = self.reply.ending.to_string();
        if self.event.needs_path {
            self.block(self.stderr(), &ending);
        } else if self.handler.blocks_on_failure() && !self.event.is_stop() {
            let reason = format!("failed; blocking because onFailure is \"block\"\n{}", self.reply.stderr);
            let cause = if ended_well { "unusable output" } else { &ending };
            self.block(reason.trim_end().to_owned(), &format!("{cause} with onFailure \"block\""));
        } else if !ended_well && self.outcome.decision == Decision::None {
            self.note(format!("{ending}: does not block"));
            let first_line = self.reply.stderr.trim().lines().next();
            self.outcome.messages.extend(first_line.map(|line| format!("hook error: {line}")));
        }
    }

    /// Returns whether the object is a valid reply to this event.
    fn json(&mut self, root: &Node) -> bool {
        let specific = root.get("hookSpecificOutput");
        let named = specific.and_then(|specific| specific.get_str("hookEventName")).unwrap_or(self.event.name);
        let reason = root.get_str("reason");
        match specific {
            Some(specific) if named == self.event.name => self.specific(specific, reason),
            Some(_) => drop(self.ignore_json(&format!("hookEventName is {named}, not {}", self.event.name))),
            None => {}
        }
        match root.get_str("decision") {
            Some("block") if self.event.reads_decision => {
                self.block(reason.unwrap_or("Blocked by hook").to_owned(), "decision \"block\"");
            }
            Some("approve") if self.event.reads_approve => self.permit(Decision::Allow, reason),
            Some(decision) => {
                self.outcome.objects |= decision == "block";
                self.note(format!("`decision` has no effect on {}", self.event.name));
            }
            None => {}
        }
        self.outcome.messages.extend(root.get_str("systemMessage").map(str::to_owned));
        if root.get_bool("continue") == Some(false) {
            self.stop(root.get_str("stopReason"));
        }
        for member in root.members().filter(|member| COMMON_OUTPUT.iter().all(|field| field.0 != member.key)) {
            self.note(format!("top-level `{}` is ignored", member.key));
        }
        named == self.event.name
    }

    /// `"continue": false`
    fn stop(&mut self, reason: Option<&str>) {
        self.outcome.objects |= self.event.continue_stops_other_hooks;
        if self.event.reads_continue {
            self.outcome.ends_turn = true;
            self.outcome.messages.extend(reason.map(str::to_owned));
            self.note("\"continue\": false ends the turn");
        } else {
            self.note(format!("`continue` has no effect on {}", self.event.name));
        }
    }

    fn permit(&mut self, decision: Decision, reason: Option<&str>) {
        if decision > self.outcome.decision {
            (self.outcome.decision, self.outcome.reason) = (decision, reason.map(str::to_owned));
            self.note(format!("JSON decision: {decision}"));
        }
    }

    fn specific(&mut self, specific: &Node, outer_reason: Option<&str>) {
        let declared = |name| specific.get(name).filter(|_| self.event.has_output(name));
        let answer = declared("decision");
        let in_answer = |name| answer.and_then(|answer| answer.get(name));
        let verb = declared("permissionDecision").or(in_answer("behavior")).or(declared("action"));
        let reason =
            declared("permissionDecisionReason").or(in_answer("message")).and_then(Node::as_str).or(outer_reason);
        let context = declared("additionalContext").and_then(Node::as_str).filter(|text| !text.is_empty());
        self.outcome.updated_input = declared("updatedInput").or(in_answer("updatedInput")).map(Node::to_value);
        match verb.and_then(Node::as_str) {
            Some("allow" | "accept") => self.permit(Decision::Allow, reason),
            Some("ask") => self.permit(Decision::Ask, reason),
            Some("defer") => self.permit(Decision::Defer, reason),
            Some(verb) => self.block(reason.unwrap_or("Blocked by hook").to_owned(), &format!("JSON {verb}")),
            None => {}
        }
        if self.outcome.decision == Decision::Block
            && answer.and_then(|answer| answer.get_bool("interrupt")) == Some(true)
        {
            self.outcome.ends_turn = true;
            self.note("`interrupt` ends the turn");
        }
        if self.outcome.updated_input.is_some() {
            self.note("it rewrites the tool's input");
        }
        match context {
            Some(context) if self.event.is_stop() => {
                self.block(context.to_owned(), "additionalContext");
                self.outcome.objects = false;
            }
            Some(context) => {
                self.outcome.context.push(context.to_owned());
                self.note("additionalContext is added to Claude's context");
            }
            None => {}
        }
    }
}
