- id: hookctl
  name: hookctl lint
  description: Lint Claude Code hooks and their scripts
  language: rust
  entry: hookctl lint .
  # A hook's script can be anywhere in the repository.
  always_run: true
  pass_filenames: false
