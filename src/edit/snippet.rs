//! Hooks pasted from documentation.

use anyhow::{Result, bail};

use super::NewHook;
use super::editor::Editor;
use crate::claude::Event;
use crate::json::Document;
use crate::settings::{FaultKind, Format, HookFile, Source};
use crate::text::{Text, join_words};

pub struct Snippet {
    pub hooks: Vec<NewHook>,
    pub notes: Vec<String>,
}

impl Snippet {
    /// Takes whole settings, the map of events, or the members of either, also inside a Markdown fence.
    pub fn parse(text: &str) -> Result<Self> {
        // Wrappers are added on the first line and fences blanked, so that line numbers stay right.
        let lines: Vec<&str> =
            text.lines().map(|line| if line.trim_start().starts_with("```") { "" } else { line }).collect();
        let mut json = lines.join("\n");
        if json.trim_start().starts_with('"') {
            json = format!("{{{}}}", json.trim_end().trim_end_matches(','));
        }
        let is_wrapped = Document::json(json.as_str().into())
            .root
            .is_none_or(|root| !root.is_object() || root.get("hooks").is_some());
        let json = if is_wrapped { json } else { format!("{{\"hooks\":{json}}}") };
        let file = HookFile::parse(Text::from(json), "snippet".as_ref(), Source::Flag, Format::Settings);
        check(&file)?;
        let editor = Editor::new(&file.document)?;
        let mut hooks = Vec::new();
        for entry in &file.entries {
            let route = editor.route_to(entry.span().start);
            let hook = NewHook::copy_of(&editor, &route, Event::parse(&entry.event_name)?)?;
            super::fields::check(&hook.handler, hook.event)?;
            hooks.push(hook);
        }
        let others = file.document.root.iter().flat_map(|root| root.members());
        let others = others.filter(|member| !matches!(member.key.as_str(), "hooks" | "description" | "$schema"));
        let others: Vec<String> = others.map(|member| format!("`{}`", member.key)).collect();
        let notes = (!others.is_empty())
            .then(|| format!("only hooks were taken from the snippet, not {}", join_words(others, "or")));
        Ok(Self { hooks, notes: notes.into_iter().collect() })
    }
}

fn check(file: &HookFile) -> Result<()> {
    const REFUSAL: &str = "Claude Code would not load this snippet";
    if let Some(error) = file.document.errors.first() {
        bail!("{REFUSAL}: line {} has {}; correct that and try again", file.line_of(error.span.start), error.mistake);
    }
    let Some(fault) = file.faults.iter().find(|fault| !matches!(fault.kind, FaultKind::OtherSetting(..))) else {
        return file
            .entries
            .iter()
            .find_map(|entry| entry.dropped.as_ref())
            .map_or(Ok(()), |reason| bail!("{REFUSAL}: {reason}"));
    };
    let line = file.line_of(fault.span.start);
    match &fault.kind {
        FaultKind::UnknownEvent(name) => {
            Event::parse(name).map(drop).map_err(|error| error.context(format!("{REFUSAL}: line {line}")))
        }
        kind => bail!(
            r#"{REFUSAL}: line {line}: {kind}. Write {{"EVENT": [{{"matcher": "...", "hooks": [{{"type": "command", "command": "..."}}]}}]}}"#
        ),
    }
}
