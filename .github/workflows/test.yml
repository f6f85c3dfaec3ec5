name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - if: runner.os != 'Windows'
        run: .ci/run
      # The tests that start hooks need a Unix shell, so Windows gets the unit tests and the main job.
      - if: runner.os == 'Windows'
        run: |
          cargo test --locked --lib
          cargo build --locked
          mkdir "$RUNNER_TEMP/project"
          for words in "add block-rm" lint show undo; do
            read -ra arguments <<< "$words"
            target/debug/hookctl -C "$RUNNER_TEMP/project" "${arguments[@]}"
          done
