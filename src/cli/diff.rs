//! `hookctl diff`

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::show::ListedHook;
use super::{Status, output};
use crate::audit::Effect;
use crate::audit::report::effect_json;
use crate::diff::{self, Changes, HookChange, Line, ScriptChange, SettingChange, report};
use crate::settings::Environment;

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl diff
  hookctl diff origin/main --exit-code
  hookctl diff main..feature --format markdown")]
pub struct Diff {
    /// Compare with where HEAD branched off from this revision; A..B compares two commits [default: HEAD]
    #[arg(value_name = "REF|A..B")]
    base: Option<String>,
    /// Exit with 1 if anything has changed
    #[arg(long)]
    exit_code: bool,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

impl Diff {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let changes = diff::changes(environment, self.base.as_deref())?;
        let base = self.base.as_deref().unwrap_or("HEAD");
        match self.format {
            Format::Text => output::print(&report::text(&changes, base, environment, output::width()))?,
            Format::Markdown => output::print(&report::markdown(&changes, base, environment))?,
            Format::Json => output::print_json(&json(&changes, base))?,
        }
        Ok(Status::from_failure(self.exit_code && !changes.is_empty()))
    }
}

fn json(changes: &Changes, base: &str) -> Value {
    let effects = |effects: &[Effect]| Value::from_iter(effects.iter().map(effect_json));
    let line = |line: &Line| json!({"change": if line.is_added { "added" } else { "removed" }, "line": line.number, "text": line.text});
    let script = |script: &ScriptChange| {
        json!({
            "file": script.path.to_string_lossy(),
            "renamed_from": script.renamed_from.as_ref().map(|path| path.to_string_lossy()),
            "lines": Value::from_iter(script.lines.iter().map(line)),
        })
    };
    let hook = |change: &HookChange| {
        json!({
            "change": change.kind,
            "details": change.details,
            "hook": ListedHook::from(&change.hook),
            "effects": effects(&change.effects),
            "scripts": Value::from_iter(change.scripts.iter().map(|change| script(change))),
        })
    };
    let setting = |change: &SettingChange| {
        json!({
            "change": change.kind,
            "name": change.name,
            "details": change.details,
            "effects": effects(&change.effects),
            "scripts": Value::from_iter(change.scripts.iter().map(|change| script(change))),
            "file": change.place.file.to_string_lossy(),
            "line": change.place.line,
        })
    };
    json!({
        "version": 1,
        "base": base,
        "changes": Value::from_iter(changes.hooks.iter().map(hook)),
        "settings": Value::from_iter(changes.settings.iter().map(setting)),
    })
}
