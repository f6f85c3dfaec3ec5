//! Whether a guard blocks less than it did, judged by the facts of its two versions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ScriptChange;
use super::changes::Detail;
use super::lines::is_comment;
use super::patterns::{self, Patterns};
use super::side::Version;
use crate::audit::{self, Effect};
use crate::claude::Event;
use crate::script::{Blocking, Exit, Facts, Gap, GapReason, Json, Reason, Status, Taint, Write};
use crate::text::{count, join_words, shorten};

/// Whether the hook could stop the action, and seems meant to.
pub fn is_guard(version: Version) -> bool {
    version.hook.state.is_live() && blocking(version) != Blocking::Never
}

fn blocking(version: Version) -> Blocking {
    let blocking = Blocking::of(version.hook, version.facts());
    let (Some(facts), Some(event)) = (version.facts(), version.hook.event) else { return blocking };
    // On other events, an unknown program is most likely a formatter or a notification.
    let is_meant_to = event.is_guard
        || facts.endings.iter().any(|ending| ending.status == Status::Code(2))
        || event.can_block() && facts.gaps.iter().any(is_whole_script)
        || event.can_block() && facts.endings.iter().any(|ending| matches!(ending.status, Status::OfCheck(_)));
    if blocking == Blocking::Unknown && !is_meant_to { Blocking::Never } else { blocking }
}

fn is_whole_script(gap: &Gap) -> bool {
    matches!(gap.reason, GapReason::Binary | GapReason::Minified | GapReason::TooLarge | GapReason::UnknownLanguage)
}

