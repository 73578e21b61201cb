"""Build a case (docs/conformance.md) on disk, and read a prompt back into line ranges."""

import base64
import json
import os
import subprocess
from pathlib import Path
from typing import Any

Case = dict[str, Any]
RECORDINGS = Path(__file__).with_name("recordings")
ORDERED = {"hermes", "codex"}  # the others send some files in file-system order


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def content(spec: dict[str, Any]) -> bytes:
    if "text" in spec:
        return str(spec["text"]).encode()
    if "base64" in spec:
        return base64.b64decode(spec["base64"])
    fill = spec["fill"]
    body, eol = fill.get("body", "keep modules small"), fill.get("eol", "\n")
    rows = (f"- {fill['tag']}{n:05d} {body}{eol}" for n in range(1, fill["lines"] + 1))
    return str(fill.get("head", "") + "".join(rows) + fill.get("tail", "")).encode()


def git_environment() -> dict[str, str]:
    """Return an environment in which git has no settings but an author."""
    who = {"NAME": "Test", "EMAIL": "test@example.invalid"}
    author = {
        f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()
    }
    return {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    } | author


def git(root: Path, *args: str) -> str:
    done = subprocess.run(
        ["git", *args], cwd=root, env=git_environment(), capture_output=True, check=False
    )
    if done.returncode:
        raise RuntimeError(f"git {' '.join(args)}: {os.fsdecode(done.stderr)}")
    return os.fsdecode(done.stdout).strip()


def write(base: Path, files: dict[str, Any]) -> None:
    """Write specs, strings or bytes under `base`. None deletes."""
    base.mkdir(parents=True, exist_ok=True)
    for name, spec in files.items():
        target = base / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        if isinstance(spec, str | bytes):
            target.write_bytes(spec.encode() if isinstance(spec, str) else spec)
        elif spec and "symlink" in spec:
            target.symlink_to(spec["symlink"])
        elif spec:
            target.write_bytes(content(spec))


def build(case: Case, into: Path) -> tuple[Path, Path]:
    """Write and stage a case; return the project root and the home folder."""
    root, home, in_git = into / "repo", into / "home", case.get("git", True)
    write(home, case.get("home", {}))
    write(root, case.get("committed", {}))
    if in_git:
        git(root, "init", "-q", "-b", "main", "--template=")
    if "committed" in case:
        git(root, "add", "-A", "-f")
        git(root, "commit", "-qm", "base")
    write(root, case["files"])
    (root / case.get("cwd", ".")).mkdir(parents=True, exist_ok=True)
    for config in into.rglob("config.toml"):  # Codex keys trust by absolute path
        config.write_bytes(config.read_bytes().replace(b"{{root}}", bytes(root)))
    if in_git:
        git(root, "add", "-A", "-f")
    write(root, case.get("worktree", {}))
    return root, home


def context_arguments(case: Case, root: Path, home: Path) -> list[str]:
    """Return the arguments that make `lint` print the case's prompt, when run in the root."""
    arguments = [
        "context",
        case.get("cwd", "."),
        "--print",
        "--agent",
        case["agent"],
        "--home",
        str(home),
    ]
    arguments += [f"--touch={path}" for path in case.get("touch", [])]
    if "config" in case:
        config = root.with_name("loadlint.yaml")
        config.write_text(json.dumps(case["config"]))
        arguments.append(f"--config={config}")
    return arguments


def observe(case: Case, prompt: str) -> list[dict[str, Any]]:
    """List, in prompt order, each file with the ranges of its `- ` lines that arrived whole."""
    named = case["files"] | {f"~/{path}": spec for path, spec in case.get("home", {}).items()}
    found = []
    for path, spec in named.items():
        if "symlink" in spec:
            continue
        rows = content(spec).decode("utf-8", "replace").removeprefix("\ufeff").split("\n")
        ranges: list[list[int]] = []
        first, end = len(prompt), -1
        for number, row in enumerate(rows, 1):
            if not row.startswith("- "):
                continue
            # A line usually follows the one before, which keeps large files quick.
            at = prompt.find(row.strip(), end, end + len(row) + 2) if end >= 0 else -1
            at = at if at >= 0 else prompt.find(row.strip())
            if at >= 0 and end >= 0:
                ranges[-1][1] = number
            elif at >= 0:
                ranges.append([number, number])
                first = min(first, at)
            end = at + len(row.strip()) if at >= 0 else -1
        if ranges:
            found.append((first, {"path": path, "lines": ranges}))
    return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]


def comparable(case: Case, observed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return observed if case["agent"] in ORDERED else sorted(observed, key=str)
