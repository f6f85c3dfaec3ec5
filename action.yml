name: hookctl
description: Lint Claude Code hooks, and show reviewers what a pull request changes in them
inputs:
  path:
    description: The project or plugin to lint, from the workspace
    default: .
  new:
    description: In a pull request, report only findings that its base does not have
    default: "false"
  args:
    description: More flags for `hookctl lint`, such as --recursive
    default: ""
runs:
  using: composite
  steps:
    - name: Download hookctl
      id: release
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INSTALL_ROOT: ${{ runner.temp }}/hookctl
      run: bash "$GITHUB_ACTION_PATH/packaging/action/download.sh"
    - name: Name this source
      id: source
      if: steps.release.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=hookctl-$RUNNER_OS-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/hookctl
        key: ${{ steps.source.outputs.key }}
    - name: Build hookctl
      id: build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        toolchain=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
        rustup toolchain install "$toolchain" --profile minimal --no-self-update
        cargo "+$toolchain" install --locked --path . --root "$RUNNER_TEMP/hookctl"
    # Saved here and not at the job's end, which a failing lint would never reach.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/hookctl
        key: ${{ steps.source.outputs.key }}
    - name: Lint
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        INSTALL_ROOT: ${{ runner.temp }}/hookctl
        ONLY_NEW: ${{ inputs.new }}
        TARGET: ${{ inputs.path }}
      run: |
        echo "$INSTALL_ROOT/bin" >> "$GITHUB_PATH"
        bash "$GITHUB_ACTION_PATH/packaging/action/lint.sh"
