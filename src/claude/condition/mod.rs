//! A handler's `if`: one permission rule, `Tool` or `Tool(pattern)`.

mod ambiguity;
mod bash;
mod commands;
mod names;
mod path;
mod powershell;
mod wrappers;

pub use powershell::cmdlet;

use std::cell::OnceCell;
use std::path::Path;

use super::{tool, wildcard};

/// No tool has this name, so a handler with it as its `if` never runs and shows no error.
const DISABLED: &str = "Disabled";

/// The `if` that switches a handler off and remembers its former condition.
pub fn switched_off(condition: Option<&str>) -> String {
    condition.map_or(DISABLED.to_owned(), |condition| format!("{DISABLED}({condition})"))
}

/// The former condition, possibly empty, if `condition` switches its handler off.
pub fn switched_on(condition: &str) -> Option<&str> {
    match condition.strip_prefix(DISABLED)? {
        "" => Some(""),
        rest => rest.strip_prefix('(')?.strip_suffix(')'),
    }
}

#[derive(Debug, PartialEq)]
pub struct Rule<'a> {
    pub tool: &'a str,
    /// `None` if any call of the tool will do.
    pub pattern: Option<String>,
}

/// A tool call, and the folders that file patterns are relative to.
pub struct Call<'a> {
    pub tool: &'a str,
    /// The value of the tool's [`tool::subject_field`].
    pub subject: Option<&'a str>,
    /// For a file tool, its path with symlinks resolved.
    pub real_path: Option<&'a Path>,
    pub cwd: &'a Path,
    pub project: &'a Path,
    pub home: &'a Path,
    pub command_line: OnceCell<bash::CommandLine>,
}

impl<'a> Rule<'a> {
    /// Never fails: text that is no rule is the name of a tool that does not exist.
    pub fn parse(text: &'a str) -> Self {
        let parts = text.strip_suffix(')').and_then(|open| open.split_once('(')).filter(|(tool, _)| !tool.is_empty());
        let Some((tool, pattern)) = parts else { return Self { tool: text, pattern: None } };
        let unescaped = pattern.replace(r"\(", "(").replace(r"\)", ")").replace(r"\\", r"\");
        Self { tool, pattern: Some(unescaped).filter(|pattern| !matches!(pattern.as_str(), "" | "*")) }
    }

    pub fn matches(&self, call: &Call) -> bool {
        if !tool::names_of(call.tool).any(|name| name == self.tool) {
            return false;
        }
        let Some(pattern) = &self.pattern else { return true };
        let Some(subject) = call.subject else { return false };
        match tool::subject_field(call.tool) {
            Some("command") if call.tool == "PowerShell" => powershell::matches(pattern, subject),
            Some("command") => {
                call.command_line.get_or_init(|| bash::CommandLine::read(subject, call.home)).matches(pattern)
            }
            Some("pattern") => wildcard::matches(pattern, subject),
            Some(_) => path::matches(pattern, subject, call),
            None => false,
        }
    }
}