pub fn differences(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Vec<Detail> {
    let detail = match (blocking(old), blocking(new)) {
        (Blocking::Refuses, Blocking::Refuses) => return losses(old, new, scripts).unwrap_or_default(),
        (Blocking::Refuses, _) if starts_missing_script(new) => {
            Detail::loss("it no longer blocks: its script is missing")
        }
        (Blocking::Refuses, Blocking::Never) => Detail::loss("it no longer blocks"),
        (Blocking::Refuses, Blocking::Unknown) if may_have_handed_over(old, new) => {
            Detail::changed("hookctl can no longer tell whether it blocks")
        }
        (Blocking::Refuses, Blocking::Unknown) => Detail::loss("it no longer blocks by any check of its own"),
        (Blocking::Unknown, Blocking::Never) if !starts_missing_script(old) => Detail::loss("it can no longer block"),
        (Blocking::Unknown, Blocking::Unknown) if may_fail(old) && !may_fail(new) => {
            Detail::loss("it now always exits with 0, so it no longer blocks by its status")
        }
        (Blocking::Never, Blocking::Refuses) => Detail::changed("it can now block"),
        _ => return Vec::new(),
    };
    vec![detail]
}

fn may_fail(version: Version) -> bool {
    version.facts().is_none_or(|facts| facts.endings.iter().any(|ending| ending.status != Status::Code(0)))
}

fn starts_missing_script(version: Version) -> bool {
    let mut launches = version.facts().into_iter().flat_map(|facts| &facts.launches);
    launches.any(|launch| launch.is_missing_for_command())
}

/// Whether the decision may now lie with a server, a program, or code or output that could not be read.
fn may_have_handed_over(old: Version, new: Version) -> bool {
    let (Some(before), Some(after), Some(event)) = (old.facts(), new.facts(), new.hook.event) else { return true };
    let is_opaque =
        |effect: &&Effect| matches!(effect.kind, audit::Category::NotFollowed | audit::Category::RunsProgram);
    let is_new = |effect: &Effect| !old.item.effects.iter().any(|earlier| earlier.includes(effect));
    let is_unread =
        |write: &&Write| write.may_refuse(event) && write.output().and_then(|it| it.refusal(event)).is_none();
    let unread_outputs = |facts: &Facts| facts.writes.iter().filter(is_unread).count();
    new.item.effects.iter().filter(is_opaque).any(is_new)
        || unread_outputs(after) > unread_outputs(before)
        || new.hook.handler.blocks_on_failure() && may_fail(new)
}

/// For a guard that blocked and still does.
fn losses(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Option<Vec<Detail>> {
    let event = new.hook.event.filter(|event| old.hook.event == Some(event))?;
    let (before, after) = (old.facts()?, new.facts()?);
    let (was, is) = (Refusals::of(before, event), Refusals::of(after, event));
    let patterns = patterns::compare(old, new, scripts);
    let quoted = |texts: &[String]| join_words(texts.iter().map(|text| format!("`{}`", shorten(text, 60))), "and");
    let has_fewer = is.all < was.all && can_drop_a_refusal(old, new, scripts) && !is_rearranged(&was, &is, &patterns);

    let mut losses = Vec::new();
    if !patterns.no_longer_refused.is_empty() {
        losses.push(format!("it no longer looks for {}", quoted(&patterns.no_longer_refused)));
    } else if has_fewer && !may_have_handed_over(old, new) {
        losses.push(format!("it blocks in {}, where it did in {}", count(is.all, "case"), was.all));
    }
    if let Some(subject) = lost_subject(before, after, event).filter(|_| !may_have_handed_over(old, new)) {
        losses.push(format!("it no longer reads {subject}"));
    }
    // The exceptions to a new check take nothing away.
    if is.all <= was.all {
        if !patterns.newly_allowed.is_empty() {
            losses.push(format!("it now lets {} through", quoted(&patterns.newly_allowed)));
        } else if ways_out(after, event) > ways_out(before, event) && can_drop_a_refusal(old, new, scripts) {
            losses.push("it has a new way out before it blocks".into());
        }
        if is.behind_variable > was.behind_variable {
            losses.push("it now blocks only if a variable is set".into());
        }
    }
    if is.asking > was.asking && is.all - is.asking < was.all - was.asking {
        losses.push("it asks where it used to deny".into());
    }
    Some(losses.into_iter().map(|loss| Detail::loss(format!("blocks less: {loss}"))).collect())
}

/// The part of the event that a refusal depended on, if no field of that kind is read any more.
fn lost_subject(before: &Facts, after: &Facts, event: &Event) -> Option<&'static str> {
    if after.reads_whole_event || after.is_partial() {
        return None;
    }
    let subjects = [(Taint::COMMAND, "the command"), (Taint::PATH, "the file's path"), (Taint::PROMPT, "the prompt")];
    let was_judged = |origin| before.refusals(event).any(|(_, cause)| cause.taint.has(origin));
    let is_read = |origin| after.fields.iter().any(|field| field.taint().has(origin));
    subjects.into_iter().find(|&(origin, _)| was_judged(origin) && !is_read(origin)).map(|(_, name)| name)
}

/// New lines that end nothing can still change how the analysis forks, and so its counts of refusals and exits.
fn can_drop_a_refusal(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> bool {
    let mut lines = scripts.iter().flat_map(|script| &script.lines).filter(|line| !is_comment(&line.text));
    old.hook.handler.action() != new.hook.handler.action()
        || lines.any(|line| !line.is_added || line.text.contains("exit") || line.text.contains("return"))
}

/// Two checks that are joined into one, or that come to share a function, are fewer refusals and no loss.
fn is_rearranged(was: &Refusals, is: &Refusals, patterns: &Patterns) -> bool {
    patterns.are_all_kept || !was.messages.is_empty() && was.messages.iter().all(|it| is.messages.contains(it))
}

struct Refusals {
    all: usize,
    /// Those that only ask the user.
    asking: usize,
    behind_variable: usize,
    /// What is printed on the way to an exit 2, if each has words of its own.
    messages: Vec<String>,
}

impl Refusals {
    fn of(facts: &Facts, event: &Event) -> Self {
        let outputs = facts.writes.iter().filter_map(|write| write.output()?.refusal(event));
        let exits = facts.final_exits().map(|(_, exit)| exit).filter(|exit| exit.code == 2);
        let message = |exit| facts.message_of(exit).filter_map(|write| write.text()).collect::<String>();
        let mut messages: Vec<String> = exits.map(message).filter(|message| !message.is_empty()).collect();
        messages.sort();
        messages.dedup();
        let all = facts.refusals(event).count();
        Self {
            all,
            asking: outputs.filter_map(Json::as_str).filter(|decision| *decision == "ask").count().min(all),
            behind_variable: facts.refusals(event).filter(|(_, cause)| cause.needs_variable).count(),
            messages: if messages.len() == all { messages } else { Vec::new() },
        }
    }
}

/// How many exits let the action go ahead because the event matched something, or because a variable is set.
fn ways_out(facts: &Facts, event: &Event) -> usize {
    let is_chosen = |exit: &Exit| {
        exit.cause.is_enclosing
            && (exit.cause.reason == Reason::Matched && exit.cause.is_selected || exit.cause.needs_variable)
    };
    let exits = facts.final_exits().filter(|(ending, exit)| is_chosen(exit) && !facts.may_block(ending, event));
    exits.map(|(_, exit)| exit.place).collect::<FxHashSet<_>>().len()
}
