#!/bin/sh
# SessionStart: tells Claude the state of the git checkout. What is printed here becomes context.

cd "$CLAUDE_PROJECT_DIR" || exit 1
git rev-parse --is-inside-work-tree >/dev/null 2>&1 || exit 0

echo "Branch and uncommitted changes:"
git --no-optional-locks status --short --branch | head -n 30
echo
echo "Recent commits:"
git log --oneline -n 5 2>/dev/null
exit 0
