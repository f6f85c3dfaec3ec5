//! `hookctl test`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use owo_colors::OwoColorize;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{interruptible, load, text};
use crate::cli::{ClaudeFlags, Status, output, read_input};
use crate::lint::report::{github, repository_path};
use crate::lint::{Severity, projects};
use crate::run::{Case, CaseResult, Options, report};
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Environment, Scope, Source, is_plugin};
use crate::text::{Disk, absolute, count, printable, wrap};

const INDENT: &str = "      ";

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl test
  hookctl test push --format github
  hookctl test --cases company.toml --recursive

A case in .claude/hookctl.toml:
  [[test]]
  name = \"refuses a forced push\"
  event = \"PreToolUse\"
  command = [\"git push --force\", \"git push -f\"]
  expect = \"block\"")]
pub struct Test {
    /// Only the cases whose name contains this
    name: Vec<String>,
    /// Run the cases of this file instead of the project's own
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Test every repository and project below this folder; their hooks really run
    #[arg(long, short)]
    recursive: bool,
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

/// The cases of one project, run.
#[derive(Default)]
struct Suite {
    project: PathBuf,
    /// Where the cases are written.
    file: PathBuf,
    results: Vec<CaseResult>,
    notices: Vec<String>,
    /// Why they could not be run. Among many projects, that does not stop the others.
    error: Option<String>,
}

impl Suite {
    fn failed(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| !result.has_passed())
    }

    fn has_passed(&self) -> bool {
        self.error.is_none() && self.failed().next().is_none()
    }
}

impl Test {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let given = self.cases.as_deref().map(|path| self.read_cases(path, environment)).transpose()?;
        let options = Options { in_use: self.with.clone(), ..interruptible()? };
        let suites = match (self.recursive, &given) {
            (true, given) => self.run_below(environment, given.as_ref(), &options)?,
            (false, Some(file)) => vec![self.run_in(environment, file, &options)?],
            (false, None) => {
                let file = HookctlToml::read(&Disk, &environment.project)?;
                self.check(&file, environment)?;
                vec![self.run_in(environment, &file, &options)?]
            }
        };
        match self.format {
            TestFormat::Text if self.recursive => output::print(&overview(&suites, environment))?,
            TestFormat::Text => output::print(&(details(&suites[0]) + &tally(&suites)))?,
            TestFormat::Github => output::print(&(self.annotations(&suites, environment) + &tally(&suites)))?,
            TestFormat::Json => output::print_json(&json(&suites))?,
        }
        if suites.iter().any(|suite| suite.error.is_some()) {
            return Ok(Status::CouldNotRun);
        }
        Ok(Status::from_failure(!suites.iter().all(Suite::has_passed)))
    }

    fn read_cases(&self, path: &Path, environment: &Environment) -> Result<HookctlToml> {
        let file = HookctlToml::parse(read_input(path, environment)?, absolute(&environment.cwd, path))?;
        self.check(&file, environment)?;
        Ok(file)
    }

    /// To run no case is not to pass.
    fn check(&self, file: &HookctlToml, environment: &Environment) -> Result<()> {
        let place = environment.display(&file.path);
        ensure!(!file.test.is_empty(), "there is no [[test]] in {place}; `hookctl run EVENT ... --save NAME` adds one");
        ensure!(!Case::all_in(file, &self.name, environment)?.is_empty(), "no test in {place} has that in its name");
        Ok(())
    }

    fn run_in(&self, environment: &Environment, file: &HookctlToml, options: &Options) -> Result<Suite> {
        let cases = Case::all_in(file, &self.name, environment)?;
        let config = load(environment, &self.claude, &self.scope, true)?;
        Ok(Suite {
            project: environment.project.clone(),
            file: file.path.clone(),
            results: cases.into_iter().map(|case| case.run(&config, options)).collect::<Result<_>>()?,
            notices: config.all_notices(),
            error: None,
        })
    }

    fn run_below(&self, top: &Environment, given: Option<&HookctlToml>, options: &Options) -> Result<Vec<Suite>> {
        let run = |project: PathBuf| {
            let environment = Environment { cwd: project.clone(), ..top.in_project(&project) };
            let suite = match given {
                Some(file) => self.run_in(&environment, file, options),
                None => HookctlToml::read(&Disk, &project).and_then(|own| self.run_in(&environment, &own, options)),
            };
            suite.unwrap_or_else(|error| Suite { project, error: Some(format!("{error:#}")), ..Suite::default() })
        };
        let mut suites: Vec<Suite> = projects_below(top).into_par_iter().map(run).collect();
        ensure!(!options.stop.load(Ordering::Relaxed), "interrupted; the hooks that were running have been ended");
        suites.retain(|suite| suite.error.is_some() || !suite.results.is_empty());
        let wanted = if given.is_some() { "repository or project" } else { "project with such a [[test]]" };
        ensure!(!suites.is_empty(), "there is no {wanted} in or below {}", top.cwd.display());
        Ok(suites)
    }

    fn annotations(&self, suites: &[Suite], environment: &Environment) -> String {
        let mut all = String::new();
        for suite in suites {
            let place = match self.recursive {
                true => format!(" in {}", environment.display(&suite.project)),
                false => String::new(),
            };
            if let Some(error) = &suite.error {
                all += &github::annotation(Severity::Error, &[("title", format!("hookctl test{place}"))], error);
            }
            for result in suite.failed() {
                let properties = [
                    ("file", repository_path(&suite.file, environment)),
                    ("line", result.line.to_string()),
                    ("title", format!("hookctl test{place}: {}", result.name)),
                ];
                let mut lines = result.failures();
                lines.extend(report::lines(&result.telling_trial().playback, 100).into_iter().map(|(_, line)| line));
                all += &github::annotation(Severity::Error, &properties, &lines.join("\n"));
            }
        }
        all
    }
}

