//! Short ways to write the examples of rules.

/// A settings file with one command hook, which has these JSON fields.
macro_rules! hook {
    ($event:literal, "", $fields:literal) => {
        hook!(@ $event, "", $fields)
    };
    ($event:literal, $matcher:literal, $fields:literal) => {
        hook!(@ $event, concat!("\"matcher\": \"", $matcher, "\", "), $fields)
    };
    (@ $event:literal, $matcher:expr, $fields:literal) => {
        (
            ".claude/settings.json",
            concat!("{\"hooks\": {\"", $event, "\": [{", $matcher, "\"hooks\": [\n  {\"type\": \"command\", ", $fields, "}\n]}]}}"),
        )
    };
}

/// A project with one hook that runs this script.
macro_rules! script {
    ($event:literal, $matcher:tt, $code:literal) => {
        &[
            hook!($event, $matcher, r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/check.sh""#),
            (".claude/hooks/check.sh", $code),
        ]
    };
}

/// Sound settings that need no script.
pub const CHECK_SETTINGS: (&str, &str) = (
    ".claude/settings.json",
    r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
);

/// Sound settings that run [`GUARD_SCRIPT`].
pub const GUARD_HOOK: (&str, &str) =
    hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#);

/// A sound guard, for the examples of rules that are about something else.
pub const GUARD_SCRIPT: (&str, &str) = (
    ".claude/hooks/guard.sh",
    r#"#!/bin/sh
if jq -r .tool_input.command | grep -q "rm -rf"; then
  echo "Blocked: recursive delete" >&2
  exit 2
fi
"#,
);
