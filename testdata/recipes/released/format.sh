#!/bin/sh
# PostToolUse: formats the file that Claude has just changed.
# Usage: format.sh prettier|ruff|gofmt|rustfmt|swiftformat

need() {
  command -v "$1" >/dev/null 2>&1 && return
  echo "format: $1 is not installed, so nothing was formatted." >&2
  exit 1
}

need jq
formatter=$1
file=$(jq -r '.tool_input.file_path // empty')
[ -f "$file" ] || exit 0
case $file in -*) file=./$file ;; esac

case $formatter:${file##*.} in
  prettier:js | prettier:jsx | prettier:mjs | prettier:cjs | prettier:ts | prettier:tsx | prettier:mts | prettier:cts | \
    prettier:json | prettier:jsonc | prettier:json5 | prettier:css | prettier:scss | prettier:less | prettier:html | \
    prettier:vue | prettier:md | prettier:mdx | prettier:yaml | prettier:yml | prettier:graphql)
    # The project's own version comes first.
    PATH=$CLAUDE_PROJECT_DIR/node_modules/.bin:$PATH
    set -- prettier --write
    ;;
  ruff:py | ruff:pyi) set -- ruff format ;;
  gofmt:go) set -- gofmt -w ;;
  rustfmt:rs)
    # On its own, rustfmt assumes the edition of 2015.
    edition=$(sed -n 's/^edition *= *"\(.*\)".*/\1/p' "$CLAUDE_PROJECT_DIR/Cargo.toml" 2>/dev/null | head -n 1)
    set -- rustfmt --edition "${edition:-2021}"
    ;;
  swiftformat:swift) set -- swiftformat ;;
  *) exit 0 ;;
esac

need "$1"
# A formatter fails on a syntax error. Exit 2 passes its message on to Claude.
"$@" "$file" >&2 || exit 2
