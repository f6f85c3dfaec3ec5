//! A replay for people and as JSON.

use serde_json::{Value, json};

use super::collection::{ByOtherHook, Past};
use super::player::{HookResult, Replayed};
use super::{Choice, Collection, Distinct, Results};
use crate::claude::outcome::Decision;
use crate::records::report::{TIME_HEADINGS, local_time, skipped, time_columns};
use crate::run::{Page, Tone};
use crate::text::{count, join_words};

const INDENT: &str = "          ";
/// As much of an event's ID as is shown.
const ID_LENGTH: usize = 8;
const MAX_LISTED: usize = 25;
const MAX_FAILURES_LISTED: usize = 3;

/// Changed verdicts first, then failures, then each hook's time.
pub fn results(replay: &Results, choice: &Choice, collection: &Collection, page: &mut Page) {
    page.paragraph(Tone::Plain, "", &headline(replay, choice, collection));
    let changed = pasts(replay).filter(|(played, past)| played.differs_from(past));
    let (stricter, laxer): (Vec<_>, Vec<_>) =
        changed.partition(|(played, past)| played.now.is_stricter_than(past.decision.unwrap_or_default()));
    let unknown = pasts(replay).filter(|(played, past)| past.decision.is_none() && played.now == Decision::Block);
    let doubtful = pasts(replay)
        .filter(|(played, past)| past.by_other_hook == ByOtherHook::Perhaps && Some(played.now) < past.decision);
    verdicts("Stricter now than then", &stricter, page);
    verdicts("Less strict now than then", &laxer, page);
    verdicts("Decided then, perhaps by a hook that was not replayed", &doubtful.collect::<Vec<_>>(), page);
    verdicts("Blocked now; what happened then is not recorded", &unknown.collect::<Vec<_>>(), page);
    for result in replay.hooks.iter().filter(|result| !result.failures.is_empty()) {
        failures(result, page);
    }
    page.blank();
    page.row(Tone::Faint, &format!("ID        RUNS  BLOCKS  FAILURES{TIME_HEADINGS}"));
    for HookResult { hook, timings, blocks, failures, .. } in &replay.hooks {
        let (runs, failures, times) = (timings.runs(), failures.len(), time_columns(timings));
        page.row(Tone::Strong, &format!("{}  {runs:6}  {blocks:6}  {failures:8}{times}", hook.id));
        page.cut(Tone::Plain, &format!("        {}  {}", hook.event_name, hook.handler.summary()));
    }
}

/// What would be run.
pub fn plan(choice: &Choice, collection: &Collection, page: &mut Page) {
    let (hooks, events) = (count(choice.chosen.len(), "hook"), count(collection.events.len(), "distinct event"));
    page.paragraph(Tone::Plain, "", &format!("Dry run: {hooks} would be run on {events}. Nothing was run."));
    for hook in choice.chosen.iter().map(|chosen| &chosen.hook) {
        page.cut(Tone::Plain, &format!("{}  {}  {}", hook.id, hook.event_name, hook.handler.summary()));
    }
}

pub fn left_out(choice: &Choice, page: &mut Page) {
    if !choice.left_out.is_empty() {
        page.blank();
        page.paragraph(Tone::Strong, "", "Not run. `hookctl replay ID` runs a command or http hook all the same.");
    }
    for left_out in &choice.left_out {
        let hook = &left_out.hook;
        page.cut(Tone::Plain, &format!("{}  {}  {}", hook.id, hook.event_name, hook.handler.summary()));
        page.paragraph(Tone::Faint, "        ", &left_out.why);
    }
}

/// Whatever makes the replay less than whole.
pub fn notices(replay: &Results, collection: &Collection) -> Vec<String> {
    let mut notices = Vec::from_iter(skipped(&collection.coverage));
    if replay.is_interrupted {
        notices.push(format!(
            "interrupted after {} of {}",
            replay.events.len(),
            count(collection.events.len(), "event")
        ));
    }
    if collection.beyond_limit > 0 {
        notices.push(format!(
            "left out {} beyond the limit; see --limit and --until",
            count(collection.beyond_limit, "older event")
        ));
    }
    if collection.not_rebuilt > 0 {
        notices.push(format!("left out {} too large or not fully recorded", count(collection.not_rebuilt, "event")));
    }
    for HookResult { hook, in_other_folders, .. } in replay.hooks.iter().filter(|result| result.in_other_folders > 0) {
        notices.push(format!(
            "{} finds its script from the working folder, so it was not run on {} in other folders; name it to run those too",
            hook.id,
            count(*in_other_folders, "event")
        ));
    }
    notices
}

fn pasts<'r>(replay: &'r Results) -> impl Iterator<Item = (&'r Replayed<'r>, &'r Past)> {
    replay.events.iter().flat_map(|played| played.event.pasts.iter().map(move |past| (played, past)))
}

