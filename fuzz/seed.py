"""Usage: seed.py TARGET FOLDER. Writes a first corpus, made from testdata/, in the form that the target reads."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EVENTS = re.findall(r'name: "(\w+)"', (ROOT / "src/claude/event_table.rs").read_text())


def recorded_files() -> Iterator[tuple[str, str]]:
    for path in ROOT.glob("testdata/conformance/*.jsonl"):
        for line in path.read_text().splitlines():
            for name, content in json.loads(line).get("files", {}).items():
                yield name, content if isinstance(content, str) else json.dumps(content, indent=len(name) % 3 or None)


def encode(text: str) -> bytes:
    return text.encode(errors="replace")


def event_byte(name: str | None) -> bytes:
    return bytes([EVENTS.index(name if name in EVENTS else "PreToolUse")])


def load() -> Iterator[bytes]:
    # In the order of PATHS in load.rs.
    endings = ["settings.json", ".md", "hooks.json", "plugin.json", "marketplace.json"]
    for name, text in recorded_files():
        for kind, ending in enumerate(endings):
            if name.replace(".local", "").endswith(ending):
                yield bytes([kind]) + encode(text)
    for path in ROOT.glob("testdata/fuzz/*.md"):
        yield bytes([endings.index(".md")]) + path.read_bytes()


def splice() -> Iterator[bytes]:
    for name, text in recorded_files():
        if "settings" in name:
            yield b"\0" + encode(text)
            yield b"\1\xff\xfe" + text.encode("utf-16-le", errors="replace")
            yield b"\2" + encode(text).replace(b"mark", b"caf\xe9").replace(b"\n", b"\r\n")


def matching() -> Iterator[bytes]:
    subjects = ["A=1 timeout 5 git push && rm -rf $(pwd)", "src/a.ts", "mcp__a__b", "https://a.test:1/b"]
    for _, text in recorded_files():
        for pattern in re.findall(r'"(?:matcher|if|url)": "(.*?)"[,}\n]', text):
            yield event_byte("PreToolUse") + encode(f"{pattern}\n{subjects[len(pattern) % len(subjects)]}")
        for reply in re.findall(r"'(\{.*?\})'", text):
            event = next((name for name in EVENTS if name in text), None)
            yield event_byte(event) + encode("\n" + reply.replace('\\"', '"'))


def script() -> Iterator[bytes]:
    # In the order of SCRIPTS in script.rs.
    languages = {".sh": 0, ".py": 2, ".js": 3, ".mjs": 3, ".ts": 4, ".ps1": 5}
    for path in ROOT.glob("testdata/script/*.txt"):
        for case in path.read_text().split("\n=== ")[1:]:
            event = event_byte(case.split()[0])
            head, *files = case.split("\n--- ")
            for command in re.findall(r"^\$ (.*)", head, re.MULTILINE):
                yield b"\6" + event + encode(command)
            for name, _, code in (file.partition("\n") for file in files):
                yield bytes([languages.get(Path(name).suffix, 1)]) + event + encode(code)


target, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for seed in {"load": load, "splice": splice, "matching": matching, "script": script}[target]():
    (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
