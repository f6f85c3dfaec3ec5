#!/usr/bin/env bash
# Lints $TARGET. In a pull request it compares with $BASE, and writes what changed to the step summary.
set -euo pipefail

hookctl=$INSTALL_ROOT/bin/hookctl
read -ra flags <<<"--format github $ARGS"

if [ -n "$BASE" ]; then
  # The checkout need not be the workspace itself.
  if [ -d "$TARGET" ]; then folder=$TARGET; else folder=$(dirname -- "$TARGET"); fi
  # The comparison starts where the branch left the base, which a shallow clone cannot tell.
  if [ "$(git -C "$folder" rev-parse --is-shallow-repository)" = true ]; then
    git -C "$folder" fetch --quiet --no-tags --unshallow origin "$(git -C "$folder" rev-parse HEAD)" "$BASE"
  elif ! git -C "$folder" cat-file -e "$BASE" 2>/dev/null; then
    git -C "$folder" fetch --quiet --no-tags origin "$BASE"
  fi
  if [ -d "$TARGET" ]; then
    "$hookctl" -C "$TARGET" diff "$BASE" --format markdown >>"$GITHUB_STEP_SUMMARY"
  fi
  flags+=(--base "$BASE")
  if [ "$ONLY_NEW" = true ]; then flags+=(--new); fi
fi

exec "$hookctl" lint "${flags[@]}" -- "$TARGET"
