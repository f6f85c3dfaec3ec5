//! The command line: arguments in, text out. The work is done elsewhere.

mod lint;
mod output;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ColorChoice, Parser, Subcommand};

use crate::platform::real_path;
use crate::settings::{Environment, Request, Source};

/// Manage and lint Claude Code hooks
#[derive(Parser)]
#[command(version, max_term_width = 100)]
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
enum Command {
    /// Find what will not work, in the settings and in the scripts
    Lint(lint::Lint),
    /// Explain a lint rule
    Explain(lint::Explain),
}

/// Claude Code's own flags.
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
    fn request(&self, environment: &Environment) -> Result<Request> {
        let resolve = |folder: &PathBuf| {
            real_path(&environment.cwd.join(folder))
                .with_context(|| format!("cannot read --plugin-dir {}", folder.display()))
        };
        let plugin_dirs = self.plugin_dir.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Request { flag_settings: self.settings.clone(), plugin_dirs, ..Request::of(&Source::ALL) })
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
            Command::Lint(command) => command.run(environment),
            Command::Explain(command) => command.run(),
        }
    }
}
