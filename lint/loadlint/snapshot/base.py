"""The base class of snapshots: frozen trees of files, whose links resolve inside them."""

import os
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import Literal, NamedTuple

from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.history import History
from loadlint.snapshot.node import Kind, Node
from loadlint.text.content import Content
from loadlint.text.paths import decode_path, folders_of, join, name_of, parent

MAX_LINK_HOPS = 40  # as on Linux


class Entry(NamedTuple):
    kind: Literal["file", "link", "folder", "submodule"]
    key: str = ""  # what the snapshot's reader needs to fetch the content


FOLDER = Entry("folder")
Entries = Mapping[str, Entry]
Reader = Callable[[str], Content]


class Snapshot(ABC):
    def __init__(self, root: str, read: Reader, eager_paths: EagerPaths) -> None:
        self.eager_paths = eager_paths
        self.root = root
        self.read = read
        self.can_link: Callable[[], bool] = lambda: True  # asked only when it matters
        # Asks git, which also knows this clone's and this user's own ignore files.
        self.git_ignores: Callable[[str], bool] = lambda path: False
        self.read_once = read  # for a search of every file, it keeps nothing in memory
        self.history: Callable[[], History] = cache(History)  # opened only when it matters
        self.unlisted: set[str] = set()  # the folders that could not be listed
        self._nodes = {"": Node("", "folder", "")}

    @abstractmethod
    def entry(self, path: str) -> Entry | None:
        """Return what is stored at a path that has no link among its folders."""

    @abstractmethod
    def _names_in(self, folder: str, eager: bool) -> list[str]: ...

    @property
    @abstractmethod
    def eager(self) -> Entries:
        """The files and links that `eager_paths` covers."""

    @property
    @abstractmethod
    def everything(self) -> Entries: ...

    @abstractmethod
    def is_tracked(self, path: str) -> bool: ...

    @property
    def makes_links(self) -> bool:
        """False in a checkout that writes each link as a plain file holding its target."""
        return self.can_link()

    def is_flattened(self, link: Node) -> bool:
        """Return True if the checkout has written this link as a plain file."""
        on_disk = os.path.join(self.root, link.path)
        is_plain = link.link is not None and os.path.isfile(on_disk) and not os.path.islink(on_disk)
        return is_plain and not self.makes_links

    def content(self, path: str, entry: Entry) -> Content:
        return self.read(entry.key)

    def look(self, path: str) -> Node:
        node = self._nodes.get(path)
        if node is None:
            node = self._nodes[path] = self._look(path)
        return node

    def lacks(self, folder: str, path: str) -> bool:
        """Return True if the paths listed so far show that the folder has no such path."""
        return False

    def children(self, folder: str, *, eager: bool = False) -> list[str]:
        node = self.look(folder)
        return self._names_in(node.real, eager) if node.kind == "folder" else []

    def _look(self, path: str) -> Node:
        above, _, name = path.rpartition("/")
        if above not in self._nodes:
            # Top down, because a written path can be deeper than the call stack.
            for slash in re.finditer("/", path):
                if (step := self.look(path[: slash.start()])).kind != "folder":
                    return Node(path, "unknown" if step.kind == "unknown" else "missing", path)
        folder = self._nodes[above]
        if folder.kind != "folder":
            return Node(path, "unknown" if folder.kind == "unknown" else "missing", path)
        stored = join(folder.real, name)
        entry = self.entry(stored)
        if entry is None:
            return Node(path, "missing", stored)
        if entry.kind != "link":
            return self._node(path, stored, entry, None)
        written = self.read(entry.key)
        if written.unreadable:
            return Node(path, "file", stored, written)
        target = decode_path(written.data)
        reached = self._follow(stored)
        if isinstance(reached, str):
            return Node(path, reached, stored, link=target)
        return self._node(path, *reached, target)

    def _node(self, path: str, real: str, entry: Entry, link: str | None) -> Node:
        if entry.kind == "file":
            return Node(path, "file", real, self.content(real, entry), link)
        return Node(path, "folder" if entry.kind == "folder" else "unknown", real, link=link)

    def _follow(self, link: str) -> tuple[str, Entry] | Kind:
        """Walk a link part by part, as the kernel does, but never out of the tree."""
        folder, _, name = link.rpartition("/")
        current, entry, pending, hops = folder, FOLDER, [name], 0
        while pending:
            if entry.kind != "folder":
                return "unknown" if entry.kind == "submodule" else "through-file"
            part = pending.pop()
            if part == "..":
                if not current:
                    return "outside"
                current = parent(current)
            elif part not in ("", "."):
                found = self.entry(join(current, part))
                if found is None:
                    return "dangling"
                if found.kind != "link":
                    current, entry = join(current, part), found
                    continue
                target = decode_path(self.read(found.key).data)
                if (hops := hops + 1) > MAX_LINK_HOPS:
                    return "loop"
                if re.match(r"[/\\]|[A-Za-z]:[/\\]", target):
                    return "absolute"
                pending += reversed(target.split("/"))
        return current, entry

    def paths_below(self, top: str, depth: int | None, eager: bool) -> Iterator[str]:
        """Yield the files and links at most `depth` levels below a folder."""
        pending = [(top, 1)]
        while pending:
            folder, level = pending.pop()
            real = self.look(folder).real
            for name in self.children(folder, eager=eager):
                if self.entry(join(real, name)) != FOLDER:
                    yield join(folder, name)
                elif name != ".git" and level != depth:
                    pending.append((join(folder, name), level + 1))

    def files_named(self, name: str) -> Iterator[str]:
        pool = self.eager if self.eager_paths.covers(name) else self.everything
        return (path for path in pool if path == name or path.endswith("/" + name))

    @cached_property
    def paths(self) -> list[str]:
        """The paths of `everything`, sorted."""
        return sorted(self.everything)

    def holds(self, path: str) -> bool:
        """Return True unless the path is missing. This reads no file."""
        above, _, name = path.rpartition("/")
        folder = self.look(above)
        if folder.kind != "folder":
            return folder.kind == "unknown"
        return not path or self.entry(join(folder.real, name)) is not None

    @cached_property
    def paths_by_name(self) -> dict[str, list[str]]:
        """Map a lower-case name to the files and folders that bear it."""
        found = defaultdict(list)
        for path in (*self.paths, *folders_of(self.paths)):
            found[name_of(path).lower()].append(path)
        return dict(found)

    def keeps_out(self, path: str) -> bool:
        """Return True if git ignores the path and does not track it."""
        return self.ignores(path) and not self.is_tracked(path)

    def ignores_here(self, path: str) -> bool:
        """Return True if `git add` would pass over a new file, here or for a teammate."""
        return self.ignores(path) or self.git_ignores(path)

    @cached_property
    def ignores(self) -> Callable[[str], bool]:
        """A test of a path against this tree's .gitignore files. A final slash marks a folder."""
        from loadlint.snapshot.ignore import IgnoreRules

        return IgnoreRules(self.look).ignores
