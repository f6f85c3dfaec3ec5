#!/bin/sh
# Usage: fuzz/run.sh load|splice|matching|script [libFuzzer's flags]
# Fuzzes for ten minutes. The corpus, and any input that fails, are kept in $TMPDIR/hookctl-fuzz.
set -eu
cd "$(dirname "$0")"
target=$1
shift
work=${TMPDIR:-/tmp}/hookctl-fuzz
python3 seed.py "$target" "$work/$target"
# The same versions of the parsers as in a release.
cp ../Cargo.lock .
# They are examples because `cargo install --git` refuses a repository with two packages that have programs.
exec cargo run --example "$target" -- "$work/$target" -artifact_prefix="$work/$target-" \
    -dict=words.dict -max_total_time=600 -max_len=4096 -timeout=5 -entropic=0 "$@"
