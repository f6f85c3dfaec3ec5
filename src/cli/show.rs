//! `hookctl show`

use std::borrow::Cow;
use std::fmt::Write;
use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use owo_colors::{OwoColorize, Style};
use serde::Serialize;

use super::{ClaudeFlags, Format, Status, completion, output};
use crate::claude::Event;
use crate::settings::{Config, Environment, FileState, Hook, Selection, Source, State};
use crate::text::{Disk, count, printable, shorten, wrap};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl show
  hookctl show PreToolUse --scope project --plain
  hookctl show --format json")]
pub struct Show {
    /// Only this event
    #[arg(add = completion::events())]
    event: Option<String>,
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
        let selection = Selection { event: self.event.as_deref().map(Event::parse).transpose()?, sources: self.scope };
        let config = Config::load(&Disk, environment, &self.claude.request(environment))?;
        let is_terminal = io::stdout().is_terminal()
            && io::stdin().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        match self.format {
            None if is_terminal && !self.plain => crate::tui::browse(config, selection, output::has_colour())?,
            Some(Format::Json) => output::print_json(&json(&config, &selection))?,
            _ => output::print(&text(&config, &selection, output::width()))?,
        }
        Ok(Status::Fine)
    }
}

fn text(config: &Config, selection: &Selection, width: usize) -> String {
    let hooks = config.select(selection);
    let mut page = String::new();
    for of_event in hooks.chunk_by(|a, b| a.event_name == b.event_name) {
        let _ = writeln!(page, "{}", printable(&of_event[0].event_name).bold());
        of_event.iter().for_each(|hook| describe(&mut page, config, hook, width));
        page.push('\n');
    }
    let tally = ["active", "conditional", "duplicate", "disabled", "dropped"].into_iter().filter_map(|label| {
        let number = hooks.iter().filter(|hook| hook.state.label() == label).count();
        (number > 0).then(|| format!("{number} {label}"))
    });
    page += &match (hooks.len(), config.hooks.len()) {
        (_, 0) => {
            "No hooks yet. `hookctl add` lists the recipes; a good first one is\n  hookctl add notification\n".into()
        }
        (0, all) => format!("No hooks here, of {all} in all. `hookctl add` adds one.\n"),
        (shown, _) => format!("{}: {}.\n", count(shown, "hook"), tally.collect::<Vec<_>>().join(", ")),
    };
    page + &output::notes(config.all_notices())
}

fn describe(page: &mut String, config: &Config, hook: &Hook, width: usize) {
    const INDENT: &str = "          ";
    let style = match hook.state {
        State::Active => Style::new().green(),
        State::Conditional(_) => Style::new().cyan(),
        State::Duplicate { .. } | State::Disabled(_) => Style::new().yellow(),
        State::Dropped(_) => Style::new().red(),
    };
    let facts = format!("{}, {}", hook.file.origin(), config.place_of(hook));
    let _ = writeln!(
        page,
        "  {}  {}  {}",
        hook.id.cyan(),
        hook.state.label().style(style),
        shorten(&printable(&hook.trigger()), width - 24)
    );
    let summary = shorten(&printable(&hook.handler.summary()), (width - INDENT.len()) * 3).into_owned();
    for line in wrap(&summary, width, INDENT, INDENT).lines() {
        let _ = writeln!(page, "{}", shorten(line, width));
    }
    let _ = writeln!(page, "{}", wrap(&printable(&facts), width, INDENT, INDENT).dimmed());
    if let Some(why) = hook.state.why() {
        let _ = writeln!(page, "{}", wrap(&printable(why), width, INDENT, INDENT).style(style));
    }
}

#[derive(Serialize)]
struct Listing<'a> {
    version: u32,
    project: Cow<'a, str>,
    files: Vec<ListedFile<'a>>,
    hooks: Vec<ListedHook<'a>>,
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

fn json<'a>(config: &'a Config, selection: &Selection) -> Listing<'a> {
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
        hooks: config.select(selection).into_iter().map(ListedHook::from).collect(),
        notices: config.all_notices(),
    }
}
