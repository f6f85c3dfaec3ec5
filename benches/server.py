#!/usr/bin/env python3
"""Time `hookctl server` from a keystroke to its diagnostics, and watch its memory over many edits.

    python3 benches/server.py target/release/hookctl [--edits 10000] [--handlers 8]

The project is the one that run.py generates. Needs git and ps. Everything runs with a scratch home.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from run import make_project

Message = dict[str, Any]
# The allocator needs this many edits to reach its working size.
WARM_UP = 200


@dataclass
class Buffer:
    """An open file, and a place in it where one letter makes a finding."""

    path: Path
    line: int
    column: int
    letter: str
    wrong_letter: str

    @classmethod
    def at(cls, path: Path, before: str, wrong_letter: str) -> "Buffer":
        """The letter that follows the first `before` in the file."""
        text = path.read_text()
        offset = text.index(before) + len(before)
        line_start = text.rfind("\n", 0, offset) + 1
        return cls(path, text.count("\n", 0, offset), offset - line_start, text[offset], wrong_letter)


@dataclass
class Measurement:
    milliseconds: dict[str, list[float]]
    megabytes_when_warm: float
    megabytes_at_end: float


class Editor:
    def __init__(self, binary: Path, project: Path, home: Path) -> None:
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "HOOKCTL_MANAGED_DIR": str(home / "managed")}
        self.server = subprocess.Popen(
            [binary, "server"], cwd=project, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.version = 0
        self.send({"id": 1, "method": "initialize", "params": {"rootUri": project.as_uri(), "capabilities": {}}})
        self.receive()
        self.send({"method": "initialized", "params": {}})

    def send(self, message: Message) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Message:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        message: Message = json.loads(self.server.stdout.read(length))
        return message

    def await_diagnostics(self) -> list[Message]:
        """Those for the latest version that was sent."""
        while True:
            parameters = self.receive()["params"]
            if parameters.get("version") == self.version:
                diagnostics: list[Message] = parameters["diagnostics"]
                return diagnostics

    def open(self, path: Path) -> None:
        self.version += 1
        item = {"uri": path.as_uri(), "languageId": "plaintext", "version": self.version, "text": path.read_text()}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        self.await_diagnostics()

    def type_letter(self, buffer: Buffer, letter: str) -> list[Message]:
        self.version += 1
        start, end = ({"line": buffer.line, "character": buffer.column + shift} for shift in (0, 1))
        document = {"uri": buffer.path.as_uri(), "version": self.version}
        changes = [{"range": {"start": start, "end": end}, "text": letter}]
        self.send({"method": "textDocument/didChange", "params": {"textDocument": document, "contentChanges": changes}})
        return self.await_diagnostics()

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.server.pid)])) / 1024

    def close(self) -> None:
        self.send({"id": 2, "method": "shutdown"})
        self.send({"method": "exit"})
        self.server.communicate()


def measure(editor: Editor, buffers: list[Buffer], edits: int) -> Measurement:
    """Breaks and mends each file in turn."""
    for buffer in buffers:
        editor.open(buffer.path)
    milliseconds: dict[str, list[float]] = {buffer.path.name: [] for buffer in buffers}
    megabytes_when_warm = editor.megabytes()
    for number in range(edits):
        buffer, breaks = buffers[number // 2 % len(buffers)], number % 2 == 0
        started = time.perf_counter()
        diagnostics = editor.type_letter(buffer, buffer.wrong_letter if breaks else buffer.letter)
        milliseconds[buffer.path.name].append((time.perf_counter() - started) * 1000)
        has_alarm = any(diagnostic["severity"] <= 2 for diagnostic in diagnostics)
        assert has_alarm == breaks, f"edit {number} of {buffer.path.name} gave {diagnostics}"
        if number == WARM_UP:
            megabytes_when_warm = editor.megabytes()
    return Measurement(milliseconds, megabytes_when_warm, editor.megabytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--handlers", type=int, default=8)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        project = make_project(home / "project", arguments.handlers)
        buffers = [
            Buffer.at(project / ".claude/settings.json", '"matcher": "', "b"),
            Buffer.at(project / ".claude/hooks/0-guard.sh", ".tool_input.", "k"),
        ]
        editor = Editor(arguments.binary.resolve(), project, home)
        result = measure(editor, buffers, arguments.edits)
        editor.close()
    print(f"| Keystroke in ({arguments.handlers} handlers) | Median | 99th percentile |\n|---|---|---|")
    for name, times in result.milliseconds.items():
        print(f"| {name} | {statistics.median(times):.1f} ms | {statistics.quantiles(times, n=100)[-1]:.1f} ms |")
    print(
        f"\nResident memory: {result.megabytes_when_warm:.1f} MB after {WARM_UP} edits, "
        f"{result.megabytes_at_end:.1f} MB after {arguments.edits}."
    )


if __name__ == "__main__":
    main()
