# A hook's script can be anywhere in the repository, so both always run.
- id: hookctl
  name: hookctl lint
  description: Lint Claude Code hooks and their scripts. Builds hookctl's wheel once, from the locked versions
  language: python
  entry: hookctl lint .
  always_run: true
  pass_filenames: false
- id: hookctl-system
  name: hookctl lint
  description: Lint Claude Code hooks and their scripts, with the hookctl that is on the PATH
  language: system
  entry: hookctl lint .
  always_run: true
  pass_filenames: false
