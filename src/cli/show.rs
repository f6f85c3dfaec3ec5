//! `hookctl show`

use std::borrow::Cow;
use std::fmt::Write;
use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use owo_colors::{OwoColorize, Style};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{ClaudeFlags, Format, Status, completion, output};
use crate::claude::Event;
use crate::settings::{Config, Environment, FileState, Hook, Selection, Source, State};
use crate::text::{Disk, count, printable, sentence, shorten, wrap};
use crate::{audit, edit};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl show
  hookctl show PreToolUse --scope project --plain
  hookctl show 3fa9c1
  hookctl show --format json")]
pub struct Show {
    /// Only this event; or print one hook, recipe or named set in full
    #[arg(value_name = "EVENT|ID|NAME", add = completion::events())]
    subject: Option<String>,
    /// Only these sources
    #[arg(long, value_enum, value_delimiter = ',')]
    scope: Vec<Source>,
    /// Print the list, also on a terminal
    #[arg(long)]
    plain: bool,
    /// Print in this format, also on a terminal
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    claude: ClaudeFlags,
}

impl Show {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let config = Config::load(&Disk, environment, &self.claude.request(environment))?;
        let mut selection = Selection { event: None, sources: self.scope };
        let mut named = None;
        if let Some(word) = &self.subject {
            match (Event::parse(word), edit::hooks_named(&config, word)) {
                (Ok(event), _) => selection.event = Some(event),
                (_, Ok(hooks)) => named = Some(hooks),
                (Err(error), _) if word.starts_with(char::is_uppercase) || Event::resembling(word).is_some() => {
                    return Err(error);
                }
                (_, Err(error)) => return Err(error),
            }
        }
        if self.format.is_none() && !self.plain && named.is_none() && is_interactive() {
            crate::tui::browse(config, selection, output::has_colour())?;
            return Ok(Status::Fine);
        }
        let mut hooks = config.select(&selection);
        if let Some(named) = &named {
            hooks.retain(|hook| named.iter().any(|other| other.id == hook.id));
        }
        let summaries = audit::summaries(&hooks, environment, &Disk);
        let shown: Vec<Shown> = hooks.into_iter().zip(summaries).map(|(hook, does)| Shown { hook, does }).collect();
        match self.format {
            Some(Format::Json) => output::print_json(&json(&config, &selection, &shown))?,
            _ => output::print(&text(&config, &shown, named.is_some(), output::width()))?,
        }
        Ok(Status::Fine)
    }
}

fn is_interactive() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdout().is_terminal() && io::stdin().is_terminal() && !is_dumb
}

struct Shown<'a> {
    hook: &'a Hook,
    /// What it does, in one line.
    does: String,
}

/// Unless `is_in_full`, a long command is cut.
fn text(config: &Config, shown: &[Shown], is_in_full: bool, width: usize) -> String {
    let mut page = String::new();
    for of_event in shown.chunk_by(|a, b| a.hook.event_name == b.hook.event_name) {
        let _ = writeln!(page, "{}", printable(&of_event[0].hook.event_name).bold());
        for shown in of_event {
            describe(&mut page, config, shown, is_in_full, width);
        }
        page.push('\n');
    }
    let tally = ["active", "conditional", "duplicate", "disabled", "dropped"].into_iter().filter_map(|label| {
        let number = shown.iter().filter(|shown| shown.hook.state.label() == label).count();
        (number > 0).then(|| format!("{number} {label}"))
    });
    page += &match (shown.len(), config.hooks.len()) {
        (_, 0) => {
            "No hooks yet. `hookctl add` lists the recipes; a good first one is\n  hookctl add notification\n".into()
        }
        (0, all) => format!("No hooks here, of {all} in all. `hookctl add` adds one.\n"),
        (shown, _) => format!("{}: {}.\n", count(shown, "hook"), tally.collect::<Vec<_>>().join(", ")),
    };
    page + &output::notes(config.all_notices())
}

