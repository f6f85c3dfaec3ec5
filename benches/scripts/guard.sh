#!/usr/bin/env bash
# Refuses commands that would destroy work.
set -euo pipefail

log_dir="${CLAUDE_PROJECT_DIR:-.}/.claude/logs"

deny() {
  mkdir -p "$log_dir"
  printf '%s %s\n' "$(date -u +%FT%TZ)" "$1" >> "$log_dir/guard.log"
  echo "Blocked: $1" >&2
  exit 2
}

if ! command -v jq >/dev/null 2>&1; then
  echo "jq is missing" >&2
  exit 2
fi

input=$(cat)
tool=$(jq -r '.tool_name // empty' <<<"$input")
command=$(jq -r '.tool_input.command // empty' <<<"$input")
[[ $tool == Bash || $tool == PowerShell ]] || exit 0

patterns=('rm -rf /' 'git reset --hard' 'git clean -fd' 'DROP TABLE' 'mkfs')
for pattern in "${patterns[@]}"; do
  if [[ $command == *"$pattern"* ]]; then
    deny "the command holds $pattern"
  fi
done

case $command in
  *'git push'*--force*)
    branch=$(git -C "$CLAUDE_PROJECT_DIR" rev-parse --abbrev-ref HEAD)
    if [[ $branch =~ ^(main|release/.*)$ ]]; then
      deny "forced push to $branch"
    fi
    ;;
  *'npm publish'*) deny "publishing is for the release job" ;;
esac
exit 0
