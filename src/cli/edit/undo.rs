//! `hookctl undo`

use anyhow::Result;
use clap::Args;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::write_flags::{WriteFlags, load};
use crate::cli::{Format, Status, output};
use crate::edit::{self, UndoStep};
use crate::settings::Environment;
use crate::text::{printable, wrap};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl undo --list
  hookctl undo --dry-run
  hookctl undo")]
pub struct Undo {
    /// List the changes that can be undone from here, the next one first
    #[arg(long, conflicts_with_all = ["forget", "dry_run", "quiet"])]
    list: bool,
    /// Drop the last change from the history and leave the files as they are
    #[arg(long)]
    forget: bool,
    #[command(flatten)]
    write: WriteFlags,
}

impl Undo {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        if self.list {
            return list(&edit::Undo::list(environment), self.write.format).map(|()| Status::Fine);
        }
        let store = self.write.lock(environment)?;
        let (config, undo) = (load(environment)?, edit::Undo::plan(environment, self.forget)?);
        match store {
            Some(store) => store.undo(&undo)?,
            None => edit::check_writable(&undo.change, environment)?,
        }
        self.write.print(&config, undo.change, &[])
    }
}

fn list(steps: &[UndoStep], format: Format) -> Result<()> {
    let time = |step: &UndoStep| Timestamp::try_from(step.time?).ok();
    if format == Format::Json {
        let row = |step: &UndoStep| {
            let time = time(step).map(|time| format!("{time:.0}"));
            json!({"time": time, "summary": step.summary, "files": step.files, "readable": step.is_readable})
        };
        return output::print_json(&json!({"version": 1, "changes": steps.iter().map(row).collect::<Vec<_>>()}));
    }
    if steps.is_empty() {
        return output::print("There is nothing to undo here.\n");
    }
    let (zone, mut text) = (TimeZone::system(), String::new());
    for step in steps {
        let local = time(step).map(|time| time.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M").to_string());
        let start = format!("{:18}", local.unwrap_or_default());
        text += &wrap(&printable(&step.summary), output::width(), &start, &" ".repeat(start.len()));
        text.push('\n');
    }
    output::print(&text)
}
