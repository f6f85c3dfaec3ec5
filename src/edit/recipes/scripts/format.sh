#!/bin/sh
# PostToolUse: formats the file that Claude has just changed.
# Usage: format.sh FORMATTER...                 of prettier, biome, ruff, gofmt, rustfmt and swiftformat
#        format.sh --command COMMAND [GLOB...]  the file becomes the last argument of COMMAND

# shellcheck source-path=SCRIPTDIR source=hook-lib.sh
. "$(dirname "$0")/hook-lib.sh"

if ! file=$(inspect '
function check() {}

END {
  file = field("file_path")
  if (file ~ /^([A-Za-z]:|\\\\)/) gsub(/\\/, "/", file)
  print file
}
'); then
  echo "format: awk is missing or could not read the event, so nothing was formatted." >&2
  exit 1
fi
[ -f "$file" ] || exit 0
case $file in /* | ?:/*) ;; *) file=$PWD/$file ;; esac

# The project's own version comes first. The entry is relative, because the colon of a drive would split the PATH.
cd "$CLAUDE_PROJECT_DIR" || exit 1
PATH=node_modules/.bin:$PATH

# A formatter fails on a syntax error. Exit 2 passes its message on to Claude.
run() {
  "$@" "$file" >&2
  case $? in
    0) exit 0 ;;
    127) echo "format: the formatter is not installed, so nothing was formatted." >&2; exit 1 ;;
    *) exit 2 ;;
  esac
}

if [ "$1" = --command ]; then
  command=$2
  shift 2
  [ $# -gt 0 ] || set -- '*'
  for glob do
    case $file in */$glob) run sh -c "$command \"\$1\"" format ;; esac
  done
  exit 0
fi

for formatter do
  case $formatter:${file##*.} in
    prettier:js | prettier:jsx | prettier:[mc]js | prettier:ts | prettier:tsx | prettier:[mc]ts | prettier:json | \
      prettier:json[c5] | prettier:css | prettier:scss | prettier:less | prettier:html | prettier:vue | prettier:md | \
      prettier:mdx | prettier:yaml | prettier:yml | prettier:graphql)
      run prettier --write
      ;;
    biome:js | biome:jsx | biome:[mc]js | biome:ts | biome:tsx | biome:[mc]ts | biome:json | biome:jsonc | biome:css | \
      biome:graphql)
      run biome format --write --no-errors-on-unmatched
      ;;
    ruff:py | ruff:pyi) run ruff format ;;
    gofmt:go) run gofmt -w ;;
    rustfmt:rs)
      # On its own, rustfmt assumes the edition of 2015.
      edition=$(sed -n 's/^edition *= *"\([0-9]*\)".*/\1/p' Cargo.toml 2>/dev/null | head -n 1)
      run rustfmt --edition "${edition:-2021}"
      ;;
    swiftformat:swift) run swiftformat ;;
  esac
done
exit 0
