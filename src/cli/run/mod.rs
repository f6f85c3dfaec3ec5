//! `hookctl run`

mod save;
mod test;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use owo_colors::OwoColorize;
pub use save::CaseFlags;
use serde_json::json;
pub use test::Test;

use super::{ClaudeFlags, Format, Status, completion, output, read_input};
use crate::claude::Event;
use crate::run::{self, Options, Playback, Sample, Tone, report};
use crate::settings::{Config, Environment, Request, Source};
use crate::text::Disk;

#[derive(Args)]
#[command(after_help = format!("Examples:
  hookctl run PreToolUse --command 'git push --force'
  hookctl run PreToolUse --tool Write --file .env --expect block --save 'keeps .env safe'
  hookctl run Notification --match idle_prompt
  hookctl run Stop --set stop_hook_active=true --print-payload | ./gate.sh

Events:
  {}", Event::names().collect::<Vec<_>>().join(", ")))]
pub struct Run {
    /// The event to play
    #[arg(required_unless_present = "payload", add = completion::events())]
    event: Option<String>,
    /// The tool's name [default: Bash, or Write with --file]
    #[arg(long)]
    tool: Option<String>,
    /// The shell command of the tool call; it is never carried out
    #[arg(long, allow_hyphen_values = true)]
    command: Option<String>,
    /// The file of the tool call or event, from the project's folder
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// The user's prompt
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    /// The value that matchers are tried on, such as idle_prompt
    #[arg(long = "match", value_name = "VALUE")]
    matched: Option<String>,
    /// Any other field, such as tool_input.content=secret; the value is JSON or text
    #[arg(long, value_name = "FIELD=VALUE")]
    set: Vec<String>,
    /// An event as JSON, from a file or from stdin with -; what it omits is filled in
    #[arg(long, value_name = "FILE")]
    payload: Option<PathBuf>,
    /// Count the hooks of this skill or agent too
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// Print the event's JSON and run nothing
    #[arg(long, conflicts_with_all = ["save", "expect", "expect_failure"])]
    print_payload: bool,
    /// Say which hooks would fire and run nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    case: CaseFlags,
    /// Load only these sources [default: all; with --save, those that `test` loads]
    #[arg(long, value_enum, value_delimiter = ',')]
    scope: Vec<Source>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    claude: ClaudeFlags,
}

impl Run {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let sample = self.sample(environment)?;
        let payload = sample.payload(environment)?;
        if self.print_payload {
            return print_payload(&payload.json).map(|()| Status::Fine);
        }
        let config = load(environment, &self.claude, &self.scope, self.case.save.is_some())?;
        let playback =
            run::play(&config, payload, &Options { is_dry_run: self.dry_run, in_use: self.with, ..interruptible()? })?;
        let notices = config.all_notices();
        match self.format {
            Format::Text => output::print(&(text(&playback, "") + &output::notes(notices)))?,
            Format::Json => {
                let mut json = report::json(&playback);
                json["notices"] = notices.into();
                output::print_json(&json)?;
            }
        }
        if self.case.is_given() {
            return self.case.apply(&sample, &playback, environment, self.format == Format::Text);
        }
        Ok(Status::Fine)
    }

    fn sample(&self, environment: &Environment) -> Result<Sample> {
        let read =
            |path| serde_json::from_str(read_input(path, environment)?.as_str()).context("the payload is not JSON");
        let serde_json::Value::Object(fields) = self.payload.as_deref().map_or(Ok(json!({})), read)? else {
            bail!("the payload must be a JSON object")
        };
        let Self { event, tool, command, file, prompt, matched, .. } = self;
        let [event, tool, command, file, prompt, matched] =
            [event, tool, command, file, prompt, matched].map(Option::clone);
        let mut sample = Sample { event, tool, command, file, prompt, matched, fields };
        for setting in &self.set {
            let (path, value) = setting.split_once('=').context("write --set as FIELD=VALUE")?;
            sample.set(path, value);
        }
        Ok(sample)
    }
}

/// In a pipe it is a hook's input, which must be what the user gave: a guard against leaks is tried on a credential.
fn print_payload(payload: &serde_json::Value) -> Result<()> {
    if std::io::stdout().is_terminal() { output::print_json(payload) } else { output::print(&format!("{payload:#}\n")) }
}

fn load(environment: &Environment, claude: &ClaudeFlags, sources: &[Source], is_shared_only: bool) -> Result<Config> {
    let request = claude.request(environment);
    let request = match sources {
        [] if is_shared_only => request.for_tests(),
        [] => request,
        _ => Request { sources: sources.to_vec(), ..request },
    };
    Config::load(&Disk, environment, &request)
}

/// Hooks run in sessions of their own, so the terminal's Ctrl-C reaches them only through us.
pub(super) fn interruptible() -> Result<Options> {
    let options = Options::default();
    for signal in crate::platform::ENDING_SIGNALS {
        signal_hook::flag::register(*signal, options.stop.clone())?;
    }
    Ok(options)
}

pub(super) fn text(playback: &Playback, indent: &str) -> String {
    coloured(report::lines(playback, output::width() - indent.len()), indent)
}

pub(super) fn coloured(lines: Vec<(Tone, String)>, indent: &str) -> String {
    let lines = lines.into_iter().map(|(tone, line)| match tone {
        _ if line.is_empty() => "\n".into(),
        Tone::Plain => format!("{indent}{line}\n"),
        Tone::Strong => format!("{indent}{}\n", line.bold()),
        Tone::Faint => format!("{indent}{}\n", line.dimmed()),
        Tone::Blocking => format!("{indent}{}\n", line.red().bold()),
    });
    lines.collect()
}
