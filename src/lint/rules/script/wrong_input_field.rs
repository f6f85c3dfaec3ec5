use super::repairs::{Replacement, rename};
use crate::claude::event::COMMON_INPUT;
use crate::claude::{Event, Matcher, tool};
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Facts, Field};
use crate::text::closest;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub static RULE: Rule = Rule {
    name: "wrong-input-field",
    severity: Severity::Warning,
    summary: "A hook reads a field that its event does not have",
    explanation: "The field is always missing, so a guard finds nothing to object to. Field names are in snake case, \
        and a tool's arguments are under `tool_input`: `tool_input.command`, `tool_input.file_path`. A script that \
        serves several hooks is judged against all of them, and a spelling that only backs up the right one is not \
        reported. Where a hook that blocks nothing tries several names and then a default, this is only advice.",
    evidence: "The payloads are recorded with Claude Code. Seen in 9 of 177 public repositories.",
    bad: script!(
        "PreToolUse",
        "Bash",
        r#"#!/bin/sh
if jq -r .command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#
    ),
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// Names from other agents and from guesswork, with the fields that they may stand for.
const FOREIGN_NAMES: &[(&[&str], &[&str])] = &[
    (&["tool", "name", "tool_type"], &["tool_name"]),
    (&["input", "params", "parameters", "args", "arguments", "tool_args", "toolArgs", "tool_params"], &["tool_input"]),
    (&["output", "result", "response", "tool_output", "tool_result", "toolOutput", "toolResult"], &["tool_response"]),
    (&["user_prompt", "userPrompt", "message", "user_message", "text", "content", "input", "query"], &["prompt"]),
    (&["event", "event_name", "event_type", "hook_event", "hook_type", "hook_name"], &["hook_event_name"]),
    (&["agent_name", "subagent_type", "subagent_name"], &["agent_type"]),
    (&["transcript"], &["transcript_path"]),
    (&["path", "file", "filename", "file_name", "target_file"], &["file_path", "notebook_path"]),
    (&["cmd", "script", "bash_command"], &["command"]),
];

/// Each is compared with all the reads, so this keeps the work linear.
const MAX_FIELDS: usize = 32;

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        let (facts, mut seen) = (&run.facts, FxHashSet::default());
        let exists = |field: &Field| is_sent(field, run, context);
        for field in facts.fields.iter().filter(|field| field.path.len() <= 2 && !exists(field)) {
            let parent = field.path.first().filter(|_| field.path.len() == 2);
            if parent.is_some_and(|parent| !event.has_input(parent))
                || seen.len() == MAX_FIELDS
                || !seen.insert(&field.path)
            {
                continue;
            }
            let meant = meant_by(field, run, event, context);
            let is_backed_up = field.fallbacks.iter().any(|&other| exists(&facts.fields[other]))
                || meant.as_ref().is_some_and(|meant| facts.fields.iter().any(|it| it.path.join(".") == *meant));
            if is_backed_up || context.runs_of_script(run).any(|other| is_sent(field, other, context)) {
                continue;
            }
            if context.runs_of_module(run, field.place).any(|other| is_sent(field, other, context)) {
                continue;
            }
            let path = field.path.join(".");
            let finding =
                run.report(findings, field.place, format!("the event has no `{path}`, so this is always missing"));
            match meant {
                _ if field.path[0] == "tool_response" && field.path.len() == 2 => {
                    finding.help("PostToolUse fires when a command succeeds; use PostToolUseFailure for one that fails")
                }
                // The script tries several names for something that it can do without.
                _ if field.has_default && field.fallbacks.len() > 1 && !facts.refuses(event) => {
                    finding.severity(Severity::Info).help(meant.map_or(HELP.into(), |meant| format!("read `{meant}`")))
                }
                Some(meant) => {
                    let reads = facts.fields.iter().filter(|read| read.path == field.path);
                    let changes: Option<Vec<_>> = reads.map(|read| correction(read, &meant, facts)).collect();
                    let title = format!("read `{meant}`");
                    finding.help(&title).unsafe_fix(title, run.replace_all(field.place, changes.unwrap_or_default()))
                }
                // One stray field beside good ones is harmless in a script that is written for several uses.
                None if facts
                    .fields
                    .iter()
                    .any(|it| it.path.len() == field.path.len() && is_particular(it) && exists(it)) =>
                {
                    finding.severity(Severity::Info).help(HELP)
                }
                None => finding.help(HELP),
            };
        }
    }
}

