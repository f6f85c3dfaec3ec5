//! Faults that only PowerShell has. The rules about scripts apply to it as well.

/// A project with one guard that runs this PowerShell script.
macro_rules! guard {
    ($code:literal) => {
        &[super::GUARD_HOOK, (".claude/hooks/guard.ps1", $code)]
    };
}

mod event_not_parsed;
mod exit_not_reached;
mod expanded_by_sh;
mod input_variable;
mod json_depth;
mod missing_env;
mod script_not_called;

use crate::lint::{Context, Rule, Run};
use crate::script::Misuse;

pub static RULES: &[&Rule] = &[
    &missing_env::RULE,
    &expanded_by_sh::RULE,
    &script_not_called::RULE,
    &input_variable::RULE,
    &event_not_parsed::RULE,
    &exit_not_reached::RULE,
    &json_depth::RULE,
];

const GUARD_HOOK: (&str, &str) = hook!(
    "PreToolUse",
    "Bash|PowerShell",
    r#""shell": "powershell", "command": "& \"$env:CLAUDE_PROJECT_DIR/.claude/hooks/guard.ps1\"""#
);

const GUARD_SCRIPT: (&str, &str) = (
    ".claude/hooks/guard.ps1",
    r#"$data = [Console]::In.ReadToEnd() | ConvertFrom-Json
if ($data.tool_input.command -match 'push\s+--force') {
    [Console]::Error.WriteLine('Blocked: force push')
    exit 2
}
"#,
);

fn misuses<'c, 'a>(context: &'c Context<'a>) -> impl Iterator<Item = (&'c Run<'a>, Misuse)> {
    context.runs().iter().flat_map(|run| run.facts.powershell.misuses.iter().map(move |misuse| (run, *misuse)))
}
