//! Adds hooks beside what is there.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::draft::Draft;
use super::editor::{Editor, Route, member};
use super::{Change, fields};
use crate::arena::Arena;
use crate::claude::handler::Action;
use crate::claude::{Event, Handler, Matcher};
use crate::json::{Document, parse_strict, quote};
use crate::settings::{Config, Hook, HookFile, Scope};
use crate::shell;
use crate::text::count;

#[derive(Clone, Debug)]
pub struct NewHook {
    pub event: &'static Event,
    pub matcher: Option<String>,
    /// As JSON text, so that a copied handler stays as it was written.
    pub json: String,
    pub handler: Handler,
    /// The other members of the group that it came from, such as a description.
    pub group_fields: Vec<String>,
}

impl NewHook {
    pub fn new(event: &str, matcher: Option<String>, handler: &Value) -> Result<Self> {
        let hook = Self::from_json(Event::parse(event)?, matcher, handler.to_string())?;
        fields::check(&hook.handler, hook.event)?;
        Ok(hook)
    }

    pub(super) fn from_json(event: &'static Event, matcher: Option<String>, json: String) -> Result<Self> {
        let handler = Handler::new(parse_strict(&json).context("the handler is nested too deeply")?);
        Ok(Self { event, matcher, json, handler, group_fields: Vec::new() })
    }

    /// A copy of a hook in an open file.
    pub(super) fn copy_of(editor: &Editor, handler: &Route, event: &'static Event) -> Result<Self> {
        let group = editor.expect(&handler.parent().parent())?;
        let others = group.members().filter(|field| !matches!(field.key.as_str(), "matcher" | "hooks"));
        let group_fields =
            others.map(|field| Ok(member(&field.key, &editor.copy(&field.node)?))).collect::<Result<_>>()?;
        let matcher = group.get_str("matcher").map(str::to_owned);
        Ok(Self { group_fields, ..Self::from_json(event, matcher, editor.copy(editor.expect(handler)?)?)? })
    }

    /// The same hook with one of its handler's fields changed, and the rest as it is written.
    pub(super) fn with_field(&self, name: &str, value: &Value) -> Result<Self> {
        let mut editor = Editor::new(&Document::json(self.json.as_str().into()))?;
        editor.set(&Route::default(), name, &value.to_string())?;
        let changed = Self::from_json(self.event, self.matcher.clone(), editor.text().as_str().to_owned())?;
        Ok(Self { group_fields: self.group_fields.clone(), ..changed })
    }

    pub(super) fn matcher_key(&self) -> &str {
        matcher_key(self.matcher.as_deref())
    }

    /// Whether `hook` runs the same thing on the same event, whatever its options.
    pub(super) fn is_copy(&self, hook: &Hook) -> bool {
        hook.event_name == self.event.name
            && hook.handler.own_condition() == self.handler.own_condition()
            && hook.handler.action() == self.handler.action()
    }

    pub(super) fn is_same(&self, hook: &Hook) -> bool {
        self.is_copy(hook)
            && hook.dropped.is_none()
            && matcher_key(Some(hook.matcher_text())) == self.matcher_key()
            && hook.handler.content() == self.handler.content()
    }
}

/// Absent, `""` and `"*"` are one and the same.
pub(super) fn matcher_key(matcher: Option<&str>) -> &str {
    matcher.filter(|matcher| *matcher != "*").unwrap_or_default()
}

pub fn add(config: &Config, scope: Scope, hooks: &[NewHook]) -> Result<Change> {
    ensure!(!hooks.is_empty(), "there is no hook in that");
    let mut draft = Draft::new(config);
    let file = draft.destination(scope)?;
    let name = config.environment.display(&file.path);
    let present = hooks_by_action(config);
    let mut seen = FxHashSet::default();
    let mut fresh = Vec::new();
    for new in hooks.iter().filter(|new| seen.insert((new.event.name, new.matcher_key(), new.handler.content()))) {
        let mut candidates = present.get(&new.handler.action()).into_iter().flatten();
        match candidates.find(|hook| hook.file.path == file.path && new.is_same(hook)) {
            Some(same) if same.handler.is_switched_off() => {
                draft.notes.push(format!("it is disabled; `hookctl enable {}` switches it on", same.id))
            }
            Some(_) => {}
            None => fresh.push(new.clone()),
        }
    }
    draft.edit(file, |editor| insert(editor, &fresh))?;
    draft.notes.extend(notes_on_copies(config, file, &fresh));
    draft.notes.extend(notes_on_obstacles(config, file, hooks));
    draft.finish(match fresh.len() {
        0 => format!("already in {name}; nothing changed"),
        added if added < hooks.len() => format!("added {} to {name}; the rest was already there", count(added, "hook")),
        added => format!("added {} to {name}", count(added, "hook")),
    })
}

fn hooks_by_action(config: &Config) -> FxHashMap<Action<'_>, Vec<&Hook>> {
    let mut by_action: FxHashMap<_, Vec<&Hook>> = FxHashMap::default();
    for hook in &config.hooks {
        by_action.entry(hook.handler.action()).or_default().push(hook);
    }
    by_action
}

/// A note for each hook that already does what one of `added` does.
pub(super) fn notes_on_copies(config: &Config, file: &HookFile, added: &[NewHook]) -> Vec<String> {
    let present = hooks_by_action(config);
    let mut notes = Vec::new();
    for new in added {
        let copies = present.get(&new.handler.action()).into_iter().flatten();
        notes.extend(copies.filter_map(|hook| note_on_copy(config, new, hook, &file.path)));
    }
    notes
}

