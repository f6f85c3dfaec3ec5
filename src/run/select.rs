//! Which hooks fire on one event.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Fate, Options, Payload, Step};
use crate::claude::condition::{Call, Rule};
use crate::claude::handler::HandlerKind;
use crate::platform::real_path;
use crate::settings::{Config, Hook, State, URL_REFUSED};
use crate::text::join_words;

/// Every hook of the event, with `Fate::WouldRun` for those that fire and can be run here.
pub fn select(config: &Config, payload: &Payload, options: &Options) -> Vec<Step> {
    let environment = &config.environment;
    let real_path = payload.subject().and_then(|subject| resolve_links(Path::new(subject)));
    let call = Call {
        tool: payload.text("tool_name"),
        subject: payload.subject(),
        real_path: real_path.as_deref(),
        cwd: payload.cwd(environment),
        project: &environment.project,
        home: &environment.home,
        command_line: OnceCell::new(),
    };
    let is_asked =
        |hook: &&Hook| hook.event == Some(payload.event) && options.only.as_ref().is_none_or(|id| *id == hook.id);
    let hooks: Vec<&Hook> = config.hooks.iter().filter(is_asked).collect();
    let mut fates: Vec<Fate> =
        hooks.iter().map(|hook| obstacle(hook, payload, &call, options).unwrap_or(Fate::WouldRun)).collect();
    let mut winners = FxHashMap::default();
    let mut firing: Vec<_> = hooks.iter().zip(&mut fates).filter(|(_, fate)| matches!(fate, Fate::WouldRun)).collect();
    firing.sort_by_key(|(hook, _)| !hook.yields_to_copies());
    for (hook, fate) in firing.into_iter().rev() {
        let winner: &Hook = winners.entry((hook.file.pool(), hook.handler.duplicate_key())).or_insert(*hook);
        if winner.id != hook.id {
            *fate = Fate::Skipped(format!(
                "a duplicate: {} in the {} scope runs in its place",
                winner.id, winner.file.source
            ));
        } else if let Some(other) = by_kind(hook, payload) {
            *fate = other;
        }
    }
    hooks.into_iter().zip(fates).map(|(hook, fate)| Step { hook: hook.clone(), fate }).collect()
}

/// Also for a file that does not exist yet.
fn resolve_links(path: &Path) -> Option<std::path::PathBuf> {
    path.ancestors()
        .filter(|_| path.is_absolute())
        .find_map(|folder| Some(real_path(folder).ok()?.iter().chain(path.strip_prefix(folder).ok()?).collect()))
}

fn obstacle(hook: &Hook, payload: &Payload, call: &Call, options: &Options) -> Option<Fate> {
    let event = payload.event;
    match &hook.state {
        State::Disabled(why) if why == URL_REFUSED => {}
        State::Disabled(why) | State::Dropped(why) => return Some(Fate::Skipped(why.clone())),
        State::Conditional(why) => {
            let owner = &hook.file.owner.as_ref()?.name;
            if options.only.is_none() && !options.in_use.contains(owner) {
                return Some(Fate::Skipped(format!("{why}; `--with {owner}` includes it")));
            }
        }
        State::Active | State::Duplicate { .. } => {}
    }
    let (matcher, _) = hook.compile_matcher()?;
    match matcher.matches(event, payload.matched()) {
        Some(true) => {}
        Some(false) => {
            return Some(Fate::Skipped(format!(
                "the matcher `{}` does not match `{}`",
                hook.matcher_text(),
                payload.matched()
            )));
        }
        None => return Some(Fate::NotRun("its matcher is past hookctl's limits on regular expressions".into())),
    }
    let condition = hook.handler.condition()?;
    if !event.has_tool() {
        return Some(Fate::Skipped(format!("it has an `if`, which never holds on {}", event.name)));
    }
    (!Rule::parse(condition).matches(call))
        .then(|| Fate::Skipped(format!("its `if`, `{condition}`, does not match this call")))
}

fn by_kind(hook: &Hook, payload: &Payload) -> Option<Fate> {
    let event = payload.event;
    match hook.handler.kind()? {
        kind if event.handlers_after_startup.contains(&kind) && !event.runs(kind, payload.matched()) => {
            Some(Fate::Skipped(format!(
                "{} handlers are skipped while Claude Code starts, and run after /clear",
                kind.name()
            )))
        }
        kind if !event.runs(kind, payload.matched()) => Some(Fate::Skipped(format!(
            "{} runs only {} handlers",
            event.name,
            join_words(event.handlers.iter().map(|kind| kind.name()), "and")
        ))),
        HandlerKind::Prompt | HandlerKind::Agent => Some(Fate::NotRun("it needs a model".into())),
        HandlerKind::McpTool => Some(Fate::NotRun("it needs an MCP server".into())),
        HandlerKind::Command | HandlerKind::Http => None,
    }
}
