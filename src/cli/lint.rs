//! `hookctl lint` and `hookctl explain`

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::{ClaudeFlags, Status, completion, output};
use crate::claude::Version;
use crate::edit::Store;
use crate::lint::report::{concise, github, json, sarif, statistics, step_summary, summary, text};
use crate::lint::{self, Options, Report, Severity, Target, rules};
use crate::settings::{Environment, Source};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl lint
  hookctl lint --fix
  hookctl lint --new --base origin/main --format github
  hookctl lint --recursive --statistics

To learn what somebody else's repository would run, use `hookctl audit`.")]
pub struct Lint {
    /// Projects, plugins or files [default: this project and your user settings]
    paths: Vec<PathBuf>,
    /// Also lint every project and plugin below the folders, honouring .gitignore
    #[arg(short, long)]
    recursive: bool,
    /// Apply the fixes that keep the author's plain meaning
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff: also the fixes that change what gets blocked or drop text
    #[arg(long)]
    unsafe_fixes: bool,
    /// Show what --fix would change, and write nothing
    #[arg(long, alias = "dry-run", conflicts_with = "format")]
    diff: bool,
    /// Report only the findings that the base commit does not have
    #[arg(long)]
    new: bool,
    /// The git revision that --new and the search for replaced hooks compare with [default: HEAD]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print a count for each rule in place of the findings
    #[arg(long, conflicts_with = "diff")]
    statistics: bool,
    /// Show info findings in full, as --select and --fail-on info also do
    #[arg(long)]
    info: bool,
    /// Exit with 1 if a finding is at least this severe
    #[arg(long, value_enum, default_value = "warning", value_name = "SEVERITY")]
    fail_on: Severity,
    /// Run only these rules
    #[arg(long, value_delimiter = ',', value_name = "RULE", add = completion::rule_names())]
    select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_delimiter = ',', value_name = "RULE", add = completion::rule_names())]
    ignore: Vec<String>,
    /// Report only on these sources; managed settings are linted only if named here
    #[arg(long, value_enum, value_delimiter = ',')]
    scope: Vec<Source>,
    /// Disregard hookctl.toml and ignore comments
    #[arg(long)]
    isolated: bool,
    /// Report features that this version of Claude Code lacks
    #[arg(long, value_name = "VERSION")]
    min_claude_version: Option<Version>,
    #[command(flatten)]
    claude: ClaudeFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Concise,
    Json,
    Github,
    Sarif,
}

impl Lint {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        if self.statistics && matches!(self.format, Format::Github | Format::Sarif) {
            bail!("--statistics works with the formats text, concise and json");
        }
        let request = self.claude.request(environment).for_lint(self.scope.contains(&Source::Managed));
        let targets = lint::targets(environment, request, &self.paths, self.recursive)?;
        let options = self.options()?;
        if self.diff {
            return self.preview_fixes(&targets, &options, environment);
        }
        if self.fix {
            self.apply_fixes(&targets, &options, environment)?;
        }
        let report = lint::lint(&targets, &options)?;
        self.print(&report, environment)?;
        Ok(Status::from_failure(report.findings.iter().any(|finding| finding.severity >= self.fail_on)))
    }

    fn options(&self) -> Result<Options> {
        let named = |names: &[String]| names.iter().map(|name| rules::named(name)).collect::<Result<Vec<_>>>();
        Ok(Options {
            select: named(&self.select)?,
            ignore: named(&self.ignore)?,
            sources: self.scope.clone(),
            is_isolated: self.isolated,
            base: self.base.clone(),
            is_only_new: self.new,
            oldest_version: self.min_claude_version,
            ..Options::default()
        })
    }

    fn preview_fixes(&self, targets: &[Target], options: &Options, environment: &Environment) -> Result<Status> {
        let change = lint::fix_all(targets, options, self.unsafe_fixes)?;
        let verdict = if change.files.is_empty() {
            "Nothing to fix.".into()
        } else {
            format!("--fix would have {}.", change.summary)
        };
        output::print(&output::diff(&change, environment))?;
        output::print_beside(false, &format!("{verdict}\n{}", output::notes(&change.notes)))?;
        Ok(Status::from_failure(!change.files.is_empty()))
    }

    fn apply_fixes(&self, targets: &[Target], options: &Options, environment: &Environment) -> Result<()> {
        let store = Store::lock(environment)?;
        let change = lint::fix_all(targets, options, self.unsafe_fixes)?;
        store.commit(&change)?;
        let told = if change.files.is_empty() {
            output::notes(&change.notes)
        } else {
            output::outcome(&change, environment, false) + "\n"
        };
        output::print_beside(self.format == Format::Text, &told)
    }

    fn print(&self, report: &Report, environment: &Environment) -> Result<()> {
        let width = output::width();
        let shows_info = self.info || self.fail_on == Severity::Info || !self.select.is_empty();
        let print_with_summary = |lines: &str| {
            output::print(lines)?;
            output::print_beside(false, &summary::render(report, environment, width))
        };
        match self.format {
            Format::Text | Format::Concise if self.statistics => print_with_summary(&statistics::render(report)),
            Format::Text if shows_info => output::print(&text::render(report, environment, width)),
            Format::Text => output::print(&text::render_folded(report, environment, width)),
            Format::Concise => print_with_summary(&concise::render(report, environment)),
            Format::Json if self.statistics => output::print_json(&json::render_with_statistics(report)),
            Format::Json => output::print_json(&json::render(report)),
            Format::Github => {
                print_with_summary(&github::render(report, environment))?;
                write_step_summary(report, environment)
            }
            Format::Sarif => output::print_json(&sarif::render(report, environment)),
        }
    }
}

/// In GitHub Actions, adds to the page of the step. The findings are in the log too, so a failure is only noted.
fn write_step_summary(report: &Report, environment: &Environment) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return Ok(()) };
    let page = step_summary::render(report, environment);
    let file = OpenOptions::new().create(true).append(true).open(path);
    match file.and_then(|mut file| file.write_all(page.as_bytes())) {
        Ok(()) => Ok(()),
        Err(error) => output::print_beside(false, &output::notes([format!("cannot write the step summary: {error}")])),
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl explain
  hookctl explain matcher-case")]
pub struct Explain {
    /// Without one, all rules are listed
    #[arg(add = completion::rule_names())]
    rule: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<Status> {
        output::print(&match self.rule {
            Some(name) => lint::explain(rules::named(&name)?, output::width()),
            None => lint::rule_list(output::width()),
        })?;
        Ok(Status::Fine)
    }
}
