#!/usr/bin/env python3
"""Time hookctl with hyperfine, and `lint` against agnix. Prints the tables of docs/performance.md.

    python3 benches/run.py target/release/hookctl [lint] [commands] [scale]

Needs git and hyperfine, and agnix for `lint`. Everything runs in a scratch folder with a scratch home.
"""

import json
import os
import pty
import select
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

SCRIPTS = Path(__file__).with_name("scripts")
KINDS = [
    ("PreToolUse", "Bash|PowerShell", "guard.sh"),
    ("PreToolUse", "Edit|Write", "protect.py"),
    ("PostToolUse", "Edit|Write", "format.sh"),
    ("UserPromptSubmit", None, "context.js"),
]
ROUNDS = 5


def make_project(folder: Path, handlers: int) -> Path:
    """A committed project in which every handler has a script of its own. Neither linter finds a fault in it."""
    scripts = folder / ".claude/hooks"
    scripts.mkdir(parents=True)
    hooks: dict[str, list[dict]] = {}
    for number in range(handlers):
        event, matcher, name = KINDS[number % len(KINDS)]
        script = scripts / f"{number}-{name}"
        script.write_text(f"{(SCRIPTS / name).read_text()}{'//' if name.endswith('js') else '#'} {number}\n")
        script.chmod(0o755)
        handler = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/{script.name}', "timeout": 30}
        hooks.setdefault(event, []).append(({"matcher": matcher} if matcher else {}) | {"hooks": [handler]})
    (folder / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}, indent=2) + "\n")
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for words in (["init", "-q", "--template="], ["add", "-A"], ["commit", "-qm", "hooks"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)
    return folder


def medians(folder: Path, commands: list[list[str]], prepare: str = "") -> list[float]:
    """Milliseconds. The commands take turns, so that a busy moment hits them alike."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as export:
        flags = ["-N", "-i", "--warmup", "2", "--runs", "20", "--export-json", export.name]
        flags += ["--prepare", shlex.join(["sh", "-c", prepare])] if prepare else []
        for _ in range(ROUNDS):
            subprocess.run(["hyperfine", *flags, *map(shlex.join, commands)], cwd=folder, check=True, capture_output=True)
            for series, result in zip(times, json.loads(Path(export.name).read_text())["results"]):
                series += result["times"]
    return [statistics.median(series) * 1000 for series in times]


def first_frame(hookctl: str, folder: Path) -> float:
    """Milliseconds until the browser has drawn its last line."""
    times = []
    for _ in range(20):
        master, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        started = time.perf_counter()
        child = subprocess.Popen([hookctl, "show"], cwd=folder, stdin=terminal, stdout=terminal, start_new_session=True)
        seen = b""
        while b"quit" not in seen and select.select([master], [], [], 10)[0]:
            seen += os.read(master, 65536)
        times.append(time.perf_counter() - started)
        child.kill()
        child.wait()
        os.close(master)
        os.close(terminal)
    return statistics.median(times) * 1000


def peak(command: list[str], folder: Path) -> str:
    """The best time and its memory, of three runs."""
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)[2]
        runs.append((time.perf_counter() - started, usage.ru_maxrss))
    seconds, kilobytes = min(runs)
    return f"{seconds * 1000:.0f} ms | {kilobytes / 1024:.0f} MB"


def lint(hookctl: str, root: Path) -> None:
    print("| Handlers | hookctl | agnix | Faster by |\n|---|---|---|---|")
    for size in (2, 8, 80, 800):
        ours, theirs = medians(make_project(root / f"lint-{size}", size), [[hookctl, "lint"], ["agnix", "."]])
        print(f"| {size} | {ours:.1f} ms | {theirs:.1f} ms | {theirs / ours:.1f}x |")


def commands(hookctl: str, root: Path) -> None:
    projects = [make_project(root / f"commands-{size}", size) for size in (8, 800)]
    reset = "git checkout -q ."
    miscase = f"{reset} && sed -i.bak 's/\"Bash|/\"bash|/' .claude/settings.json"
    print("| Command | 8 handlers | 800 handlers |\n|---|---|---|")
    print(f"| An empty process | {medians(root, [['true']])[0]:.1f} ms | |")
    for words, prepare in [
        ("show", ""),
        ("add --event Stop --command true", reset),
        ("lint --fix", miscase),
        ("diff", miscase),
        ("run Stop", f"{reset} && {shlex.quote(hookctl)} add --event Stop --command true --exec"),
    ]:
        cells = [f"{medians(project, [[hookctl, *words.split()]], prepare)[0]:.1f} ms" for project in projects]
        print(f"| `{words}` | {' | '.join(cells)} |")
    print(f"| The browser's first frame | {' | '.join(f'{first_frame(hookctl, p):.1f} ms' for p in projects)} |")


def scale(hookctl: str, root: Path) -> None:
    print("| Input | Time | Memory |\n|---|---|---|")
    one = make_project(root / "many/0", 8)
    for number in range(1, 1000):
        shutil.copytree(one, one.with_name(str(number)))
    print(f"| `--recursive` on 1,000 repositories of 8 handlers | {peak([hookctl, 'lint', '-r'], one.parent)} |")
    for size in (1000, 10000):
        print(f"| {size:,} handlers | {peak([hookctl, 'lint'], make_project(root / f'scale-{size}', size))} |")
    check = 'if [[ $command == *"word {0}"* ]]; then\n  deny "word {0}"\nfi\n'
    script = one / ".claude/hooks/0-guard.sh"
    start = script.read_text().split("patterns=")[0]
    for kilobytes in (100, 1000):
        script.write_text(start + "".join(map(check.format, range(kilobytes * 1000 // len(check.format(10000))))))
        print(f"| A script of {kilobytes:,} KB | {peak([hookctl, 'lint'], one)} |")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    tables = {table.__name__: table for table in (lint, commands, scale)}
    with tempfile.TemporaryDirectory() as folder:
        # As an installer does. Linux maps a file that the linker has just written in smaller pieces.
        hookctl = shutil.copy(sys.argv[1], folder)
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=f"{folder}/home", HOOKCTL_MANAGED_DIR=f"{folder}/managed", TERM="xterm")
        os.mkdir(os.environ["HOME"])
        for name in sys.argv[2:] or tables:
            tables[name](hookctl, Path(folder))
            print()


if __name__ == "__main__":
    main()
