"""Write the files of a recorded case (docs/conformance.md), and find the lines that arrived."""

import base64
from pathlib import Path
from typing import Any

Case = dict[str, Any]
Files = dict[str, dict[str, Any]]


def content(spec: dict[str, Any]) -> bytes:
    if "text" in spec:
        return str(spec["text"]).encode()
    if "base64" in spec:
        return base64.b64decode(spec["base64"])
    fill = spec["fill"]
    body, eol = fill.get("body", "keep modules small"), fill.get("eol", "\n")
    rows = (f"- {fill['tag']}{n:05d} {body}{eol}" for n in range(1, fill["lines"] + 1))
    return str(fill.get("head", "") + "".join(rows) + fill.get("tail", "")).encode()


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
