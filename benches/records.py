#!/usr/bin/env python3
"""Time `hookctl log` and `replay` on made-up transcripts, beside jq. Prints the table of docs/log.md.

    python3 benches/records.py target/release/hookctl [--megabytes 1000]

Needs jq, a Unix, and that much room in the temporary folder. Times are by the clock, the best of three
runs with the files in the page cache; jq is run once. Everything runs with a scratch home.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import perf_counter

Record = dict[str, object]

SESSION_BYTES = 10_000_000
LONG_LINE_BYTES = 50_000_000
SOURCE_LINE = '    let message = format!("{name}: {count} items", name = item.name());\n'
HOOKS = {"PreToolUse": "echo checked", "PostToolUse": "echo formatted"}
# The least that answers the same question: it only picks the hooks' records out.
JQ_FILTER = "select(.attachment.hookEvent) | .attachment | [.hookEvent, .command, .durationMs]"


@dataclass
class Cost:
    seconds: float
    megabytes: float


def call(number: int, output_bytes: int) -> Iterator[Record]:
    """The records of one tool call, with the fields and in the order that Claude Code writes them."""
    call_id = f"toolu_{uuid.uuid4().hex}"
    output = SOURCE_LINE * (output_bytes // len(SOURCE_LINE))
    use = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": f"cat src/{number % 2000}.rs"}}
    usage = {"input_tokens": 3, "cache_read_input_tokens": 52000, "output_tokens": 90, "service_tier": "standard"}
    message = {"model": "claude-opus-5-6", "type": "message", "role": "assistant", "content": [use], "usage": usage}
    yield {"message": message, "type": "assistant"}
    yield hook_run("PreToolUse", call_id, number)
    result = {"tool_use_id": call_id, "type": "tool_result", "content": output, "is_error": False}
    response = {"stdout": output, "stderr": "", "interrupted": False}
    yield {"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": response}
    yield hook_run("PostToolUse", call_id, number)


def hook_run(event: str, call_id: str, number: int) -> Record:
    names = {"type": "hook_success", "hookName": f"{event}:Bash", "toolUseID": call_id, "hookEvent": event}
    run = {"stdout": "done\n", "stderr": "", "exitCode": 0, "command": HOOKS[event], "durationMs": 20 + number % 90}
    return {"attachment": names | run, "type": "attachment"}


def write_session(path: Path, project: Path, output_bytes: int) -> None:
    time = datetime.now(UTC) - timedelta(days=2)
    common = {"cwd": str(project), "sessionId": path.stem, "version": "2.1.358", "gitBranch": "main"}
    with path.open("w") as file:
        number = 0
        while file.tell() < SESSION_BYTES:
            number += 1
            for record in call(number, output_bytes):
                time += timedelta(seconds=1)
                stamp = {"uuid": str(uuid.uuid4()), "timestamp": time.isoformat(timespec="milliseconds")}
                whole = {"parentUuid": str(uuid.uuid4()), "isSidechain": False} | record | stamp | common
                print(json.dumps(whole, separators=(",", ":")), file=file)


def write_long_line(path: Path, project: Path) -> None:
    """In pieces, because a child's peak memory starts from its parent's."""
    use = {"type": "tool_use", "id": "toolu_1", "name": "Write", "input": {"file_path": "a", "content": "CONTENT"}}
    stamp = datetime.now(UTC).isoformat()
    record = {"type": "assistant", "message": {"content": [use]}, "timestamp": stamp, "cwd": str(project)}
    before, after = json.dumps(record).split("CONTENT")
    piece = json.dumps(SOURCE_LINE)[1:-1]
    with path.open("w") as file:
        file.write(before)
        file.writelines(piece for _ in range(LONG_LINE_BYTES // len(piece)))
        print(after, file=file)


def cost_of(command: list[str], env: dict[str, str]) -> Cost:
    started = perf_counter()
    child = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    unit = 1e6 if os.uname().sysname == "Darwin" else 1e3
    return Cost(perf_counter() - started, usage.ru_maxrss / unit)


def measure(binary: Path, name: str, files: int, write: Callable[[Path, Path], None]) -> str:
    """One row of the table. `write` is given the path of a transcript and the project."""
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch).resolve() / "home", Path(scratch).resolve() / "project"
        folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project))
        folder.mkdir(parents=True)
        (project / ".claude").mkdir(parents=True)
        groups = {event: [{"hooks": [{"type": "command", "command": line}]}] for event, line in HOOKS.items()}
        (project / ".claude/settings.json").write_text(json.dumps({"hooks": groups}))
        paths = [folder / f"{uuid.uuid4()}.jsonl" for _ in range(files)]
        for path in paths:
            write(path, project)
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "HOOKCTL_MANAGED_DIR": str(home / "managed")}

        def best(*words: str) -> Cost:
            runs = [cost_of([str(binary), "-C", str(project), *words], env) for _ in range(3)]
            return min(runs, key=lambda cost: cost.seconds)

        log, replay = best("log"), best("replay", "--dry-run")
        jq = cost_of(["jq", "-c", JQ_FILTER, *map(str, paths)], env)
        size = sum(path.stat().st_size for path in paths) / 1e6
    costs = " | ".join(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (log, replay, jq))
    return f"| {name}, {size:,.0f} MB | {costs} | {jq.seconds / log.seconds:.0f}x |"


def table(binary: Path, megabytes: int) -> Iterator[str]:
    files = max(1, megabytes * 1_000_000 // SESSION_BYTES)
    yield "| Transcripts | `log` | `replay --dry-run` | jq | jq / `log` |\n|---|---|---|---|---|"
    yield measure(binary, "Calls with 5 KB of output", files, lambda path, project: write_session(path, project, 5000))
    yield measure(binary, "Calls without output", files, lambda path, project: write_session(path, project, 0))
    yield measure(binary, "One line", 1, write_long_line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    arguments = parser.parse_args()
    for row in table(arguments.binary.resolve(), arguments.megabytes):
        print(row, flush=True)


if __name__ == "__main__":
    main()
