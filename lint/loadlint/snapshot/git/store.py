"""What the two readers of git objects, libgit2 and the git command, have in common."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from loadlint.snapshot.base import Entry, Snapshot
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.listed import PathList
from loadlint.text.content import Content

# The variables that say where a repository's parts are.
PLACE_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_INDEX_FILE",
)
EMPTY_BLOBS = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}
UNMERGED = Entry("file", "unmerged")
Changes = dict[str, Entry | None]


class Layout(NamedTuple):
    git_dir: str
    workdir: str | None
    shallow: bool


class Store(Protocol):
    def layout(self) -> Layout: ...
    def commit_id(self, revision: str) -> str | None: ...
    def merge_base(self, one: str, other: str) -> str | None: ...
    def setting(self, name: str) -> str: ...
    def ignores(self, path: str) -> bool: ...
    def read(self, key: str) -> Content: ...
    def read_object(self, key: str) -> bytes | None: ...
    def list_index(self, eager_paths: EagerPaths) -> PathList: ...
    def list_commit(self, commit: str, eager_paths: EagerPaths) -> PathList: ...

    def changes_since(self, base: str, tree: Snapshot, commit: str | None) -> Changes:
        """Return the base's side of each path that differs in a commit, or else in the index."""

    def start_listing_untracked(self, staged: Snapshot) -> Callable[[], Iterable[str]]:
        """Return a function that gives the untracked, unignored paths that may matter."""


def entry_for(mode: int, key: str) -> Entry:
    if mode == 0o120000:
        return Entry("link", key)
    return Entry("submodule" if mode == 0o160000 else "file", key)