const HELP: &str = "`hookctl run` with `--print-payload` shows what the event has";

/// Makes `read` read the field at the path `meant`.
fn correction(read: &Field, meant: &str, facts: &Facts) -> Option<Replacement> {
    let (old, new) = (read.path.last()?, meant.rsplit('.').next()?);
    // A script that expects the transcript itself needs more than another name.
    if new == "transcript_path" && !old.to_lowercase().ends_with("path") {
        return None;
    }
    let (word, _) = rename(facts, read.place, old, new)?;
    let (before, after) = facts.around(word);
    let quote = before.chars().next_back().filter(|last| matches!(last, '"' | '\''));
    let is_one_level_down = read.path.len() == 1 && meant.contains('.');
    let text = match (quote, is_one_level_down) {
        (None, _) if before.ends_with('.') => if is_one_level_down { meant } else { new }.to_owned(),
        // JavaScript's `const { toolName } = event` also names a variable.
        (None, false) if after.trim_start().starts_with(':') => new.into(),
        (None, false) => format!("{new}: {old}"),
        (Some(_), false) => new.into(),
        // Inside another string, more quotes might need escapes.
        (Some(quote), true) if facts.written(read.place) == facts.excerpt(read.place) => {
            let opening = before.strip_suffix(quote)?;
            match opening.chars().next_back()? {
                '[' => format!("tool_input{quote}][{quote}{new}"),
                '(' if opening.ends_with(".get(") && !opening.lines().next_back()?.contains('{') => {
                    format!("tool_input{quote}, {{}}).get({quote}{new}")
                }
                _ => return None,
            }
        }
        (_, true) => return None,
    };
    Some((word, text))
}

fn is_particular(field: &Field) -> bool {
    !COMMON_INPUT.contains(&&*field.path[0])
}

/// For each of some tools.
type Fields = SmallVec<[&'static [&'static str]; 4]>;

/// The fields of `tool_input`, if the hook's matcher names only tools whose input is known in full.
fn tool_fields<'a>(run: &Run<'a>, context: &Context<'a>) -> Option<Fields> {
    let Matcher::Names(names) = context.matcher(run.hook) else { return None };
    // Scripts for Edit mostly still provide for MultiEdit, which it has replaced.
    let former = names.iter().any(|name| name == "Edit").then_some("MultiEdit");
    names.iter().map(String::as_str).chain(former).map(tool::input_fields).collect()
}

fn everyday_tool_fields() -> Fields {
    ["Bash", "Edit", "Write"].into_iter().filter_map(tool::input_fields).collect()
}

fn is_sent<'a>(field: &Field, run: &Run<'a>, context: &Context<'a>) -> bool {
    let Some(event) = run.event else { return true };
    event.has_input(&field.path[0])
        && match field.path.get(1).filter(|_| &*field.path[0] == "tool_input") {
            Some(name) => tool_fields(run, context).map_or_else(
                || {
                    crate::text::same_but_for_case(name, everyday_tool_fields().concat())
                        .is_none_or(|known| known == &**name)
                },
                |fields| fields.iter().any(|fields| fields.contains(&&**name)),
            ),
            None => !is_status_of_bash(field, context.matcher(run.hook)),
        }
}

/// A command that fails fires PostToolUseFailure, so the response of Bash has no status.
fn is_status_of_bash(field: &Field, matcher: &Matcher) -> bool {
    matches!(field.path.as_slice(), [parent, name] if parent == "tool_response" && matches!(name.as_str(), "exit_code" | "exitCode"))
        && matches!(matcher, Matcher::Names(names) if names == &["Bash"])
}

fn meant_by<'a>(field: &Field, run: &Run<'a>, event: &Event, context: &Context<'a>) -> Option<String> {
    let name = field.path.last()?;
    let among = |fields: &[&'static str]| {
        let mut foreign = FOREIGN_NAMES.iter().filter(|row| row.0.contains(&&**name)).flat_map(|row| row.1);
        closest(name, fields.iter().copied()).or_else(|| foreign.find(|it| fields.contains(it)).copied())
    };
    let top: Vec<_> = event.input.iter().map(|row| row.0).chain(COMMON_INPUT.iter().copied()).collect();
    let of_tool =
        || among(&tool_fields(run, context).unwrap_or_else(everyday_tool_fields).concat()).filter(|_| event.has_tool());
    among(&top).filter(|_| field.path.len() == 1).map(Into::into).or_else(|| Some(format!("tool_input.{}", of_tool()?)))
}
