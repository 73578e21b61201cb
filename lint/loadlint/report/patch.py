"""Changes as a patch that `git apply` takes."""

import os
import re
from collections.abc import Iterable, Iterator

import pygit2
from pygit2.enums import DiffOption

from loadlint.snapshot.writer import FileChange, Stored


def render(changes: Iterable[FileChange]) -> str:
    return "".join(part for change in changes for part in _file(change))


def _file(change: FileChange) -> Iterator[str]:
    old_path, path, old, new = change
    if old and new and old.is_link != new.is_link:  # git spells this as a removal and an addition
        yield from _file(FileChange(old_path, old_path, old, None))
        yield from _file(FileChange(path, path, None, new))
        return
    before, after = _quoted(f"a/{old_path}"), _quoted(f"b/{path}")
    yield f"diff --git {before} {after}\n"
    if old_path != path:
        yield f"rename from {_quoted(old_path)}\nrename to {_quoted(path)}\n"
    elif new and not old:
        yield f"new file mode {_mode(new)}\n"
    elif old and not new:
        yield f"deleted file mode {_mode(old)}\n"
    sides = (side.data if side else b"" for side in (old, new))
    patch = pygit2.Patch.create_from(next(sides), next(sides), flag=DiffOption.FORCE_TEXT)
    if hunks := patch.data.partition(b"\n@@")[2]:
        yield f"--- {before if old else '/dev/null'}\n+++ {after if new else '/dev/null'}\n"
        yield "@@" + hunks.decode(errors="surrogateescape")


def _mode(file: Stored) -> str:
    return "120000" if file.is_link else "100755" if (file.mode or 0) & 0o100 else "100644"


def _quoted(path: str) -> str:
    raw = os.fsencode(path)
    spelled = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], raw).decode()
    return f'"{spelled}"' if spelled != path or " " in path else path
