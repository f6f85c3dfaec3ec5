//! What an event, a matcher, a field or a command does, in Markdown.

use std::collections::BTreeSet;

use gen_lsp_types::{Hover, HoverParams, MarkupContent, MarkupKind};

use super::cursor::{Cursor, Level};
use super::hook_at::{CommandHook, command_hook};
use super::workspace::Workspace;
use crate::claude::handler::{FIELDS, HandlerKind};
use crate::claude::{Event, Matcher};
use crate::script::{Effect, EffectKind};
use crate::settings::{Environment, HookFile};
use crate::text::{join_words, printable, shorten};

pub const GROUP_FIELDS: [(&str, &str); 2] = [
    ("matcher", "Which firings the group's handlers run on: names joined by `|`, or a regular expression"),
    ("hooks", "The handlers to run. They run in parallel"),
];
pub const TYPE_PURPOSE: &str = "What kind of handler this is";

/// How many things one list names.
const MAX_ITEMS: usize = 12;
const MAX_CODE_WIDTH: usize = 120;

pub fn hover(workspace: &Workspace, parameters: &HoverParams) -> Option<Hover> {
    let at = &parameters.text_document_position_params;
    let open = workspace.hook_file(&at.text_document.uri)?;
    let positions = open.document.positions();
    let offset = positions.offset(at.position);
    let is_on_command = |found: &CommandHook| {
        let handler = &found.hook.handler;
        handler.command().into_iter().chain(handler.get("args")).any(|node| node.span.contains(&offset))
    };
    let paragraphs = match command_hook(workspace, &open, offset).filter(is_on_command) {
        Some(found) => command(&found, &open.project.target.environment),
        None => from_tables(open.file, positions.text(), offset)?,
    };
    let contents = MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    Some(Hover { contents: contents.into(), range: None })
}

fn from_tables(file: &HookFile, text: &str, offset: usize) -> Option<Vec<String>> {
    let cursor = Cursor::at(text, offset, file.format).filter(|cursor| !cursor.word.is_empty())?;
    let word = &text[cursor.word.clone()];
    let key = cursor.value_of.as_deref().unwrap_or(word);
    match cursor.level()? {
        Level::Events => Some(event(Event::named(key)?)),
        Level::Group(event) => {
            let (name, purpose) = GROUP_FIELDS.iter().find(|(name, _)| *name == key)?;
            let mut paragraphs = vec![format!("**{name}**: {purpose}.")];
            if let Some(event) = event.filter(|_| key == "matcher") {
                // The tree has the matcher without its escapes.
                let value = file.document.path_to(offset).last().and_then(|node| node.as_str());
                paragraphs.push(matcher(value.unwrap_or(word), event));
            }
            Some(paragraphs)
        }
        Level::Handler(event) => field(key, cursor.handler_kind(), event),
    }
}

fn event(event: &Event) -> Vec<String> {
    let mut facts = vec![format!("- Exit 2 {}.", event.exit_2_effect()), format!("- {}", matched_field(event))];
    if event.stdout_reaches_model {
        facts.push("- What a hook prints at exit 0 is added to Claude's context.".into());
    }
    facts.extend(list("- Its own input fields:", event.input.iter().map(|(name, _)| code(name))));
    facts.extend(list("- In `hookSpecificOutput` it reads", event.output.iter().map(|(name, _)| code(name))));
    facts.extend(list("- Handler types:", event.handler_kinds().iter().map(|kind| code(kind.name()))));
    vec![format!("**{}** fires {}.", event.name, event.fires), facts.join("\n")]
}

fn matched_field(event: &Event) -> String {
    match &event.matched {
        Some(matched) => format!("A matcher is compared with `{}`.", matched.field),
        None => format!("{} ignores matchers, and always fires.", event.name),
    }
}

