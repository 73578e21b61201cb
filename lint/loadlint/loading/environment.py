"""Everything that an agent model may look at: one tree, the user's home if asked, the config."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from loadlint.config.schema import Config
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.home import Home
from loadlint.snapshot.node import Node
from loadlint.text.paths import join, parent

F = TypeVar("F", bound=Callable[..., Any])


class Environment:
    """The files and config that a model reads. Only paths in the home are absolute."""

    def __init__(self, tree: Snapshot, config: Config, home: Home | None = None) -> None:
        self.tree = tree
        self.config = config
        self.home = home
        self.memory: dict[Hashable, Any] = {}
        self._git_roots: dict[str, str | None] = {}
        self.look: Callable[[str], Node] = self._look_anywhere if home else tree.look
        self._lacks = (lambda folder, path: False) if home else tree.lacks

    def _look_anywhere(self, path: str) -> Node:
        return self.home.look(path) if self.home and os.path.isabs(path) else self.tree.look(path)

    def options(self, agent: str) -> Mapping[str, Any]:
        return self.config.tuning.get(agent, {})

    def home_path(self, path: str, variable: str = "") -> list[str]:
        """Return the absolute path of something in the home, or nothing without a home."""
        return [self.home.place(path, variable)] if self.home else []

    def home_files(self, path: str, variable: str = "") -> list[Node]:
        """Return what the home holds at a path: one node, or none."""
        return self.present("", self.home_path(path, variable))

    def absolute(self, path: str) -> str:
        return path if os.path.isabs(path) else f"{self.tree.root}/{path}".rstrip("/")

    def show(self, path: str) -> str:
        return self.home.shorten(path) if self.home else path

    def children(self, folder: str, *, eager: bool = False) -> list[str]:
        if self.home and os.path.isabs(folder):
            return self.home.children(folder)
        return self.tree.children(folder, eager=eager)

    def present(self, folder: str, names: Iterable[str]) -> list[Node]:
        """Return a node for each name that is in the folder, broken links included."""
        prefix = folder + "/" if folder else ""
        nodes = [self.look(prefix + name) for name in names if not self._lacks(folder, name)]
        return [node for node in nodes if node.kind != "missing"]

    def git_root(self, folder: str) -> str | None:
        """Return the nearest folder that holds anything named `.git`."""
        passed = []
        while folder not in self._git_roots:
            passed.append(folder)
            if self.look(join(folder, ".git")).exists:
                self._git_roots[folder] = folder
            elif not folder:
                self._git_roots[folder] = None
            else:
                folder = parent(folder)
        self._git_roots |= dict.fromkeys(passed, self._git_roots[folder])
        return self._git_roots[folder]

    def walk(self, folder: str) -> Iterator[Node]:
        """Yield everything below a folder except folders, through links and in sorted order."""
        top = self.look(folder)
        if top.kind != "folder":
            return
        seen, pending = {top.real}, [iter(self._nodes_in(folder))]
        while pending:
            node = next(pending[-1], None)
            if node is None:
                pending.pop()
            elif node.kind != "folder":
                yield node
            elif node.real not in seen:
                seen.add(node.real)
                pending.append(iter(self._nodes_in(node.path)))

    def _nodes_in(self, folder: str) -> list[Node]:
        return self.present(folder, self.children(folder))

    def find(self, folder: str, pattern: str) -> list[Node]:
        """Return what an agent's pattern names in a folder."""
        if self._lacks(folder, pattern):
            return []
        top, deep, ending = pattern.partition("/**")
        if deep:
            return [node for node in self.walk(join(folder, top)) if node.path.endswith(ending)]
        top, flat, ending = pattern.partition("/*")
        if flat:
            inner = join(folder, top)
            return self.present(inner, (n for n in self.children(inner) if n.endswith(ending)))
        return self.present(folder, [pattern])

    def find_files(self, folder: str, pattern: str) -> list[Node]:
        """Find like `find`, but leave out a folder that has the name."""
        return [node for node in self.find(folder, pattern) if node.kind != "folder"]

    def find_in_any_case(self, folder: str, pattern: str) -> list[Node]:
        top, deep, ending = pattern.partition("/**")
        if deep:
            return [n for n in self.walk(join(folder, top)) if n.path.lower().endswith(ending)]
        inner, _, name = join(folder, pattern).rpartition("/")
        names = (n for n in self.children(inner, eager=True) if n.lower() == name.lower())
        return self.present(inner, [name]) or self.present(inner, names)[:1]


def typical_absolute(path: str) -> str:
    """Return a made-up absolute path, so that its length is the same in every checkout."""
    return f"/typical/place/of/project/{path}"


def remembered(function: F) -> F:
    """Cache a function's results on its first argument, the environment."""

    @wraps(function)
    def lookup(environment: Environment, *args: Hashable) -> Any:
        key = (function, args)
        try:
            return environment.memory[key]
        except KeyError:
            pass
        return environment.memory.setdefault(key, function(environment, *args))

    return cast(F, lookup)
