#!/usr/bin/env bash
# Puts the binary of the release that $ACTION_REF names in $INSTALL_ROOT/bin, and says in $GITHUB_OUTPUT whether it did.
set -euo pipefail

build_instead() {
  echo "$1, so hookctl is built from source."
  echo "found=false" >>"$GITHUB_OUTPUT"
  exit 0
}

tag=v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
repository=$GITHUB_SERVER_URL/$ACTION_REPOSITORY

# Commits after a release still carry its version, but their source is no longer that of its binary.
if [ "$ACTION_REF" != "$tag" ]; then
  commits=$(GIT_TERMINAL_PROMPT=0 git ls-remote "$repository" "refs/tags/$tag" "refs/tags/$tag^{}" 2>/dev/null | cut -f1) || true
  if [ -z "$ACTION_REF" ] || ! grep -qxF -- "$ACTION_REF" <<<"$commits"; then
    build_instead "This version of the action is not the release $tag"
  fi
fi

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) platform=linux-x64 ;;
  Linux-ARM64) platform=linux-arm64 ;;
  macOS-X64) platform=darwin-x64 ;;
  macOS-ARM64) platform=darwin-arm64 ;;
  Windows-X64 | Windows-ARM64) platform=win32-x64 ;;
  *) build_instead "There is no binary for $RUNNER_OS on $RUNNER_ARCH" ;;
esac

name=hookctl-$tag-$platform
mkdir -p "$INSTALL_ROOT/bin"
cd "$INSTALL_ROOT"
fetch() { curl --fail --silent --show-error --location --retry 3 --remote-name "$repository/releases/download/$tag/$1"; }
fetch "$name.tar.gz" || build_instead "The release $tag has no binary for $platform"
fetch SHA256SUMS

expected=$(awk -v file="$name.tar.gz" '$2 == file { print $1 }' SHA256SUMS)
actual=$(openssl dgst -sha256 -r "$name.tar.gz" | cut -d' ' -f1)
if [ "$actual" != "$expected" ]; then
  echo "::error::$name.tar.gz does not have the checksum that the release's SHA256SUMS gives"
  exit 1
fi
tar -xzf "$name.tar.gz"
if [ "$platform" = win32-x64 ]; then mv "$name/hookctl.exe" bin/; else mv "$name/hookctl" bin/; fi
echo "found=true" >>"$GITHUB_OUTPUT"
