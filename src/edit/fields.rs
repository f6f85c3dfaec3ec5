//! Handler fields as people type them.

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

use crate::claude::handler::{FIELDS, HandlerKind};
use crate::claude::schema::Type;
use crate::claude::{Event, Handler};
use crate::text::{closest, join_words};

/// A field's real name, given in any case and with or without dashes. A name that resembles none is kept.
pub fn field_name(given: &str) -> Result<String> {
    let names = || FIELDS.iter().map(|field| field.name).chain(["type", "matcher"]);
    match (crate::text::same_but_for_case(given, names()), closest(given, names())) {
        (Some(name), _) => Ok(name.to_owned()),
        (None, Some(similar)) => bail!("there is no field `{given}`; did you mean `{similar}`?"),
        (None, None) => Ok(given.to_owned()),
    }
}

/// Text for a field that takes a string; JSON for any other, if it is JSON.
pub fn field_value(name: &str, text: &str) -> Value {
    let is_text = matches!(name, "type" | "matcher")
        || FIELDS.iter().find(|field| field.name == name).is_some_and(|field| {
            matches!(field.wanted, Type::String | Type::NonEmptyString | Type::Url | Type::OneOf(_))
        });
    serde_json::from_str(text).ok().filter(|_| !is_text).unwrap_or_else(|| text.into())
}

/// A handler with these fields. Its type follows from them unless it is one of them.
pub fn new_handler(fields: &[(String, Value)]) -> Result<Value> {
    let Some(kind) = fields.iter().find_map(|(name, _)| HandlerKind::requiring(name)) else {
        bail!("say what the hook runs: --command, --script, --url, --prompt, or --server with --tool");
    };
    let handler: Map<String, Value> =
        [("type".into(), kind.name().into())].into_iter().chain(fields.iter().cloned()).collect();
    if let Some(kind) = handler["type"].as_str().and_then(HandlerKind::named) {
        let foreign = handler.keys().find(|name| kind.ignores(name));
        ensure!(
            foreign.is_none(),
            "a handler of type {} has no field `{}`",
            kind.name(),
            foreign.map_or("", String::as_str)
        );
    }
    Ok(handler.into())
}

/// Whether a field says what a handler runs, as opposed to when and how long.
pub(super) fn decides_action(name: &str) -> bool {
    matches!(name, "type" | "args" | "shell") || HandlerKind::requiring(name).is_some()
}

/// Refuses a handler that Claude Code would not load, or never run on this event.
pub(super) fn check(handler: &Handler, event: &Event) -> Result<()> {
    if let Some((flaw, _)) = handler.flaws().first() {
        bail!("Claude Code would not load this hook: {flaw}");
    }
    if let Some(kind) = handler.kind().filter(|kind| !event.handlers.contains(kind) && *kind != HandlerKind::McpTool) {
        bail!(
            "{} does not run {} handlers; use {}",
            event.name,
            kind.name(),
            join_words(event.handlers.iter().map(|kind| kind.name()), "or")
        );
    }
    Ok(())
}
