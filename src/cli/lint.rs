//! `hookctl lint` and `hookctl explain`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use owo_colors::OwoColorize;

use super::{ClaudeFlags, Status, completion, output};
use crate::claude::Version;
use crate::edit::Writer;
use crate::lint::{self, Options, Report, Severity, report, rules};
use crate::settings::{Environment, Source};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl lint
  hookctl lint --fix
  hookctl lint --base origin/main --format github
  hookctl lint --isolated --recursive ~/src")]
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
    /// Look for replaced hooks since this git revision [default: HEAD]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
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
    /// Disregard hookctl.toml and ignore comments, as when reviewing somebody else's repository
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
    Json,
    Github,
    Sarif,
}

impl Lint {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let named = |names: &[String]| names.iter().map(|name| rules::named(name)).collect::<Result<Vec<_>>>();
        let request = self.claude.request(environment).for_lint(self.scope.contains(&Source::Managed));
        let targets = lint::targets(environment, request, &self.paths, self.recursive)?;
        let options = Options {
            select: named(&self.select)?,
            ignore: named(&self.ignore)?,
            sources: self.scope.clone(),
            is_isolated: self.isolated,
            base: self.base.clone(),
            oldest_version: self.min_claude_version,
            ..Options::default()
        };
        let report = if self.fix || self.diff {
            let writer = (!self.diff).then(|| Writer::lock(environment)).transpose()?;
            let change = lint::fix_all(&targets, &options, self.unsafe_fixes)?;
            let Some(writer) = writer else {
                let verdict = if change.files.is_empty() {
                    "Nothing to fix.".into()
                } else {
                    format!("--fix would have {}.", change.summary)
                };
                output::print(&output::diff(&change, environment))?;
                output::print_beside(false, &format!("{verdict}\n{}", output::notes(&change.notes)))?;
                return Ok(Status::from_failure(!change.files.is_empty()));
            };
            writer.commit(&change)?;
            let told = if change.files.is_empty() {
                output::notes(&change.notes)
            } else {
                output::outcome(&change, environment, false) + "\n"
            };
            output::print_beside(self.format == Format::Text, &told)?;
            lint::lint(&targets, &options)?
        } else {
            lint::lint(&targets, &options)?
        };
        self.print(&report, environment)?;
        let has_failed = report.findings.iter().any(|finding| finding.severity >= self.fail_on);
        Ok(Status::from_failure(has_failed))
    }

    fn print(&self, found: &Report, environment: &Environment) -> Result<()> {
        match self.format {
            Format::Text => output::print(&report::text::render(found, environment, output::width())),
            Format::Json => output::print_json(&report::json::render(found)),
            Format::Github => output::print(&report::github::render(found, environment)),
            Format::Sarif => output::print_json(&report::sarif::render(found, environment)),
        }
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
        let family = |(family, rules): &(&str, &[&lint::Rule])| {
            let line = |rule: &&lint::Rule| {
                crate::text::wrap(rule.summary, output::width(), &format!("  {:27} ", rule.name), &" ".repeat(30))
                    + "\n"
            };
            format!("{}\n{}", family.bold(), rules.iter().map(line).collect::<String>())
        };
        output::print(&match self.rule {
            Some(name) => lint::explain(rules::named(&name)?),
            None => rules::FAMILIES.iter().map(family).collect::<Vec<_>>().join("\n"),
        })?;
        Ok(Status::Fine)
    }
}
