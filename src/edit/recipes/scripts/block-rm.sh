#!/bin/sh
# PreToolUse: denies deletes that are both recursive and forced, in Bash and PowerShell.
# Usage: block-rm.sh [--ask] [--allow GLOB]...

library=$(dirname "$0")/hook-lib.sh
[ -f "$library" ] || { echo "block-rm: hook-lib.sh is missing, so this call is refused unchecked." >&2; exit 2; }
# shellcheck source-path=SCRIPTDIR source=hook-lib.sh
. "$library"
read_options "$@"

if ! found=$(inspect '
function check() {
  if (is_delete() && is_recursive && is_forced && !is_allowed()) found = "yes"
}

END {
  check_commands()
  print found
}
'); then
  echo "block-rm: awk is missing or could not read the event, so this command is refused unchecked." >&2
  exit 2
fi

[ -n "$found" ] || exit 0
[ -z "$ask" ] || decide ask "Careful: this is a recursive forced delete."
decide deny "Recursive forced deletes are blocked here. Delete the files by name, or ask the user."
