"""The user's own files, which are read only when asked for."""

import os
from functools import cache

from loadlint.errors import LoadlintError
from loadlint.snapshot.disk import read_file
from loadlint.snapshot.node import Node


class Home:
    """The user's home folder. Links are followed anywhere, as dotfile set-ups expect."""

    def __init__(self, folder: str | None) -> None:
        """Without a folder, take the real home and the variables that move parts of it."""
        self.folder = os.path.realpath(folder or os.path.expanduser("~")).replace(os.sep, "/")
        if not os.path.isdir(self.folder):
            raise LoadlintError(f"no such home folder: {folder or self.folder}")
        self._variables = os.environ if folder is None else {}
        self.look = cache(self._look)

    def place(self, path: str, variable: str = "") -> str:
        """Return the absolute path. If `variable` is set, it replaces the path's first folder."""
        if moved := self._variables.get(variable):
            return "/".join([os.path.abspath(moved).replace(os.sep, "/"), *path.split("/")[1:]])
        return f"{self.folder}/{path}"

    def shorten(self, path: str) -> str:
        return "~" + path[len(self.folder) :] if path.startswith(self.folder + "/") else path

    def _look(self, path: str) -> Node:
        if not os.path.lexists(path):
            return Node(path, "missing", path)
        link = os.readlink(path) if os.path.islink(path) else None
        real = os.path.realpath(path).replace(os.sep, "/")
        if os.path.isfile(path):
            return Node(path, "file", real, read_file(real), link)
        return Node(path, "folder" if os.path.isdir(path) else "dangling", real, link=link)

    def children(self, folder: str) -> list[str]:
        return sorted(os.listdir(folder)) if os.path.isdir(folder) else []
