//! `hookctl diff`

use anyhow::Result;
use clap::Args;
use owo_colors::{OwoColorize, Style};
use serde_json::json;

use super::show::ListedHook;
use super::{Format, Status, output};
use crate::diff::{self, Difference, Kind};
use crate::settings::Environment;
use crate::text::{count, printable, shorten, wrap};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl diff
  hookctl diff origin/main --exit-code")]
pub struct Diff {
    /// Compare with where HEAD branched off from this git revision [default: HEAD]
    #[arg(value_name = "REF")]
    base: Option<String>,
    /// Exit with 1 if anything has changed
    #[arg(long)]
    exit_code: bool,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Diff {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let differences = diff::differences(environment, self.base.as_deref())?;
        let base = self.base.as_deref().unwrap_or("HEAD");
        if self.format == Format::Json {
            let row = |found: &Difference| json!({"change": found.kind, "details": found.details, "hook": ListedHook::from(&found.hook)});
            output::print_json(
                &json!({"version": 1, "base": base, "changes": differences.iter().map(row).collect::<Vec<_>>()}),
            )?;
        } else {
            let total = if differences.is_empty() { "No hook".into() } else { count(differences.len(), "hook") };
            let width = output::width();
            let described: String = differences.iter().map(|found| describe(found, environment, width)).collect();
            output::print(&format!("{described}{total} changed since {}.\n", printable(base)))?;
        }
        Ok(Status::from_failure(self.exit_code && !differences.is_empty()))
    }
}

fn describe(Difference { kind, hook, details }: &Difference, environment: &Environment, width: usize) -> String {
    const INDENT: &str = "          ";
    let style = match kind {
        Kind::Removed | Kind::Disabled | Kind::Weakened => Style::new().red(),
        Kind::Added | Kind::Enabled => Style::new().green(),
        Kind::Changed => Style::new().yellow(),
    };
    let heading = format!("{}  {}", hook.event_name, hook.trigger());
    let place = format!("{}:{}", environment.display(&hook.file.path), hook.line());
    // A reviewer must see all that a hook runs, so it is never cut.
    let lines = [hook.handler.summary(), place].into_iter().chain(details.iter().map(|detail| format!("- {detail}")));
    let lines: String = lines.map(|line| wrap(&printable(&line), width, INDENT, INDENT) + "\n").collect();
    format!("{:10}{}\n{lines}\n", kind.name().style(style.bold()), shorten(&printable(&heading), width - INDENT.len()))
}
