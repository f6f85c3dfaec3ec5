//! Whether a guard blocks less than it did, judged by the facts of its two versions.

use std::sync::Arc;

use super::ScriptChange;
use super::changes::Detail;
use super::patterns::{self, Patterns};
use super::side::Version;
use crate::claude::Event;
use crate::script::{Exit, Facts, Json, Reason, Status};
use crate::text::{count, join_words, shorten};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocks {
    No,
    /// A model, a server, or code that was not followed decides.
    Perhaps,
    Yes,
}

/// Whether the hook could stop the action.
pub fn is_guard(version: Version) -> bool {
    version.hook.state.is_live() && !version.hook.handler.is_async() && blocks(version) != Blocks::No
}

fn blocks(version: Version) -> Blocks {
    let can_refuse = |event: &&Event| event.can_block() || event.is_guard || event.reads_decision;
    let Some(event) = version.hook.event.filter(can_refuse) else { return Blocks::No };
    let Some(facts) = version.facts() else { return Blocks::Perhaps };
    if facts.refuses(event) {
        return Blocks::Yes;
    }
    let is_gate = |ending: &crate::script::Ending| matches!(ending.status, Status::OfCheck(_));
    let may_block = version.hook.handler.blocks_on_failure()
        || facts.endings.iter().any(|ending| facts.may_block(ending, event))
        || facts.checks.iter().any(|check| check.fails_with_2) && facts.endings.iter().any(is_gate);
    // On other events, an unknown program is most likely a formatter or a notification.
    let is_meant_to = event.is_guard || event.can_block() && !(facts.gaps.is_empty() && facts.checks.is_empty());
    if may_block && is_meant_to { Blocks::Perhaps } else { Blocks::No }
}

pub fn differences(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Vec<Detail> {
    match (blocks(old), blocks(new)) {
        (Blocks::Yes, Blocks::No) => vec![Detail::loss("it no longer blocks")],
        (Blocks::Perhaps, Blocks::No) => vec![Detail::loss("it can no longer block")],
        (Blocks::Yes, Blocks::Perhaps) if starts_missing_script(new) => {
            vec![Detail::loss("it no longer blocks as it did: its script is missing")]
        }
        (Blocks::Yes, Blocks::Perhaps) => vec![Detail::changed("hookctl can no longer tell whether it blocks")],
        (Blocks::No, Blocks::Yes) => vec![Detail::changed("it can now block")],
        (Blocks::Yes, Blocks::Yes) => losses(old, new, scripts).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn starts_missing_script(version: Version) -> bool {
    let mut launches = version.facts().into_iter().flat_map(|facts| &facts.launches);
    launches.any(|launch| launch.file.as_ref().is_some_and(|file| !file.is_file()))
}

/// For a guard that blocked and still does.
fn losses(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Option<Vec<Detail>> {
    let event = new.hook.event.filter(|event| old.hook.event == Some(event))?;
    let (before, after) = (old.facts()?, new.facts()?);
    let (was, is) = (Refusals::of(before, event), Refusals::of(after, event));
    let patterns = patterns::compare(old, new, scripts);
    let quoted = |texts: &[String]| join_words(texts.iter().map(|text| format!("`{}`", shorten(text, 60))), "and");

    let mut losses = Vec::new();
    if !patterns.no_longer_refused.is_empty() {
        losses.push(format!("it no longer looks for {}", quoted(&patterns.no_longer_refused)));
    } else if is.all < was.all && !is_rearranged(&was, &is, &patterns) {
        losses.push(format!("it blocks in {}, where it did in {}", count(is.all, "case"), was.all));
    }
    if !patterns.newly_allowed.is_empty() {
        losses.push(format!("it now lets {} through", quoted(&patterns.newly_allowed)));
    } else if ways_out(after, event) > ways_out(before, event) && is.all <= was.all {
        losses.push("it has a new way out before it blocks".into());
    }
    if is.asking > was.asking && is.all - is.asking < was.all - was.asking {
        losses.push("it asks where it used to deny".into());
    }
    if is.behind_variable > was.behind_variable && is.all <= was.all {
        losses.push("it now blocks only if a variable is set".into());
    }
    Some(losses.into_iter().map(|loss| Detail::loss(format!("blocks less: {loss}"))).collect())
}

/// Two checks that are joined into one, or that come to share a function, are fewer refusals and no loss.
fn is_rearranged(was: &Refusals, is: &Refusals, patterns: &Patterns) -> bool {
    patterns.are_all_kept
        || !was.messages.is_empty() && was.messages.iter().all(|message| is.messages.contains(message))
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
    facts.final_exits().filter(|(ending, exit)| is_chosen(exit) && !facts.may_block(ending, event)).count()
}
