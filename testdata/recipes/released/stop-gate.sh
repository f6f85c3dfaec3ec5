#!/bin/sh
# Stop: sends Claude back to work if a command fails.
# Usage: stop-gate.sh COMMAND

# Claude has been sent back once already. Asking again could go on for ever.
if grep -q '"stop_hook_active"[[:space:]]*:[[:space:]]*true'; then
  exit 0
fi

cd "$CLAUDE_PROJECT_DIR" || exit 1
if ! output=$(sh -c "$1" 2>&1 </dev/null); then
  printf 'The check failed: %s\nFix this before you stop.\n' "$1" >&2
  printf '%s\n' "$output" | tail -n 40 >&2
  exit 2
fi
exit 0
