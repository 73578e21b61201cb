"""A snapshot made from a flat list of paths: an index, a commit, or a tree with edits applied."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from loadlint.snapshot.base import FOLDER, Entries, Entry, Reader, Snapshot
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.node import Edit
from loadlint.text.content import Content
from loadlint.text.paths import folders_of, parent, upwards


class _Index:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.folders = folders_of(entries)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted([*self.entries, *(self.folders - self.entries.keys() - {""})]):
            folder, _, name = path.rpartition("/")
            found[folder].append(name)
        return found


class PathList(NamedTuple):
    first: Entries  # at least the eager paths
    everything: Callable[[], Entries]
    names: Callable[[], Iterable[str]] | None = None  # a quicker way to the paths alone

    @classmethod
    def of(cls, entries: Entries) -> "PathList":
        return cls(entries, lambda: entries)


class ListedSnapshot(Snapshot):
    def __init__(
        self, root: str, read: Reader, eager_paths: EagerPaths, paths: PathList, in_git: bool = True
    ) -> None:
        super().__init__(root, read, eager_paths)
        self._eager = _Index({p: e for p, e in paths.first.items() if eager_paths.covers(p)})
        self._list_everything = paths.everything
        self._list_names = paths.names or (lambda: self.everything)
        self._is_behind_entry = cache(self._lies_behind_entry)
        self._in_git = in_git

    @cached_property
    def _complete(self) -> _Index:
        return _Index(self._list_everything())

    @property
    def eager(self) -> Entries:
        return self._eager.entries

    @property
    def everything(self) -> Entries:
        return self._complete.entries

    def entry(self, path: str) -> Entry | None:
        if found := self._eager.entries.get(path):
            return found
        if path in self._eager.folders or (path == ".git" and self._in_git):
            return FOLDER
        if self.eager_paths.covers(path):
            return None
        return FOLDER if path in self._complete.folders else self._complete.entries.get(path)

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._list_names())

    def holds(self, path: str) -> bool:
        """Answer from the paths alone, unless the way leads through a link or a submodule."""
        if path in self._eager.entries or path in self._eager.folders or path == ".git":
            return True
        if (first := self._first_from(path)) == path:
            return True
        if first.startswith(path) and self._first_from(path + "/").startswith(path + "/"):
            return True
        return self._is_behind_entry(parent(path)) and super().holds(path)

    def _lies_behind_entry(self, folder: str) -> bool:
        return any(self._first_from(up) == up for up in upwards(folder)[:-1])

    def _first_from(self, path: str) -> str:
        at = bisect_left(self.paths, path)
        return self.paths[at] if at < len(self.paths) else ""

    def lacks(self, folder: str, path: str) -> bool:
        """Answer from the eager paths. Most names that agents try are missing, and need no node."""
        top, names = self.eager_paths.covered_top(path), self._eager_names.get(folder)
        return top is not None and names is not None and top not in names

    @cached_property
    def _eager_names(self) -> dict[str, set[str]]:
        listed = self._eager.children.items()
        return {top: {".git", *names} for top, names in listed if top not in self._eager.entries}

    def _names_in(self, folder: str, eager: bool) -> list[str]:
        index = self._eager if eager or self.eager_paths.covers(folder) else self._complete
        return index.children.get(folder, [])

    def is_tracked(self, path: str) -> bool:
        return self.entry(path) is not None


def changed(
    tree: Snapshot, changes: Mapping[str, Entry | None], read: Reader | None = None
) -> ListedSnapshot:
    """Return the tree with some entries replaced; None removes one."""

    def apply(entries: Entries) -> Entries:
        return {path: entry for path, entry in {**entries, **changes}.items() if entry}

    def names() -> list[str]:
        kept = [path for path in tree.paths if path not in changes]
        return kept + [path for path, entry in changes.items() if entry]

    kind = type(tree) if isinstance(tree, ListedSnapshot) else ListedSnapshot
    paths = PathList(apply(tree.eager), lambda: apply(tree.everything), names)
    in_git = tree.entry(".git") is not None
    copy = kind(tree.root, read or tree.read, tree.eager_paths, paths, in_git)
    copy.can_link, copy.git_ignores = tree.can_link, tree.git_ignores
    copy.history = tree.history
    return copy


def edited(tree: Snapshot, edits: Iterable[Edit]) -> Snapshot:
    """Return the tree as it would be after the edits."""
    entries: dict[str, Entry | None] = {}
    written: dict[str, Content] = {}
    for edit in edits:
        if source := edit.moved_from:
            entries[edit.path], entries[source] = entries.get(source, tree.entry(source)), None
        elif (data := edit.link.encode() if edit.link else edit.data) is not None:
            key = f"\0{edit.path}\0{len(written)}"  # no object id and no path looks like this
            written[key] = Content(data)
            entries[edit.path] = Entry("link" if edit.link else "file", key)
        else:
            entries[edit.path] = None
    return changed(tree, entries, lambda key: written.get(key) or tree.read(key))