/// Every repository counts, since one without settings has no guard at all. A folder within one counts only if it has
/// settings or is a plugin: `.claude/` may hold just a skill.
fn projects_below(top: &Environment) -> Vec<PathBuf> {
    let mut found = projects::and_checkouts_below(&top.cwd);
    found.sort();
    let repositories: Vec<PathBuf> = found.iter().filter(|folder| folder.join(".git").exists()).cloned().collect();
    found.retain(|folder| {
        let is_inner = !repositories.contains(folder) && repositories.iter().any(|root| folder.starts_with(root));
        let has_hooks = || Scope::Project.path(&top.in_project(folder)).exists() || is_plugin(&Disk, folder);
        *folder != top.home && (!is_inner || has_hooks())
    });
    found
}

fn paragraph(text: &str, indent: &str) -> String {
    wrap(&printable(text), output::width(), indent, indent) + "\n"
}

/// Each case of one project, with what the hooks did in those that failed.
fn details(suite: &Suite) -> String {
    let mut page = String::new();
    for result in &suite.results {
        let name = printable(&result.name);
        if result.has_passed() {
            let events = result.trials.len();
            let times = if events > 1 { format!(" ({events} events)") } else { String::new() };
            page += &format!("{}    {name}{times}\n", "ok".green());
        } else {
            page += &format!("{}  {name} (line {})\n", "FAIL".red().bold(), result.line);
            page.extend(result.failures().iter().map(|failure| paragraph(failure, INDENT)));
            page += &format!("\n{}\n", text(&result.telling_trial().playback, INDENT));
        }
    }
    page + &output::notes(&suite.notices)
}

/// Each project, with the cases that failed in it.
fn overview(suites: &[Suite], environment: &Environment) -> String {
    let mut page = String::new();
    for suite in suites {
        let name = environment.display(&suite.project);
        if suite.has_passed() {
            page += &format!("{}    {name}\n", "ok".green());
            continue;
        }
        page += &format!("{}  {name}\n", "FAIL".red().bold());
        for result in suite.failed() {
            page += &paragraph(&format!("{} (line {})", result.name, result.line), INDENT);
            page.extend(result.failures().iter().map(|failure| paragraph(failure, &format!("{INDENT}  "))));
        }
        page.extend(suite.error.iter().chain(&suite.notices).map(|text| paragraph(text, INDENT)));
    }
    let failing = suites.iter().filter(|suite| !suite.has_passed()).count();
    format!("{page}{failing} of {} failed; cases: {}", count(suites.len(), "project"), tally(suites))
}

fn passed_and_failed(suites: &[Suite]) -> (usize, usize) {
    let failed: usize = suites.iter().map(|suite| suite.failed().count()).sum();
    (suites.iter().map(|suite| suite.results.len()).sum::<usize>() - failed, failed)
}

fn tally(suites: &[Suite]) -> String {
    let (passed, failed) = passed_and_failed(suites);
    format!("{passed} passed, {failed} failed\n")
}

fn json(suites: &[Suite]) -> Value {
    let (mut tests, mut projects) = (Vec::new(), Vec::new());
    for suite in suites {
        let project = suite.project.to_string_lossy();
        projects.push(
            json!({"path": project, "passed": suite.has_passed(), "error": suite.error, "notices": suite.notices}),
        );
        tests.extend(suite.results.iter().map(|result| {
            json!({
                "name": result.name, "line": result.line, "project": project, "events": result.trials.len(),
                "passed": result.has_passed(), "failures": result.failures(),
                "run": report::json(&result.telling_trial().playback),
            })
        }));
    }
    let (passed, failed) = passed_and_failed(suites);
    json!({"version": 1, "passed": passed, "failed": failed, "tests": tests, "projects": projects})
}
