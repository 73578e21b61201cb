"""Finds whether a path that prose mentions still exists, and where it may have moved."""

from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.paths import locate, name_of, parent, upwards

PLACEHOLDER = r"[<>{}*$|…]|\.\.\.|(?:^|/)(?i:path/to|your[-_]|my[-_]|foo\b|bar\b|xxx)|YYYY|NNN|XXX"


def readings(file: Node, written: str) -> list[str]:
    """Return where a path may lead: from the file's folder, or from any folder above it."""
    folders = [""] if written.startswith("/") else [*upwards(parent(file.real)), parent(file.path)]
    found = (locate(folder, written.lstrip("/")) for folder in folders)
    return [path for path in dict.fromkeys(found) if path is not None]


def is_accounted_for(project: Project, paths: list[str]) -> bool:
    """Return True if a path is tracked, inside a submodule, or ignored and so made by a build."""
    tree = project.tree
    return any(tree.look(path).kind != "missing" for path in paths) or any(
        tree.ignores(path) or tree.ignores(path + "/") for path in paths
    )


def namesake(project: Project, written: str) -> str | None:
    """Return the one path to which a missing path may have moved, going by its name and folders."""
    found = project.tree.paths_by_name.get(name_of(written.rstrip("/")).lower(), [])
    if len(found) > 1:  # its folder may have moved, or it may have gone into a subfolder
        tail = "/" + written.lstrip("./").rstrip("/")
        if not (folders := set(tail.split("/")[1:-1])):
            return None
        moved_whole = [path for path in found if path.endswith(tail)]
        found = moved_whole or [path for path in found if folders <= set(path.split("/"))]
    return found[0] if len(found) == 1 and found[0] else None
