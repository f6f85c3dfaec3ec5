#!/bin/sh
# PreToolUse: refuses edits to protected files.
# Usage: protect-files.sh [PATTERN...]
# A pattern is a glob for a file or folder at any depth. Case does not matter.

if ! command -v jq >/dev/null 2>&1; then
  echo "protect-files: jq is not installed, so every edit is refused. Install jq." >&2
  exit 2
fi

# The path from the project, in lower case, with forward slashes and one in front.
if ! file=$(jq -r --arg project "$CLAUDE_PROJECT_DIR" '
  def plain: gsub("\\\\"; "/") | ascii_downcase | split("/")
    | reduce .[] as $part ([]; if $part == ".." then .[:-1] else . + [$part] - ["", "."] end)
    | "/" + join("/");
  "/" + (.tool_input.file_path // .tool_input.notebook_path // "" | plain | ltrimstr(($project | plain) + "/") | ltrimstr("/"))'); then
  echo "protect-files: the event could not be read, so the edit is refused." >&2
  exit 2
fi

if [ $# -eq 0 ]; then
  case $file in */.env.example | */.env.sample | */.env.template) exit 0 ;; esac
  set -- '.env' '.env.*' '*.env' '.git/' '*.lock' '*.lockb' 'package-lock.json' 'npm-shrinkwrap.json' \
    'pnpm-lock.yaml' 'go.sum'
fi

for pattern do
  glob=$(printf '%s' "$pattern" | tr 'A-Z\134' 'a-z/')
  glob=${glob#./}
  glob=${glob#/}
  glob=${glob#\*\*/}
  glob=${glob%/}
  case $file in
    */$glob | */$glob/*)
      printf 'Blocked: %s is protected (%s). Ask the user to change it.\n' "${file#/}" "$pattern" >&2
      exit 2
      ;;
  esac
done
exit 0
