"""The work tree: the disk as an agent sees it, untracked and ignored files included."""

import os
import stat
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import FOLDER, Entries, Entry, Snapshot
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.text.content import SIZE_LIMIT, Content
from loadlint.text.paths import join

# Never searched when git ignores them. A path inside one still resolves.
DEPENDENCY_FOLDERS = frozenset(
    (
        "node_modules bower_components vendor third_party site-packages venv .venv env .tox .nox "
        "target build dist out coverage __pycache__ .cache .mypy_cache .pytest_cache .ruff_cache "
        ".next .nuxt .turbo .svelte-kit .yarn .pnpm-store .gradle .terraform Pods deps _build"
    ).split()
)
# A folder that holds one of these is an environment, a cache or another checkout.
FOREIGN_MARKERS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", ".git"})


def read_bytes(path: str) -> bytes | None:
    """Return the target that a link spells, or a regular file up to just past the size limit."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(os.readlink(path))
        if not stat.S_ISREG(status.st_mode):
            return None
        with open(path, "rb") as file:
            return file.read(min(status.st_size, SIZE_LIMIT) + 1)
    except OSError:
        return None


def read_file(path: str) -> Content:
    data = read_bytes(path)
    if data is None:
        return Content(b"", "denied")
    if len(data) > SIZE_LIMIT:
        return Content(b"", "too-large", os.path.getsize(path))
    return Content(data)


class DiskSnapshot(Snapshot):
    def __init__(self, root: str, eager_paths: EagerPaths, tracked: Callable[[str], bool]) -> None:
        super().__init__(root, cache(lambda path: read_file(os.path.join(root, path))), eager_paths)
        self.read_once = lambda path: read_file(os.path.join(root, path))
        self._tracked = tracked
        # Look-ups search the folder's entries, so that letter case counts on every file system.
        self._cached_list = cache(self._list)

    def _list(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(f"{self.root}/{folder}") as entries:
                return {entry.name: entry for entry in entries}
        except OSError as error:
            if not folder:
                raise LoadlintError(f"cannot read {self.root}: {error.strerror}") from error
            self.unlisted.add(folder)
            return {}

    def entry(self, path: str) -> Entry | None:
        folder, _, name = path.rpartition("/")
        found = self._cached_list(folder).get(name)
        return _describe(found, path) if found else None

    def _names_in(self, folder: str, eager: bool) -> list[str]:
        return sorted(self._cached_list(folder))

    def is_tracked(self, path: str) -> bool:
        return self._tracked(path)

    @cached_property
    def eager(self) -> Entries:
        return dict(self._walk(self.eager_paths.covers))

    @cached_property
    def everything(self) -> Entries:
        return dict(self._walk(bool))

    def _walk(self, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Entry]]:
        pending = [""]
        while pending:
            files, folders = self._sift(pending.pop(), wanted)
            yield from files.items()
            pending += folders

    def _sift(self, folder: str, wanted: Callable[[str], bool]) -> tuple[Entries, list[str]]:
        """Return a folder's wanted files, and the folders in it that are searched."""
        entries = self._list(folder)
        if folder and not FOREIGN_MARKERS.isdisjoint(entries) and self._skips(folder, entries):
            return {}, []
        files, folders = {}, []
        for name, found in entries.items():
            path = join(folder, name)
            if not found.is_dir(follow_symlinks=False):
                if wanted(path) and name != ".git" and (entry := _describe(found, path)):
                    files[path] = entry
            elif name != ".git" and not (name in DEPENDENCY_FOLDERS and self._skips(path, ())):
                folders.append(path)
        return files, folders

    def _skips(self, folder: str, names: Container[str]) -> bool:
        installed = "pyvenv.cfg" in names or folder.rpartition("/")[2] == "node_modules"
        return (installed and self.entry(".git") is None) or self.ignores(folder + "/")


def _describe(found: os.DirEntry[str], path: str) -> Entry | None:
    if found.is_symlink():
        return Entry("link", path)
    if found.is_dir():
        return FOLDER
    return Entry("file", path) if found.is_file() else None  # reading a pipe would hang
