#!/usr/bin/env bash
# Formats the file that was changed, and tells Claude if that fails.
set -uo pipefail

file=$(jq -r '.tool_input.file_path // empty')
[ -n "$file" ] && [ -f "$file" ] || exit 0
cd "$CLAUDE_PROJECT_DIR" || exit 0

has() { command -v "$1" >/dev/null 2>&1; }

run() {
  local output
  if ! output=$("$@" 2>&1); then
    echo "$1 failed on $file:" >&2
    echo "$output" | head -n 20 >&2
    exit 2
  fi
}

case "$file" in
  */node_modules/* | */vendor/* | */dist/*) exit 0 ;;
  *.ts | *.tsx | *.js | *.json | *.css) has prettier && run prettier --write "$file" ;;
  *.py) has ruff && run ruff format "$file" ;;
  *.go) has gofmt && run gofmt -w "$file" ;;
  *.rs) has rustfmt && run rustfmt "$file" ;;
esac
exit 0
