//! Switches hooks off and on without taking them out.

use anyhow::{Result, bail, ensure};

use super::draft::{Draft, check_editable};
use super::editor::{Editor, Route};
use super::{Change, describe};
use crate::claude::condition;
use crate::json::quote;
use crate::settings::{Config, Hook, Scope, Source};
use crate::text::Splice;

pub fn set_enabled(config: &Config, hooks: &[&Hook], is_enabled: bool) -> Result<Change> {
    let mut draft = Draft::new(config);
    let mut changing: Vec<&Hook> = Vec::new();
    for hook in hooks {
        check_editable(config, hook)?;
        let id = &hook.id;
        ensure!(hook.handler.node.is_object(), "{id} is not a handler that Claude Code loads; `hookctl lint` says why");
        ensure!(
            is_enabled || !hook.event.is_some_and(|event| event.needs_path),
            "{id} cannot be disabled: a WorktreeCreate hook that does not run makes creating a worktree fail. Use `hookctl remove {id}`"
        );
        if hook.handler.is_switched_off() == is_enabled && changing.iter().all(|other| other.id != *id) {
            changing.push(hook);
        }
    }
    // From the end of a file, so that the offsets of the others stay valid.
    changing.sort_by_key(|hook| std::cmp::Reverse(hook.index));
    for hook in &changing {
        let toggle = if is_enabled { switch_on } else { switch_off };
        draft.edit(&hook.file, |editor| toggle(editor, &editor.route_to(hook.span().start)))?;
        draft.note_if_shared(&hook.file);
    }
    if is_enabled {
        let obstacle = |hook: &&Hook| {
            hook.file
                .problem()
                .or(hook.dropped.as_deref())
                .map(str::to_owned)
                .or_else(|| config.switches().block(&hook.file))
        };
        draft.notes.extend(
            hooks.iter().filter_map(|hook| Some(format!("{} still does not run: {}", hook.id, obstacle(hook)?))),
        );
    } else {
        draft.notes.extend(surviving_copies(config, hooks));
    }
    let verb = if is_enabled { "enabled" } else { "disabled" };
    draft.finish(if changing.is_empty() {
        format!("already {verb}; nothing changed")
    } else {
        format!("{verb} {}", describe(config, &changing))
    })
}

/// The former condition stays as it is written, so that switching on restores its bytes.
fn switch_off(editor: &mut Editor, handler: &Route) -> Result<()> {
    let route = handler.key("if");
    let Some(node) = editor.get(&route)? else {
        let set = if editor.expect(handler)?.all_members().is_empty() { Editor::set_first } else { Editor::set };
        return set(editor, handler, "if", &quote(&condition::switched_off(None)));
    };
    let Some(condition) = node.as_str() else {
        bail!("`if` on line {} is {}, not a string", editor.line_of(node.span.start), node.type_name());
    };
    editor.edit_string(&route, Splice::insert(condition.len(), ")"))?;
    editor.edit_string(&route, Splice::insert(0, opening()))
}

fn switch_on(editor: &mut Editor, handler: &Route) -> Result<()> {
    let route = handler.key("if");
    match editor.expect(&route)?.as_str().filter(|text| text.ends_with(')')).map(str::len) {
        None => editor.remove(&route),
        Some(length) => {
            editor.edit_string(&route, Splice::delete(length - 1..length))?;
            editor.edit_string(&route, Splice::delete(0..opening().len()))
        }
    }
}

fn opening() -> String {
    condition::switched_off(None) + "("
}

/// A note for each other hook that runs the same thing on the same event.
pub(super) fn surviving_copies(config: &Config, going: &[&Hook]) -> Vec<String> {
    let keys: Vec<_> = going.iter().map(|hook| (&hook.event_name, hook.handler.action())).collect();
    let staying =
        config.hooks.iter().filter(|hook| hook.state.is_live() && going.iter().all(|gone| gone.id != hook.id));
    let copies = staying.filter(|hook| keys.contains(&(&hook.event_name, hook.handler.action())));
    copies
        .map(|copy| {
            format!("a copy still runs: {} in the {} scope, {}", copy.id, copy.file.origin(), config.place_of(copy))
        })
        .collect()
}

/// Sets `disableAllHooks`. Without a scope, switching off is local, and switching on acts where it was switched off.
pub fn set_all_enabled(config: &Config, scope: Option<Scope>, is_enabled: bool) -> Result<Change> {
    const KEY: &str = "disableAllHooks";
    let switches = config.switches();
    let deciding =
        switches.disable_all().filter(|&(_, is_off)| is_off && is_enabled).and_then(|(file, _)| file.source.scope());
    let scope = scope.or(deciding).unwrap_or(Scope::Local);
    ensure!(scope != Scope::Plugin, "a plugin has no switch for all its hooks; name them by their IDs");
    let mut draft = Draft::new(config);
    let file = draft.destination(scope)?;
    let is_off_below =
        switches.each(KEY).any(|(other, node)| other.source < file.source && node.as_bool() == Some(true));
    let root = Route::default();
    draft.edit(file, |editor| match is_enabled {
        false => editor.set(&root, KEY, "true"),
        // Only the local settings can overrule the others; elsewhere taking the key out restores the file.
        true if is_off_below && file.source == Source::Local => editor.set(&root, KEY, "false"),
        true if file.setting(KEY).and_then(|node| node.as_bool()) == Some(true) => editor.remove(&root.key(KEY)),
        true => Ok(()),
    })?;
    let verb = if is_enabled { "on" } else { "off" };
    let mut change =
        draft.finish(format!("switched all hooks {verb} in {}", config.environment.display(&file.path)))?;
    if change.files.is_empty() {
        change.summary = format!("the {scope} settings already have hooks {verb}; nothing changed");
    } else {
        change.notes.extend(super::draft::shared_note(config, file));
    }
    let after = change.preview(config)?;
    match after.switches().disable_all() {
        Some((by, is_off)) if is_off == is_enabled => change.notes.push(format!(
            "this has no effect: the {} settings override it, with `{KEY}` {is_off} in {}",
            by.source,
            config.environment.display(&by.path)
        )),
        _ if !is_enabled && after.hooks.iter().any(|hook| hook.state.is_live()) => {
            change.notes.push("managed hooks still run".into())
        }
        _ => {}
    }
    Ok(change)
}
