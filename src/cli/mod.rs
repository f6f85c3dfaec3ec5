//! The command line: arguments in, text out. The work is done elsewhere.

mod add;
mod audit;
mod completion;
mod diff;
mod edit;
mod handler_flags;
mod lint;
mod log;
mod output;
mod recipe_flags;
mod replay;
mod run;
mod self_check;
mod server;
mod show;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::settings::{Environment, Request, Source};
use crate::text::{MAX_FILE_BYTES, Text, absolute, too_large};

/// Manage and lint Claude Code hooks
#[derive(Parser)]
#[command(
    name = "hookctl",
    version,
    max_term_width = 100,
    after_help = "Examples:
  hookctl add notification
  hookctl lint
  hookctl show

Exit status: 0 fine, 1 findings or failed tests, 2 hookctl could not do the job."
)]
pub struct Cli {
    /// Act as if Claude Code were started in exactly this folder
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    directory: Option<PathBuf>,
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// List the merged hooks; on a terminal, browse and edit them
    Show(show::Show),
    /// Add a recipe, a hook of your own or a pasted snippet, beside what is there
    Add(add::Add),
    /// Take out a hook or a recipe
    Remove(edit::Remove),
    /// Switch hooks off without taking them out
    Disable(edit::Toggle),
    /// Switch hooks on again
    Enable(edit::Toggle),
    /// Change or unset a hook's fields
    Set(edit::Set),
    /// Move a hook to another scope
    Move(edit::Move),
    /// Revert hookctl's last change to this project or to your user settings
    Undo(edit::Undo),
    /// Find what will not work, in the settings and in the scripts
    Lint(lint::Lint),
    /// Explain a lint rule
    Explain(lint::Explain),
    /// Say which hooks were added, removed, disabled or weakened since a commit
    Diff(diff::Diff),
    /// List what a repository's configuration would run on your machine, and what that does
    Audit(audit::Audit),
    /// Play one event: which hooks fire, and do they block?
    Run(run::Run),
    /// Run the cases in .claude/hookctl.toml
    Test(run::Test),
    /// Show what your hooks did, from Claude Code's records
    Log(log::Log),
    /// Run today's hooks on past events
    Replay(replay::Replay),
    /// Start the language server, on stdio
    Server(server::Server),
    /// The hook that `hookctl add self-check` installs; reads the event on stdin
    #[command(hide = true)]
    SelfCheck(self_check::SelfCheck),
    /// Print a shell's completion script
    Completions(completion::Completions),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

// Claude Code's own flags. A doc comment here would replace the description of each command that has them.
#[derive(Args)]
struct ClaudeFlags {
    /// Extra settings, as Claude Code's flag: a file or JSON
    #[arg(long, value_name = "FILE|JSON", overrides_with = "settings")]
    settings: Option<String>,
    /// An extra plugin, as Claude Code's flag
    #[arg(long, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
}

impl ClaudeFlags {
    fn request(&self, environment: &Environment) -> Request {
        let plugin_dirs = self.plugin_dir.iter().map(|folder| absolute(&environment.cwd, folder)).collect();
        Request { flag_settings: self.settings.clone(), plugin_dirs, ..Request::of(&Source::ALL) }
    }
}

#[derive(Clone, Copy)]
enum Status {
    Fine = 0,
    /// Findings, failed tests or differences.
    Failed = 1,
    CouldNotRun = 2,
}

impl Status {
    fn from_failure(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Fine }
    }
}

pub fn main() -> ExitCode {
    clap_complete::CompleteEnv::with_factory(Cli::command).var(completion::VARIABLE).complete();
    let cli = Cli::parse();
    match cli.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    let status = cli.run().inspect_err(output::print_error).unwrap_or(Status::CouldNotRun);
    ExitCode::from(status as u8)
}

impl Cli {
    fn run(self) -> Result<Status> {
        let environment = &Environment::from_process(self.directory.as_deref())?;
        match self.command {
            Command::Show(command) => command.run(environment),
            Command::Add(command) => command.run(environment),
            Command::Remove(command) => command.run(environment),
            Command::Set(command) => command.run(environment),
            Command::Move(command) => command.run(environment),
            Command::Undo(command) => command.run(environment),
            Command::Lint(command) => command.run(environment),
            Command::Diff(command) => command.run(environment),
            Command::Run(command) => command.run(environment),
            Command::Test(command) => command.run(environment),
            Command::Audit(command) => command.run(environment),
            Command::Log(command) => command.run(environment),
            Command::Replay(command) => command.run(environment),
            Command::Server(command) => command.run(environment),
            Command::SelfCheck(command) => command.run(environment),
            Command::Disable(command) => command.run(environment, false),
            Command::Enable(command) => command.run(environment, true),
            Command::Completions(command) => command.run(),
            Command::Explain(command) => command.run(),
        }
    }
}

/// A file that the user has named, which may be a pipe; `-` is stdin.
fn read_input(path: &Path, environment: &Environment) -> Result<Text> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(environment.cwd.join(path))?)
        };
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, too_large());
        Ok(Text::decode(bytes))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
