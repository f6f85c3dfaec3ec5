//! The flags that `add` has for recipes.

use anyhow::{Result, ensure};
use clap::Args;

use crate::claude::Event;
use crate::edit::recipes::{Formatter, Options};
use crate::platform::Platform;

#[derive(Args)]
#[command(next_help_heading = "Recipe options")]
pub struct RecipeFlags {
    /// notification: the system to write it for [default: this one; in a shared file, all]
    #[arg(long, value_enum, requires = "recipe")]
    platform: Option<Platform>,
    /// format: one or more formatters; --command takes any other [default: the project's biome, else prettier]
    #[arg(long, value_enum, value_delimiter = ',', requires = "recipe")]
    formatter: Vec<Formatter>,
    /// protect-files: a glob in place of the defaults. guard-bash: one more regular expression. format: the files for
    /// --command
    #[arg(long, requires = "recipe", allow_hyphen_values = true)]
    pattern: Vec<String>,
    /// Guards: a command or path to let through, such as 'rm -rf node_modules'; repeat it for more
    #[arg(long, value_name = "GLOB", requires = "recipe", allow_hyphen_values = true)]
    allow: Vec<String>,
    /// Guards: ask the user instead of refusing
    #[arg(long, value_name = "BOOL", requires = "recipe", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ask: Option<bool>,
    /// protect-files: also refuse to read secrets, such as .env and private keys
    #[arg(long, value_name = "BOOL", requires = "recipe", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    secrets: Option<bool>,
    /// Drop the options that the recipe was added with; otherwise those that are not given again stay
    #[arg(long, requires = "recipe")]
    reset: bool,
}

impl RecipeFlags {
    /// The other three are flags that `add` has for any hook.
    pub fn options(self, matcher: Option<String>, event: Option<&str>, command: Option<String>) -> Result<Options> {
        for text in self.pattern.iter().chain(&self.allow) {
            ensure!(!text.contains('\n'), "a pattern must be on one line; repeat the flag to give several");
        }
        ensure!(command.as_ref().is_none_or(|command| !command.trim().is_empty()), "--command is empty");
        Ok(Options {
            platform: self.platform,
            matcher,
            event: event.map(Event::parse).transpose()?,
            formatters: self.formatter,
            command,
            patterns: self.pattern,
            allowed: self.allow,
            ask: self.ask,
            secrets: self.secrets,
            reset: self.reset,
        })
    }
}
