name: Release
on:
  push:
    tags: ["v*"]
  # Builds and tries every package, and publishes none.
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  wheel:
    strategy:
      matrix:
        include:
          # A static binary runs on every Linux, so its wheel has the tags of both musl and old glibc.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, manylinux: musllinux_1_2, args: --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, manylinux: musllinux_1_2, args: --compatibility manylinux2014 }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        env:
          # So that it starts without the Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
        with:
          rust-toolchain: 1.95.0
          maturin-version: v1.17.3
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.manylinux }}
          args: --release --locked --out dist ${{ matrix.args }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the wheel and run it
        run: |
          pip install --no-index --find-links dist hookctl
          mkdir "$RUNNER_TEMP/project"
          cd "$RUNNER_TEMP/project"
          hookctl add guard-bash
          hookctl run PreToolUse --command 'git push --force' --expect block
          hookctl lint
          hookctl show
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
  assemble:
    needs: wheel
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - env:
          NPM_NAME: ${{ vars.NPM_NAME || 'hookctl' }}
        run: python3 packaging/assemble.py dist --npm-name "$NPM_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: dist
  publish:
    if: github.ref_type == 'tag'
    needs: assemble
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - name: Check that the tag is the version in Cargo.toml
        run: test -f "hookctl-$GITHUB_REF_NAME-linux-x64.tar.gz"
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
