"""Finds the paths that the user named and the check did not read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loadlint.project.project import Project
from loadlint.text.paths import upwards

ARCHIVES = (".zip", ".skill", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar")


class UnreadPath(NamedTuple):
    """A path that the user named, with the reason why nothing in it was checked."""

    path: str
    why: str  # a clause
    may_hold_text: bool  # False where it is known that no agent gets anything from it


def unread_paths(project: Project, paths: Sequence[str], tree_title: str) -> Iterator[UnreadPath]:
    if not paths:
        return
    scan_targets, config = project.scan_targets, project.config.file
    files = [*project.candidates, *scan_targets.under_every_path, *([config] if config else [])]
    seen = (file for file in files if not file.is_out_of_sight or project.role_of(file))
    read = {up for file in seen for path in (file.path, file.real) for up in upwards(path)}
    for path in dict.fromkeys(paths):
        file = project.look(path)
        if path in read or (file.exists and file.real in read):
            continue
        if path.lower().endswith(ARCHIVES) and file.kind != "folder":
            yield UnreadPath(path, "it is an archive; unpack it, and check the folder", True)
        elif file.kind == "missing":
            why = f"it is not in {tree_title}; --worktree checks untracked files too"
            yield UnreadPath(path, why, True)
        elif file.is_out_of_sight:
            yield UnreadPath(path, "it lies in a submodule or outside the repository", True)
        else:
            what = "finds instructions in it" if file.kind == "folder" else "reads it"
            yield UnreadPath(path, f"no agent that loadlint knows {what}", False)
