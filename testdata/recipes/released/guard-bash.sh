#!/bin/sh
# PreToolUse: refuses shell commands that fit a dangerous pattern.
# Usage: guard-bash.sh [REGEX...]   (added to the patterns below)
# It catches accidents. It is no sandbox: a command can always be spelt another way.

if ! command -v jq >/dev/null 2>&1; then
  echo "guard-bash: jq is not installed, so every command is refused. Install jq." >&2
  exit 2
fi

# In a pattern, START is where a command begins, ARGS any of its arguments, and STOP the end of a word.
if ! reason=$(jq -r --arg extra "$(printf '%s\n' "$@")" '
  def expand:
    gsub("START"; "(^|[;&|(`\\n]|\\b(sudo|xargs|then|do) )\\s*(\\w+=\\S* +)*(\\S*/)?")
    | gsub("ARGS"; "( +[^ ;&|\\n]+)*? +") | gsub("STOP"; "([\\s;&|)]|$)");
  (.tool_input.command // "") as $command
  | [
      ["STARTrmARGS(-[a-zA-Z]*[rR][a-zA-Z]*|--recursive)ARGS\"?(/|~/?|\\.\\.?/?|\\$\\{?HOME\\}?\"?/?|/(etc|usr|var|home|Users)/?|\\*)\\*?\"?STOP", "it deletes a whole root, home or working folder"],
      ["STARTgitARGSpushARGS(--force|-[a-z]*f[a-z]*|\\+\\S+)STOP", "a forced push overwrites what others have pushed; use --force-with-lease"],
      ["STARTgitARGSresetARGS--hardSTOP", "it throws away uncommitted work"],
      ["STARTgitARGScleanARGS(--force|-[a-zA-Z]*f[a-zA-Z]*)STOP", "it deletes untracked files"],
      ["START(curl|wget) [^;&\\n]*\\| *(sudo +)?(ba|z|da)?shSTOP", "it runs a download unread"],
      ["STARTmkfs\\b|STARTddARGSof=/dev/(?!null)|> */dev/(sd|nvme|disk)", "it overwrites a disk"],
      ["STARTchmodARGS0?777STOP", "it lets everybody write to the files"],
      [":\\(\\) *\\{ *: *\\| *: *& *\\} *; *:", "it is a fork bomb"],
      ["(?i)\\bdrop +(database|schema|table)\\b", "it drops a database or a table"]
    ]
  | map(.[0] |= expand) + ($extra | split("\n") | map(select(. != "") | [., "it fits the pattern " + .]))
  | first(.[] | select(.[0] as $pattern | $command | test($pattern)) | .[1])'); then
  echo "guard-bash: the event or a pattern could not be read, so this command is refused." >&2
  exit 2
fi

if [ -n "$reason" ]; then
  printf 'Blocked: %s. Ask the user if this is really needed.\n' "$reason" >&2
  exit 2
fi
exit 0
