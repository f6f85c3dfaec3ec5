#!/bin/bash
cmd=$(jq -r .tool_input.command)
code=0
if echo "$cmd" | grep -q 'rm -rf'; then
  echo "Blocked" >&2
  code=2
fi
exit $code
