#!/usr/bin/env python3
"""Turn the wheels in a folder into a whole release: archives, npm packages and SHA256SUMS.

    python3 packaging/assemble.py FOLDER [--npm-name NAME]

Each platform is compiled once, by maturin, so all three kinds of package hold the same binary. Needs npm.
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
NOTICES = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]


@dataclass(frozen=True)
class Platform:
    """A system and a processor, by Node's names. Archives and npm packages are named after them."""

    system: str
    processor: str
    wheel_pattern: str

    @property
    def name(self) -> str:
        return f"{self.system}-{self.processor}"

    @property
    def binary(self) -> str:
        return "hookctl.exe" if self.system == "win32" else "hookctl"


PLATFORMS = [
    Platform("linux", "x64", "*linux*_x86_64.whl"),
    Platform("linux", "arm64", "*linux*_aarch64.whl"),
    Platform("darwin", "x64", "*macosx*_x86_64.whl"),
    Platform("darwin", "arm64", "*macosx*_arm64.whl"),
    Platform("win32", "x64", "*win_amd64.whl"),
]


def new_package(folder: Path) -> Path:
    folder.mkdir()
    for name in NOTICES:
        shutil.copy(ROOT / name, folder)
    return folder


def extract_binary(wheel: Path, destination: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        (member,) = (name for name in archive.namelist() if name.endswith(f"/scripts/{destination.name}"))
        destination.write_bytes(archive.read(member))
    destination.chmod(0o755)


def pack_for_npm(folder: Path, fields: dict[str, object], output: Path) -> None:
    shared = {key: CRATE[key] for key in ("version", "description", "license")}
    (folder / "package.json").write_text(json.dumps(fields | shared, indent=2) + "\n")
    subprocess.run(["npm", "pack", "--silent", "--pack-destination", output], cwd=folder, check=True)


def package_platform(platform: Platform, wheel: Path, npm_name: str, scratch: Path) -> None:
    """Writes the platform's npm package and its archive beside the wheel."""
    folder = new_package(scratch / f"hookctl-v{CRATE['version']}-{platform.name}")
    extract_binary(wheel, folder / platform.binary)
    processors = ["x64", "arm64"] if platform.system == "win32" else [platform.processor]
    fields: dict[str, object] = {"name": f"{npm_name}-{platform.name}", "os": [platform.system], "cpu": processors}
    pack_for_npm(folder, fields | {"preferUnplugged": True}, wheel.parent)
    (folder / "package.json").unlink()
    shutil.copytree(ROOT / "completions", folder / "completions")
    shutil.copy(ROOT / "docs/hookctl.1", folder)
    shutil.make_archive(str(wheel.parent / folder.name), "gztar", scratch, folder.name, owner="root", group="root")


def package_launcher(platforms: list[Platform], npm_name: str, scratch: Path, output: Path) -> None:
    folder = new_package(scratch / "launcher")
    shutil.copy(ROOT / "packaging/npm/hookctl.js", folder)
    binaries = {f"{npm_name}-{platform.name}": CRATE["version"] for platform in platforms}
    fields: dict[str, object] = {"name": npm_name, "bin": {"hookctl": "hookctl.js"}, "engines": {"node": ">=18"}}
    pack_for_npm(folder, fields | {"optionalDependencies": binaries}, output)


def write_checksums(output: Path) -> None:
    files = sorted(path for path in output.iterdir() if path.suffix in (".whl", ".gz", ".tgz"))
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files]
    (output / "SHA256SUMS").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description="Turn the wheels in a folder into a whole release.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--npm-name", default="hookctl", help="the name on npm, such as @scope/hookctl")
    arguments = parser.parse_args()
    output = arguments.folder.resolve()
    wheels = {platform: wheel for platform in PLATFORMS for wheel in sorted(output.glob(platform.wheel_pattern))}
    if not wheels:
        parser.error(f"there is no wheel in {output}; run `pip wheel . -w {arguments.folder}` first")
    with tempfile.TemporaryDirectory() as scratch:
        for platform, wheel in wheels.items():
            package_platform(platform, wheel, arguments.npm_name, Path(scratch))
        package_launcher(list(wheels), arguments.npm_name, Path(scratch), output)
    write_checksums(output)


if __name__ == "__main__":
    main()
