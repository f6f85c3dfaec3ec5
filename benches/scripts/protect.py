#!/usr/bin/env python3
"""Refuses edits to secrets and generated files."""

import fnmatch
import json
import os
import re
import sys
from pathlib import Path

PROTECTED = [".env", ".env.*", "*.pem", "*.lock", "generated/*"]
SECRET = re.compile(r"(api[_-]?key|password)\s*=\s*['\"][^'\"]{8,}", re.IGNORECASE)


def deny(reason):
    output = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    print(json.dumps({"hookSpecificOutput": output}))
    return 0


def relative(path):
    root = Path(os.environ.get("CLAUDE_PROJECT_DIR", "."))
    try:
        return str(Path(path).resolve().relative_to(root))
    except ValueError:
        return path


def main():
    try:
        event = json.load(sys.stdin)
    except json.JSONDecodeError as error:
        print(f"Unreadable event: {error}", file=sys.stderr)
        return 2
    tool_input = event.get("tool_input", {})
    path = relative(tool_input.get("file_path", ""))
    for pattern in PROTECTED:
        if fnmatch.fnmatch(path, pattern):
            return deny(f"{path} is protected")
    text = tool_input.get("content") or tool_input.get("new_string") or ""
    if SECRET.search(text):
        return deny("This looks like a secret")
    return 0


if __name__ == "__main__":
    sys.exit(main())
