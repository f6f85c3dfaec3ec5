name: hookctl
description: Lint Claude Code hooks, and catch those that a pull request has replaced
inputs:
  path:
    description: The project or plugin to lint
    default: .
  args:
    description: More flags for `hookctl lint`, such as --recursive
    default: ""
runs:
  using: composite
  steps:
    - name: Name this version
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.* build.rs src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/hookctl
        key: hookctl-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Build hookctl
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/hookctl"
    - name: Lint
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        TARGET: ${{ inputs.path }}
        ARGS: ${{ inputs.args }}
      run: |
        echo "$RUNNER_TEMP/hookctl/bin" >> "$GITHUB_PATH"
        read -ra flags <<< "--format github $ARGS"
        if [ -n "$BASE" ]; then
          git cat-file -e "$BASE" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$BASE"
          flags+=(--base "$BASE")
        fi
        "$RUNNER_TEMP/hookctl/bin/hookctl" lint "${flags[@]}" -- "$TARGET"
