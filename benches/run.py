#!/usr/bin/env python3
"""Time hookctl with hyperfine, and `lint` against agnix. Prints the tables of docs/performance.md.

    python3 benches/run.py target/release/hookctl [--field FOLDER] [field] [commands] [scale]

Needs git and hyperfine. `field` also needs agnix, and a folder of checked-out repositories, none of whose code is
run. Everything runs with a scratch home.
"""

import argparse
import json
import os
import pty
import select
import shlex
import shutil
import statistics
import subprocess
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
MISCASED_SKILL = """---
description: A skill
hooks:
  PreToolUse:
    - matcher: bash
      hooks: [{type: command, command: "true"}]
---
"""
ROUNDS = 3


def make_project(folder: Path, handlers: int) -> Path:
    """A committed project in which every handler has a script of its own. Neither linter finds a fault in it."""
    scripts = folder / ".claude/hooks"
    scripts.mkdir(parents=True)
    hooks: dict[str, list[dict[str, object]]] = {}
    for number in range(handlers):
        event, matcher, name = KINDS[number % len(KINDS)]
        script = scripts / f"{number}-{name}"
        script.write_text(f"{(SCRIPTS / name).read_text()}{'//' if name.endswith('js') else '#'} {number}\n")
        script.chmod(0o755)
        handler = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/{script.name}', "timeout": 30}
        group: dict[str, object] = {"matcher": matcher} if matcher else {}
        hooks.setdefault(event, []).append(group | {"hooks": [handler]})
    (folder / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}, indent=2) + "\n")
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for words in (["init", "-q", "--template="], ["add", "-A"], ["commit", "-qm", "hooks"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)
    return folder


def medians(folder: Path, commands: list[list[str]], prepare: str = "", runs: int = 20) -> list[float]:
    """Milliseconds. The commands take turns, so that a busy moment hits them alike."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as export:
        flags = ["-N", "-i", "--warmup", "1", "--runs", str(runs), "--export-json", export.name]
        flags += ["--prepare", shlex.join(["sh", "-c", prepare])] if prepare else []
        for _ in range(ROUNDS):
            subprocess.run(
                ["hyperfine", *flags, *map(shlex.join, commands)], cwd=folder, check=True, capture_output=True
            )
            for series, result in zip(times, json.loads(Path(export.name).read_text())["results"], strict=True):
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


def field(hookctl: str, checkouts: Path) -> None:
    """`hookctl lint .` beside `agnix .` in each repository."""
    rows = []
    for repository in sorted(path for path in checkouts.iterdir() if path.is_dir()):
        ours, theirs = medians(repository, [[hookctl, "lint", "."], ["agnix", "."]], runs=3)
        rows.append((theirs / ours, ours, theirs, repository.name))
    rows.sort()
    factor, ours, theirs = (statistics.median(column) for column in zip(*(row[:3] for row in rows), strict=True))
    print("| Repository | hookctl | agnix | Faster by |\n|---|---|---|---|")
    print(f"| The median of {len(rows)} | {ours:.1f} ms | {theirs:.1f} ms | {factor:.1f}x |")
    for factor, ours, theirs, name in [*rows[:5], max(rows, key=lambda row: row[1])]:
        print(f"| {name} | {ours:.1f} ms | {theirs:.1f} ms | {factor:.1f}x |")


def commands(hookctl: str, root: Path) -> None:
    projects = [make_project(root / f"commands-{size}", size) for size in (8, 800)]
    reset = "git checkout -q ."
    miscase = f"{reset} && sed -i.bak 's/\"Bash|/\"bash|/' .claude/settings.json"
    print("| Command | 8 handlers | 800 handlers |\n|---|---|---|")
    print(f"| An empty process | {medians(root, [['true']])[0]:.1f} ms | |")
    for words, prepare in [
        ("show", ""),
        ("lint", reset),
        ("audit", reset),
        ("lint --new", miscase),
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
    for size in (300, 3000):
        skills = make_project(root / f"skills-{size}", 1)
        for number in range(size):
            skill = skills / f".claude/skills/{number}/SKILL.md"
            skill.parent.mkdir(parents=True)
            skill.write_text(MISCASED_SKILL)
        print(f"| {size:,} skills, each with a finding | {peak([hookctl, 'lint'], skills)} |")
    check = 'if [[ $command == *"word {0}"* ]]; then\n  deny "word {0}"\nfi\n'
    script = one / ".claude/hooks/0-guard.sh"
    start = script.read_text().split("patterns=")[0]
    for kilobytes in (100, 1000):
        script.write_text(start + "".join(map(check.format, range(kilobytes * 1000 // len(check.format(10000))))))
        print(f"| A script of {kilobytes:,} KB | {peak([hookctl, 'lint'], one)} |")
    command = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/0-guard.sh'
    handlers = [{"type": "command", "command": f"{command} {number}"} for number in range(300)]
    (one / ".claude/settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": handlers}]}}))
    print(f"| 300 hooks that share that script | {peak([hookctl, 'lint'], one)} |")


def main() -> None:
    tables = {table.__name__: table for table in (field, commands, scale)}
    parser = argparse.ArgumentParser(description="Time hookctl.")
    parser.add_argument("binary")
    parser.add_argument("--field", type=Path, help="a folder of checked-out repositories")
    parser.add_argument("tables", nargs="*", help=", ".join(tables))
    arguments = parser.parse_intermixed_args()
    names = arguments.tables or [name for name in tables if name != "field" or arguments.field]
    if "field" in names and not arguments.field:
        parser.error("the table `field` needs --field")
    with tempfile.TemporaryDirectory() as folder:
        # As an installer does. Linux maps a file that the linker has just written in smaller pieces.
        hookctl = shutil.copy(arguments.binary, folder)
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=f"{folder}/home", HOOKCTL_MANAGED_DIR=f"{folder}/managed", TERM="xterm")
        os.mkdir(os.environ["HOME"])
        for name in names:
            tables[name](hookctl, arguments.field if name == "field" else Path(folder))
            print()


if __name__ == "__main__":
    main()