fn headline(replay: &Results, choice: &Choice, collection: &Collection) -> String {
    let kinds = join_words(choice.events.iter().map(|kind| kind.name()), "or");
    if replay.events.is_empty() {
        return format!("No hook was run on any of {}.", count(collection.recorded, &format!("{kinds} event")));
    }
    let (mut all, mut blocked, mut newly_blocked, mut changed) = (0, 0, 0, 0);
    for (played, past) in pasts(replay) {
        let (is_blocked, differs) = (played.now == Decision::Block, played.differs_from(past));
        all += past.count;
        blocked += if is_blocked { past.count } else { 0 };
        newly_blocked += if is_blocked && differs { past.count } else { 0 };
        changed += if differs { past.count } else { 0 };
    }
    let hooks = if choice.chosen.len() == 1 { "This hook" } else { "These hooks" };
    let comparison = match (newly_blocked, changed) {
        (0, 0) => "No verdict is known to have changed.".into(),
        (0, _) => format!("The verdict has changed on {changed}."),
        _ => format!("No hook blocked {newly_blocked} of those then."),
    };
    let (all, distinct) = (count(all, "matching event"), replay.events.len());
    format!("{hooks} would have blocked {blocked} of {all} ({distinct} distinct). {comparison}")
}

fn verdicts(heading: &str, listed: &[(&Replayed, &Past)], page: &mut Page) {
    if listed.is_empty() {
        return;
    }
    page.blank();
    page.paragraph(Tone::Strong, "", heading);
    for (played, past) in listed.iter().take(MAX_LISTED) {
        title(played.event, if played.now == Decision::Block { Tone::Blocking } else { Tone::Strong }, page);
        let then = past.decision.map_or("?".into(), |then| then.to_string());
        let by = played.decided_by.as_ref().map(|id| format!(" by {id}")).unwrap_or_default();
        let times = if past.count > 1 { format!("{} times, last ", past.count) } else { String::new() };
        page.paragraph(
            Tone::Faint,
            INDENT,
            &format!("then {then}, now {}{by}; {times}{}", played.now, local_time(past.time)),
        );
        played.reason.iter().for_each(|reason| page.quote(INDENT, reason, 2));
    }
    if let Some(more @ 1..) = listed.len().checked_sub(MAX_LISTED) {
        page.paragraph(Tone::Faint, "", &format!("({more} more; --format json has all)"));
    }
}

fn failures(result: &HookResult, page: &mut Page) {
    page.blank();
    let (failures, runs) = (result.failures.len(), count(result.timings.runs(), "run"));
    page.paragraph(Tone::Strong, "", &format!("{} failed in {failures} of {runs}", result.hook.id));
    for (event, breakdown) in result.failures.iter().take(MAX_FAILURES_LISTED) {
        title(event, Tone::Blocking, page);
        page.quote(INDENT, &format!("it {breakdown}"), 2);
    }
}

fn title(event: &Distinct, tone: Tone, page: &mut Page) {
    let name = event.tool.as_deref().unwrap_or(event.kind.name());
    let subject = event.subject.as_deref().unwrap_or_default();
    page.brief(tone, &format!("{}  ", &event.id[..ID_LENGTH]), &format!("{name}  {subject}"));
}

pub fn json(replay: &Results, choice: &Choice, collection: &Collection) -> Value {
    let hook = |result: &HookResult| {
        json!({
            "id": result.hook.id, "event": result.hook.event_name.as_str(), "command": result.hook.handler.summary(),
            "runs": result.timings.runs(), "blocks": result.blocks, "failures": result.failures.len(),
            "median_ms": result.timings.median(), "max_ms": result.timings.worst(), "total_ms": result.timings.total(),
        })
    };
    let event = |(played, past): (&Replayed, &Past)| {
        let event = played.event;
        json!({
            "event_id": &event.id[..ID_LENGTH], "time": format!("{:.3}", past.time), "count": past.count,
            "event": event.kind.name(), "tool": event.tool, "subject": event.subject,
            "then": past.decision, "now": played.now, "changed": played.differs_from(past),
            "hook": played.decided_by, "reason": played.reason,
        })
    };
    let mut events: Vec<_> = pasts(replay).collect();
    events.sort_by_key(|(played, past)| !played.differs_from(past));
    let mut failures = Vec::new();
    for result in &replay.hooks {
        failures.extend(result.failures.iter().map(|(event, breakdown)| {
            json!({"hook": result.hook.id, "event_id": &event.id[..ID_LENGTH], "failure": breakdown.failure, "text": breakdown.evidence})
        }));
    }
    json!({
        "version": 1,
        "hooks": replay.hooks.iter().map(hook).collect::<Value>(),
        "not_run": choice.left_out.iter().map(|it| json!({"id": it.hook.id, "why": it.why})).collect::<Value>(),
        "events": events.into_iter().map(event).collect::<Value>(),
        "failures": failures,
        "interrupted": replay.is_interrupted,
        "read": collection.coverage,
        "notices": notices(replay, collection),
    })
}