fn describe(page: &mut String, config: &Config, shown: &Shown, is_in_full: bool, width: usize) {
    const INDENT: &str = "          ";
    let hook = shown.hook;
    let paragraph = |text: &str| wrap(&printable(text), width, INDENT, INDENT);
    let style = match hook.state {
        State::Active => Style::new().green(),
        State::Conditional(_) => Style::new().cyan(),
        State::Duplicate { .. } | State::Disabled(_) => Style::new().yellow(),
        State::Dropped(_) => Style::new().red(),
    };
    let trigger = printable(&hook.trigger()).into_owned();
    let trigger = if is_in_full { trigger.as_str().into() } else { shorten(&trigger, width - 24) };
    let _ = write!(page, "  {}  {}  {trigger}", hook.id.cyan(), hook.state.label().style(style));
    let place = printable(&format!("{}, {}", hook.file.origin(), config.place_of(hook))).into_owned();
    if INDENT.len() + format!("{}  {trigger}  {place}", hook.state.label()).width() <= width {
        let _ = writeln!(page, "  {}", place.dimmed());
    } else {
        let _ = writeln!(page, "\n{}", paragraph(&place).dimmed());
    }
    let command = printable(&hook.handler.summary()).into_owned();
    if is_in_full {
        let _ = writeln!(page, "{}", paragraph(&command));
    } else {
        for line in paragraph(&shorten(&command, (width - INDENT.len()) * 3)).lines() {
            let _ = writeln!(page, "{}", shorten(line, width));
        }
    }
    if !shown.does.is_empty() {
        let _ = writeln!(page, "{}", paragraph(&sentence(&shown.does)).italic());
    }
    if let Some(why) = hook.state.why() {
        let _ = writeln!(page, "{}", paragraph(why).style(style));
    }
}

#[derive(Serialize)]
struct Listing<'a> {
    version: u32,
    project: Cow<'a, str>,
    files: Vec<ListedFile<'a>>,
    hooks: Vec<DescribedHook<'a>>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct ListedFile<'a> {
    path: Cow<'a, str>,
    source: Source,
    state: &'static str,
    why: Option<&'a str>,
}

#[derive(Serialize)]
struct DescribedHook<'a> {
    #[serde(flatten)]
    hook: ListedHook<'a>,
    does: &'a str,
}

#[derive(Serialize)]
pub struct ListedHook<'a> {
    id: &'a str,
    event: &'a str,
    matcher: &'a str,
    file: Cow<'a, str>,
    line: usize,
    source: Source,
    /// The plugin, skill or agent.
    owner: Option<&'a str>,
    handler: serde_json::Value,
    state: &'static str,
    conditional: bool,
    why: &'a str,
}

impl<'a> From<&'a Hook> for ListedHook<'a> {
    fn from(hook: &'a Hook) -> Self {
        Self {
            id: &hook.id,
            event: &hook.event_name,
            matcher: hook.matcher_text(),
            file: hook.file.path.to_string_lossy(),
            line: hook.line(),
            source: hook.file.source,
            owner: hook.file.owner.as_ref().map(|owner| owner.name.as_str()),
            handler: hook.handler.node.to_value(),
            state: hook.state.name(),
            conditional: matches!(hook.state, State::Conditional(_)),
            why: hook.state.why().unwrap_or_default(),
        }
    }
}

fn json<'a>(config: &'a Config, selection: &Selection, shown: &'a [Shown]) -> Listing<'a> {
    let files = config.files.iter().filter(|file| selection.has_source(file.source)).map(|file| ListedFile {
        path: file.path.to_string_lossy(),
        source: file.source,
        state: match file.state {
            FileState::Loaded => "loaded",
            FileState::Absent => "absent",
            FileState::Skipped(_) | FileState::Unreadable(_) => "skipped",
        },
        why: file.problem(),
    });
    Listing {
        version: 1,
        project: config.environment.project.to_string_lossy(),
        files: files.collect(),
        hooks: shown.iter().map(|shown| DescribedHook { hook: shown.hook.into(), does: &shown.does }).collect(),
        notices: config.all_notices(),
    }
}
