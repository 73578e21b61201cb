"""The work tree with the editor's buffers laid over it, kept from one check to the next."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, cast

from loadlint.lsp.watch import Watch
from loadlint.snapshot.base import Entries
from loadlint.snapshot.disk import DiskSnapshot, read_file
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.text.content import BOM, SIZE_LIMIT, Content, first_bad_byte
from loadlint.text.paths import join, name_of, parent, upwards

FolderEntries = dict[str, os.DirEntry[str]]
Sifted = tuple[Entries, list[str]]


class _Unsaved(NamedTuple):
    """A stand-in for the `os.DirEntry` of a new buffer, or of a folder on the way to it."""

    is_folder: bool

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self.is_folder

    def is_file(self) -> bool:
        return not self.is_folder

    def is_symlink(self) -> bool:
        return False


class LiveTree(DiskSnapshot):
    """A tree that is frozen between updates. An update drops only the cached facts that changed."""

    def __init__(self, root: str, eager_paths: EagerPaths, tracked: Callable[[str], bool]) -> None:
        super().__init__(root, eager_paths, tracked)
        self.read = self._read
        self.buffers: Mapping[str, str] = {}  # by real path
        self._new: dict[str, dict[str, _Unsaved]] = {}  # by folder and name
        self._saved: dict[str, Content] = {}
        self._contents: dict[str, Content] = {}
        self._fingerprints: dict[str, int] = {}
        self._sifted: dict[str, dict[object, Sifted]] = defaultdict(dict)
        self._files, self._folders = Watch(root), Watch(root)

    def saved(self, path: str) -> Content:
        if path not in self._saved:
            self._files.add(path)
            self._saved[path] = read_file(os.path.join(self.root, path))
        return self._saved[path]

    def _read(self, path: str) -> Content:
        if path not in self._contents:
            self._contents[path] = _as_it_would_be_saved(self.saved(path), self.buffers.get(path))
        return self._contents[path]

    def _list(self, folder: str) -> FolderEntries:
        self._folders.add(folder)
        entries = self._list_now(folder)
        self._fingerprints.setdefault(folder, self._fingerprint(folder, entries))
        return entries

    def _list_now(self, folder: str) -> FolderEntries:
        self.unlisted.discard(folder)
        is_there = not folder or os.path.isdir(os.path.join(self.root, folder))
        new = cast(FolderEntries, self._new.get(folder, {}))
        return new | (super()._list(folder) if is_there else {})

    def _fingerprint(self, folder: str, entries: FolderEntries) -> int:
        kinds = frozenset(
            (name, each.is_symlink(), each.is_dir(follow_symlinks=False))
            for name, each in entries.items()
        )
        return hash((kinds, folder in self.unlisted))

    def _sift(self, folder: str, wanted: Callable[[str], bool]) -> Sifted:
        known = self._sifted[folder]
        if wanted not in known:
            known[wanted] = super()._sift(folder, wanted)
        return known[wanted]

    def lay(self, buffers: Mapping[str, str]) -> bool:
        """Replace the buffers. Return whether a check could now come out differently."""
        edited = {path for path, _ in self.buffers.items() ^ buffers.items()}
        self.buffers = buffers
        old, self._new = self._new, self._not_on_disk(buffers)
        folders = [each for each in old | self._new if old.get(each) != self._new.get(each)]
        return self._update(edited, folders)

    def poll(self) -> bool:
        """Catch up with the disk. Return whether a check could now come out differently."""
        files = self._files.poll()
        for path in files:
            self._saved.pop(path, None)
        return self._update(files, self._folders.poll())

    def _not_on_disk(self, paths: Iterable[str]) -> dict[str, dict[str, _Unsaved]]:
        new: dict[str, dict[str, _Unsaved]] = {}
        for path in paths:
            for step in upwards(path)[:-1]:
                if not os.path.lexists(os.path.join(self.root, step)):
                    new.setdefault(parent(step), {})[name_of(step)] = _Unsaved(step != path)
        return new

    def _update(self, files: Iterable[str], folders: Iterable[str]) -> bool:
        rewritten = set(filter(self._read_again, files))
        changed_folders = list(filter(self._list_again, folders))
        if any(name_of(path) == ".gitignore" for path in rewritten):
            self._sifted.clear()
            self._forget_names()
        elif changed_folders or any(self._is_link(path) for path in rewritten):
            self._forget_names()
        elif rewritten:
            self._nodes = {p: node for p, node in self._nodes.items() if node.real not in rewritten}
        return bool(rewritten or changed_folders)

    def _is_link(self, path: str) -> bool:
        return (entry := self.entry(path)) is not None and entry.kind == "link"

    def _read_again(self, path: str) -> bool:
        """Return True if the file has changed. If not, keep its `Content` and its cached facts."""
        if (old := self._contents.pop(path, None)) is None:
            return False
        new = self._read(path)
        is_same = (old.data, old.unreadable) == (new.data, new.unreadable)
        if is_same:
            self._contents[path] = old
        return not is_same

    def _list_again(self, folder: str) -> bool:
        if folder not in self._fingerprints:
            return False
        entries = self._list_now(folder)
        fingerprint = self._fingerprint(folder, entries)
        if fingerprint == self._fingerprints[folder]:
            return False
        self._fingerprints[folder] = fingerprint
        self._sifted.pop(folder, None)
        rules = join(folder, ".gitignore")
        if ".gitignore" in entries and rules not in self._contents:  # they may be new
            self._read(rules)
            self._sifted.clear()
        return True

    def _forget_names(self) -> None:
        self._cached_list.cache_clear()
        self._nodes = {"": self._nodes[""]}
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)


def _as_it_would_be_saved(saved: Content, buffer: str | None) -> Content:
    """Return the buffer with the file's BOM and encoding, which an editor hides but keeps."""
    if buffer is None or first_bad_byte(saved) is not None:
        return saved
    text = BOM + buffer.removeprefix(BOM) if saved.after_bom else buffer
    data = text.encode(errors="replace")  # JSON can carry half of a surrogate pair
    return Content(data) if len(data) <= SIZE_LIMIT else Content(b"", "too-large", len(data))
