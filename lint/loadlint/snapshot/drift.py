"""How the work tree differs from the staged tree."""

import os
from collections.abc import Callable, Iterator

from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.disk import read_bytes
from loadlint.text.paths import join, parent


def has_unstaged_changes(staged: Snapshot, path: str) -> bool:
    """Return True if the file differs on disk, apart from line endings, which git converts."""
    entry = staged.entry(path)
    if entry is None or entry.kind in ("folder", "submodule"):
        return False
    if (blob := staged.read(entry.key)).unreadable:
        return False
    on_disk = read_bytes(f"{staged.root}/{path}")
    if on_disk is None:  # a sparse checkout leaves whole folders out
        return os.path.isdir(f"{staged.root}/{parent(path)}")
    return on_disk != blob.data and _with_lf(on_disk) != _with_lf(blob.data)


def _with_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def walk_untracked(staged: Snapshot, is_ignored: Callable[[str], bool]) -> Iterator[str]:
    pending, endings = [""], staged.eager_paths.endings
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(f"{staged.root}/{folder}") as scan:
                entries = list(scan)
        except OSError:
            continue
        if folder and any(found.name == ".git" for found in entries):
            continue
        for found in entries:
            path = join(folder, found.name)
            if found.is_dir(follow_symlinks=False):
                if path != ".git" and (staged.entry(path) or not is_ignored(path + "/")):
                    pending.append(path)
            elif path.endswith(endings) and not (staged.entry(path) or is_ignored(path)):
                yield path