/// What would keep these hooks from working in `file`.
pub(super) fn notes_on_obstacles(config: &Config, file: &HookFile, hooks: &[NewHook]) -> Vec<String> {
    let commands =
        hooks.iter().filter(|new| !new.handler.uses_powershell()).filter_map(|new| new.handler.command()?.as_str());
    let missing: BTreeSet<_> = commands.flat_map(missing_programs).collect();
    let block = config.switches().block(file).filter(|_| !hooks.is_empty());
    missing.into_iter().chain(block.map(|reason| format!("it will not run for now: {reason}"))).collect()
}

fn note_on_copy(config: &Config, new: &NewHook, hook: &Hook, destination: &std::path::Path) -> Option<String> {
    let (old, event) = hook.compile_matcher().filter(|_| new.is_copy(hook) && hook.state.is_live())?;
    let matcher = Matcher::new(new.matcher_key(), event);
    let is_overlapping =
        hook.matcher_text() == new.matcher_key() || old.covers(&matcher, event) || matcher.covers(&old, event);
    let effect = if hook.file.source <= crate::settings::Source::Flag {
        "Claude Code runs only the last copy"
    } else {
        "both will run"
    };
    is_overlapping.then(|| match hook.file.path == destination {
        true => format!(
            "{} already runs the same with other settings, and {effect}; `hookctl set` changes a hook in place",
            hook.id
        ),
        false => format!(
            "this hook already comes from the {} scope ({} in {}); {effect}",
            hook.file.origin(),
            hook.id,
            config.place_of(hook)
        ),
    })
}

/// Puts each hook into the last group that has its matcher, or into a new one.
pub(super) fn insert(editor: &mut Editor, hooks: &[NewHook]) -> Result<()> {
    let map = Route::default().key("hooks");
    for of_event in hooks.chunk_by(|a, b| a.event == b.event) {
        let event = map.key(of_event[0].event.name);
        let groups = editor.get(&event)?.map(|groups| groups.items()).unwrap_or_default();
        let loaded = groups.iter().enumerate().filter(|(_, group)| {
            group.get("hooks").is_some_and(|list| list.is_array())
                && group.get("matcher").is_none_or(|matcher| matcher.as_str().is_some())
        });
        let last_with_matcher: FxHashMap<&str, usize> =
            loaded.map(|(index, group)| (matcher_key(group.get_str("matcher")), index)).collect();
        let mut joining: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        let mut new_groups = Vec::new();
        for alike in of_event.chunk_by(|a, b| a.matcher_key() == b.matcher_key() && a.group_fields == b.group_fields) {
            let handlers: Vec<String> = alike.iter().map(|hook| hook.json.clone()).collect();
            match last_with_matcher.get(alike[0].matcher_key()).filter(|_| alike[0].group_fields.is_empty()) {
                Some(&index) => joining.entry(index).or_default().extend(handlers),
                None => {
                    let matcher = alike[0].matcher.iter().map(|matcher| member("matcher", &quote(matcher)));
                    let members = matcher
                        .chain(alike[0].group_fields.clone())
                        .chain([member("hooks", &format!("[{}]", handlers.join(",")))]);
                    new_groups.push(format!("{{{}}}", members.collect::<Vec<_>>().join(",")));
                }
            }
        }
        if !joining.is_empty() {
            let lists = joining.into_iter().map(|(index, handlers)| (event.index(index).key("hooks"), handlers));
            editor.push(&lists.collect::<Vec<_>>())?;
        }
        if !new_groups.is_empty() {
            append_groups(editor, &map, of_event[0].event.name, &new_groups)?;
        }
    }
    Ok(())
}

fn append_groups(editor: &mut Editor, map: &Route, event: &str, groups: &[String]) -> Result<()> {
    let list = format!("[{}]", groups.join(","));
    let present = |route: &Route| anyhow::Ok(editor.get(route)?.filter(|node| !node.is_null()));
    match (present(map)?, present(&map.key(event))?) {
        (None, _) => editor.set(&Route::default(), "hooks", &format!("{{{}}}", member(event, &list))),
        (Some(node), _) if !node.is_object() => {
            bail!("`hooks` on line {} is {}, not an object", editor.line_of(node.span.start), node.type_name())
        }
        (_, None) => editor.set(map, event, &list),
        (_, Some(node)) if !node.is_array() => {
            bail!("`{event}` on line {} is {}, not an array", editor.line_of(node.span.start), node.type_name())
        }
        _ => editor.push(&[(map.key(event), groups.to_vec())]),
    }
}

/// A note for each program that a command line calls by name and that is not installed.
pub(super) fn missing_programs(line: &str) -> Vec<String> {
    const BUILTINS: &[&str] = &[
        ":", ".", "[", "break", "cd", "command", "continue", "echo", "eval", "exec", "exit", "export", "false",
        "local", "printf", "read", "return", "set", "shift", "source", "test", "trap", "true", "type", "umask",
        "unset", "wait",
    ];
    let arena = Arena::default();
    let script = shell::parse(line, &arena);
    let names = script.simple_commands().into_iter().filter_map(|simple| simple.name());
    let is_missing = |name: &String| {
        // A line that probes for a program has another to fall back on.
        let is_probed = line.contains(&format!("{name} -V")) || name == "python" && line.contains("python3 -V");
        !name.contains('/')
            && !is_probed
            && !BUILTINS.contains(&name.as_str())
            && !line.contains(&format!("{name}()"))
            && which::which(name).is_err()
    };
    names.filter(is_missing).map(|name| missing_program(&name)).collect()
}

pub(super) fn missing_program(name: &str) -> String {
    format!("`{name}` was not found on your PATH; the hook needs it")
}
