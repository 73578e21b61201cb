"""Project paths: relative, with forward slashes, and "" for the root."""

import posixpath
import sys
from collections.abc import Iterable

MARKDOWN_ENDINGS = (".md", ".mdc", ".mdx", ".markdown")
PROSE_ENDINGS = (*MARKDOWN_ENDINGS, ".txt", ".rst", ".adoc", ".prompt")


def decode_path(data: bytes) -> str:
    """Spell a path from git as Python spells the same name on disk. No bytes make this fail."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def depth(folder: str) -> int:
    return folder.count("/") + 1 if folder else 0


def upwards(folder: str, top: str = "") -> list[str]:
    """Return `folder` and its parents as far as `top`, nearest first."""
    found = [folder]
    while folder and folder != top:
        folder = parent(folder)
        found.append(folder)
    return found


def downwards(top: str, folder: str) -> list[str]:
    return upwards(folder, top)[::-1]


def inside(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def below(path: str, folder: str) -> str:
    """Return the part of `path` after `folder`, which must hold it."""
    return path[len(folder) + 1 :] if folder else path


def relative(path: str, folder: str) -> str:
    """Spell `path` as seen from `folder`."""
    return posixpath.relpath("/" + path, "/" + folder)


def locate(folder: str, written: str) -> str | None:
    """Return where a written path leads from `folder`, or None if it leaves the project."""
    if written.startswith(("/", "~/")):
        return None
    path = posixpath.normpath(join(folder, written))
    if path == ".." or path.startswith("../"):
        return None
    return "" if path == "." else path


def folders_of(files: Iterable[str]) -> set[str]:
    """Return every folder that holds one of the files, at any depth."""
    found = {""}
    for path in files:
        while (path := path.rpartition("/")[0]) not in found:
            found.add(path)
    return found
