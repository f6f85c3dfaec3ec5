//! `hookctl self-check`

use std::path::Path;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Status, output, read_input};
use crate::platform::real_path;
use crate::self_check::{self, ToolEvent};
use crate::settings::{Environment, project};
use crate::text::Disk;

#[derive(Args)]
#[command(after_help = "Example:
  hookctl self-check < event.json")]
pub struct SelfCheck {}

impl SelfCheck {
    /// Always fine: any other status would reach Claude or the user as a failed hook, on every call.
    pub fn run(self, environment: &Environment) -> Result<Status> {
        if let Err(error) = check(environment) {
            output::print_error(&error);
        }
        Ok(Status::Fine)
    }
}

fn check(environment: &Environment) -> Result<()> {
    let event: ToolEvent = serde_json::from_str(read_input(Path::new("-"), environment)?.as_str())?;
    // A hook's working folder follows Claude's `cd`, so that is only the second best.
    let project = std::env::var_os("CLAUDE_PROJECT_DIR")
        .and_then(|folder| real_path(folder.as_ref()).ok())
        .or_else(|| Some(project::find(&Disk, &real_path(event.cwd.as_ref()?).ok()?, &environment.home)))
        .unwrap_or(environment.project.clone());
    let environment = Environment { cwd: project.clone(), ..environment.in_project(&project) };
    let Some(message) = self_check::message(&event, &environment)? else { return Ok(()) };
    output::print_json(
        &json!({"hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": message}}),
    )
}