fn matcher(text: &str, event: &Event) -> String {
    let matcher = Matcher::new(text, event);
    let reading = match &matcher {
        _ if event.matched.is_none() => return matched_field(event),
        Matcher::Everything => "This one matches everything.".into(),
        Matcher::Names(names) => {
            list("This one matches exactly", names.iter().map(|name| code(name))).unwrap_or_default()
        }
        Matcher::Pattern(_) => {
            let known = list("It matches", matcher.known_matches(event).map(code));
            let known = known.unwrap_or("It matches none of the values that hookctl knows.".into());
            format!("This one is a regular expression, which may match anywhere in the value. {known}")
        }
        Matcher::Invalid(reason) => {
            format!("This one is no valid regular expression ({}), and matches nothing.", code(reason))
        }
        Matcher::TooComplex => "This one is a regular expression that is too complex for hookctl.".into(),
    };
    format!("{} {reading}", matched_field(event))
}

fn field(name: &str, kind: Option<HandlerKind>, event: Option<&Event>) -> Option<Vec<String>> {
    if name == "type" {
        let kinds = event.map_or(HandlerKind::ALL.into(), Event::handler_kinds);
        let names = join_words(kinds.iter().map(|kind| code(kind.name())), "or");
        return Some(vec![format!("**type**: {TYPE_PURPOSE}: {names}.")]);
    }
    let field = kind.and_then(|kind| kind.field(name)).or(FIELDS.iter().find(|field| field.name == name))?;
    let mut paragraphs = vec![format!("**{name}**: {}.", field.purpose), format!("It must be {}.", field.wanted)];
    if let Some(kind) = kind.filter(|kind| kind.ignores(name)) {
        paragraphs.push(format!("A handler of the type `{}` ignores it.", kind.name()));
    }
    Some(paragraphs)
}

fn command(CommandHook { hook, facts }: &CommandHook, environment: &Environment) -> Vec<String> {
    let mut lines = Vec::new();
    let scripts = facts.launches.iter().filter_map(|launch| launch.file.as_ref());
    lines.extend(list("- It runs", scripts.map(|file| code(&environment.display(&file.path)))));
    let fields: BTreeSet<String> = facts.fields.iter().map(|field| field.path.join(".")).collect();
    // `tool_input` is only the way to `tool_input.command`.
    let is_innermost = |field: &&String| !fields.iter().any(|other| other.starts_with(&format!("{field}.")));
    lines.extend(list("- From the event it reads", fields.iter().filter(is_innermost).map(|field| code(field))));
    lines.extend(list("- It can exit with", facts.final_exits().map(|(_, exit)| exit.code.to_string())));
    if let Some(event) = hook.event.filter(|event| event.can_be_refused()) {
        if hook.handler.is_async() {
            lines.push("- It runs in the background, so it cannot block.".into());
        } else if facts.refuses(event) {
            lines.push("- It can block.".into());
        } else if facts.gaps.is_empty() && !facts.endings.iter().any(|ending| facts.may_block(ending, event)) {
            lines.push("- It never blocks.".into());
        }
    }
    let (programs, others): (Vec<&Effect>, Vec<&Effect>) =
        facts.effects.iter().partition(|effect| matches!(effect.kind, EffectKind::RunsProgram { .. }));
    lines.extend(list("- It starts", programs.iter().filter_map(|effect| effect.target.as_deref()).map(code)));
    let others = others.iter().filter(|effect| effect.kind != EffectKind::ReadsVariable);
    lines.extend(list("- It also", others.map(|effect| code(&effect.to_string()))));
    lines.extend(list("- Not followed:", facts.gaps.iter().map(|gap| code(&gap.to_string()))));
    vec![format!("What the hook `{}` does, as far as its code shows:", hook.id), lines.join("\n")]
}

/// A sentence that names each item once. `None` if there are none.
fn list(start: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let all: BTreeSet<String> = items.collect();
    let more = (all.len() > MAX_ITEMS).then(|| format!("{} more", all.len() - MAX_ITEMS));
    (!all.is_empty()).then(|| format!("{start} {}.", join_words(all.into_iter().take(MAX_ITEMS).chain(more), "and")))
}

/// Users' text as a code span, in which it cannot become a link or an image.
fn code(text: &str) -> String {
    format!("`{}`", shorten(&printable(text), MAX_CODE_WIDTH).replace('`', "'"))
}
