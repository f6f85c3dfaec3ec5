//! Changes one hook's fields.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::draft::{Draft, check_editable};
use super::editor::{Editor, Route};
use super::remove::take_out;
use super::{Change, NewHook, add, describe, fields};
use crate::claude::{Event, Handler, condition};
use crate::json::parse_strict;
use crate::settings::{Config, Hook, HookFile};

/// Each field gets a value, or is taken out. `matcher` counts as one of them.
pub fn set(config: &Config, hook: &Hook, changes: &[(String, Option<Value>)]) -> Result<Change> {
    check_editable(config, hook)?;
    ensure!(!changes.is_empty(), "say what to change, as in --timeout 30 or --unset if");
    let event = well_placed(hook)?;
    let mut changes = changes.to_vec();
    for (_, value) in changes.iter_mut().filter(|(name, _)| name == "if" && hook.handler.is_switched_off()) {
        *value = Some(condition::switched_off(value.as_ref().and_then(Value::as_str)).into());
    }
    let (of_group, of_handler): (Vec<_>, Vec<_>) = changes.into_iter().partition(|(name, _)| name == "matcher");
    check_result(hook, event, &of_handler)?;
    let mut draft = Draft::new(config);
    draft.edit(&hook.file, |editor| {
        let route = editor.route_to(hook.span().start);
        of_handler.iter().try_for_each(|(name, value)| set_or_remove(editor, &route, name, value))?;
        of_group.last().map_or(Ok(()), |(_, matcher)| set_matcher(editor, route, &hook.file, event, matcher))
    })?;
    let mut change = draft.finish(format!("changed {}", describe(config, &[hook])))?;
    if change.files.is_empty() {
        change.summary = "it is already so; nothing changed".into();
    }
    Ok(change)
}

/// The hook's event, if the hook sits in a group where Claude Code looks for one.
pub(super) fn well_placed(hook: &Hook) -> Result<&'static Event> {
    let is_in_group = hook.handler.node.is_object() && hook.file.document.path_to(hook.span().start).len() == 6;
    Event::named(&hook.event_name).filter(|_| is_in_group).with_context(|| {
        format!("{} is not where Claude Code looks for hooks; `hookctl lint --fix` may mend it", hook.id)
    })
}

fn check_result(hook: &Hook, event: &Event, changes: &[(String, Option<Value>)]) -> Result<()> {
    let mut fields = hook.handler.node.to_value().as_object().cloned().unwrap_or_default();
    for (name, value) in changes {
        match value {
            Some(value) => fields.insert(name.clone(), value.clone()),
            None => fields.remove(name),
        };
    }
    let result =
        Handler::new(parse_strict(&Value::Object(fields).to_string()).context("the value is nested too deeply")?);
    // A handler with several flaws may be mended one at a time.
    if (1..hook.handler.flaws().len()).contains(&result.flaws().len()) { Ok(()) } else { fields::check(&result, event) }
}

fn set_or_remove(editor: &mut Editor, object: &Route, name: &str, value: &Option<Value>) -> Result<()> {
    match value {
        Some(value) if editor.get(&object.key(name))?.is_some_and(|old| old.to_value() == *value) => Ok(()),
        Some(value) => editor.set(object, name, &value.to_string()),
        None => editor.remove(&object.key(name)),
    }
}

/// A handler that shares its group moves to another, so that its siblings keep their matcher.
fn set_matcher(
    editor: &mut Editor,
    handler: Route,
    file: &HookFile,
    event: &'static Event,
    matcher: &Option<Value>,
) -> Result<()> {
    let group = handler.parent().parent();
    let text = matcher.as_ref().and_then(Value::as_str);
    if editor.expect(&handler.parent())?.items().len() == 1 || editor.expect(&group)?.get_str("matcher") == text {
        return set_or_remove(editor, &group, "matcher", matcher);
    }
    let moved = NewHook { matcher: text.map(str::to_owned), ..NewHook::copy_of(editor, &handler, event)? };
    take_out(editor, handler, file)?;
    add::insert(editor, &[moved])
}
