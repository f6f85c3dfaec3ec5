#!/bin/sh
# Runs each executable in the folder EVENT.d beside this script, in the order of their names.
# Usage: dispatcher.sh EVENT
# Each gets the event on stdin. The first to block, by exit 2 or by JSON, ends the run.
# Claude Code reads one JSON object only, so of the others an "ask" is passed on, or else the first.

folder=$(dirname "$0")/$1.d
event=$(cat)
json='' text='' status=0

for script in "$folder"/*; do
  [ -f "$script" ] && [ -x "$script" ] || continue
  output=$(printf '%s\n' "$event" | "$script")
  result=$?
  [ "$result" -eq 0 ] || status=$result
  case $result:$(printf '%s' "$output" | tr -d ' \t\r\n') in
    2:* | *:\{*':"deny"'* | *:\{*'"decision":"block"'* | *:\{*'"continue":false'*)
      printf '%s\n' "$output"
      exit "$result"
      ;;
    *:\{*'"permissionDecision":"ask"'*) json=$output ;;
    *:\{*) json=${json:-$output} ;;
    *:?*) text=$(printf '%s\n%s' "$text" "$output") ;;
  esac
done

printf '%s\n' "${json:-$text}"
exit "$status"
