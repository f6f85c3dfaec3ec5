//! `hookctl run` and `hookctl test`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use owo_colors::OwoColorize;
use serde_json::json;

use super::{ClaudeFlags, Format, Status, completion, output, read_input};
use crate::claude::Event;
use crate::edit::Writer;
use crate::lint::Severity;
use crate::lint::report::{github, repository_path};
use crate::run::report::{self, Tone};
use crate::run::{self, CaseResult, Options, Playback, Sample};
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, Environment, Request, Source};
use crate::text::{Overlay, printable, wrap};

#[derive(Args)]
#[command(after_help = format!("Examples:
  hookctl run PreToolUse --command 'git push --force'
  hookctl run PreToolUse --tool Write --file .env --save 'keeps .env safe'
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
    #[arg(long)]
    print_payload: bool,
    /// Say which hooks would fire and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Append this event and its verdict to .claude/hookctl.toml as a test
    #[arg(long, value_name = "NAME", conflicts_with_all = ["dry_run", "print_payload"])]
    save: Option<String>,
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
            return output::print_json(&payload.json).map(|()| Status::Fine);
        }
        let config = load(environment, &self.claude, &self.scope, self.save.is_some())?;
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
        if let Some(name) = &self.save {
            let writer = Writer::lock(environment)?;
            let change = run::save_case(environment, name, &sample, &playback)?;
            writer.commit(&change)?;
            output::print_beside(
                self.format == Format::Text,
                &format!("\n{}", output::outcome(&change, environment, false)),
            )?;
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

fn load(environment: &Environment, claude: &ClaudeFlags, sources: &[Source], is_shared_only: bool) -> Result<Config> {
    let request = claude.request(environment);
    let request = match sources {
        [] if is_shared_only => request.for_tests(),
        [] => request,
        _ => Request { sources: sources.to_vec(), ..request },
    };
    Config::load(&Overlay::default(), environment, &request)
}

/// Hooks run in sessions of their own, so the terminal's Ctrl-C reaches them only through us.
fn interruptible() -> Result<Options> {
    let options = Options::default();
    for signal in crate::platform::ENDING_SIGNALS {
        signal_hook::flag::register(*signal, options.stop.clone())?;
    }
    Ok(options)
}

fn text(playback: &Playback, indent: &str) -> String {
    let lines = report::lines(playback, output::width() - indent.len()).into_iter().map(|(tone, line)| match tone {
        _ if line.is_empty() => "\n".into(),
        Tone::Plain => format!("{indent}{line}\n"),
        Tone::Strong => format!("{indent}{}\n", line.bold()),
        Tone::Faint => format!("{indent}{}\n", line.dimmed()),
        Tone::Blocking => format!("{indent}{}\n", line.red().bold()),
    });
    lines.collect()
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl test
  hookctl test push --format github

A case in .claude/hookctl.toml:
  [[test]]
  name = \"refuses a forced push\"
  event = \"PreToolUse\"
  command = \"git push --force\"
  expect = \"block\"")]
pub struct Test {
    /// Only the cases whose name contains this
    name: Vec<String>,
    /// Load these sources [default: the project's shared settings and its own plugin]
    #[arg(long, value_enum, value_delimiter = ',')]
    scope: Vec<Source>,
    /// Count the hooks of this skill or agent too
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: TestFormat,
    #[command(flatten)]
    claude: ClaudeFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum TestFormat {
    Text,
    Json,
    Github,
}

impl Test {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let config = load(environment, &self.claude, &self.scope, true)?;
        let file = HookctlToml::read(&Overlay::default(), &environment.project)?;
        let results = run::run_cases(&config, &file, &self.name, &Options { in_use: self.with, ..interruptible()? })?;
        let failed = results.iter().filter(|result| !result.failures.is_empty());
        let (failures, passes) = (failed.clone().count(), results.len() - failed.clone().count());
        let tally = format!("{passes} passed, {failures} failed\n");
        match self.format {
            TestFormat::Text => output::print(
                &(results.iter().map(describe).collect::<String>() + &output::notes(config.all_notices()) + &tally),
            )?,
            TestFormat::Github => output::print(
                &(failed.map(|result| annotation(result, &file, environment)).collect::<String>() + &tally),
            )?,
            TestFormat::Json => {
                let row = |result: &CaseResult| json!({"name": result.name, "line": result.line, "passed": result.failures.is_empty(), "failures": result.failures, "run": report::json(&result.playback)});
                output::print_json(
                    &json!({"version": 1, "passed": passes, "failed": failures, "tests": results.iter().map(row).collect::<Vec<_>>()}),
                )?;
            }
        }
        Ok(Status::from_failure(failures > 0))
    }
}

fn describe(result: &CaseResult) -> String {
    const INDENT: &str = "      ";
    let name = printable(&result.name);
    if result.failures.is_empty() {
        return format!("{}    {name}\n", "ok".green());
    }
    let failures =
        result.failures.iter().map(|failure| wrap(&printable(failure), output::width(), INDENT, INDENT) + "\n");
    format!(
        "{}  {name} (line {})\n{}\n{}\n",
        "FAIL".red().bold(),
        result.line,
        failures.collect::<String>(),
        text(&result.playback, INDENT)
    )
}

fn annotation(result: &CaseResult, file: &HookctlToml, environment: &Environment) -> String {
    let properties = [
        ("file", repository_path(&file.path, environment)),
        ("line", result.line.to_string()),
        ("title", format!("hookctl test: {}", result.name)),
    ];
    let lines =
        result.failures.iter().cloned().chain(report::lines(&result.playback, 100).into_iter().map(|(_, line)| line));
    github::annotation(Severity::Error, &properties, &lines.collect::<Vec<_>>().join("\n"))
}
