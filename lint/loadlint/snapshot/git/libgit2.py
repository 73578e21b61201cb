"""The index and the objects, read through pygit2."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

import pygit2
from pygit2.enums import RepositoryOpenFlag

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.drift import walk_untracked
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.git.store import UNMERGED, Changes, Layout, entry_for
from loadlint.snapshot.listed import PathList
from loadlint.text.content import SIZE_LIMIT, Content

# Sparse or split index, reftable, SHA-256. Any other failure is damage, which git may hide.
UNSUPPORTED = ("unsupported mandatory extension", "unsupported extension", "unknown object format")
FAILURES = (pygit2.GitError, OSError, ValueError)


def _is_unsupported(error: Exception) -> bool:
    return any(sign in str(error) for sign in UNSUPPORTED)


def open_repository(folder: str, variables: Mapping[str, str]) -> "Libgit2 | None":
    """Return None for a repository that the git command must read, or refuse.

    `variables` are those of git's that apply to this repository: all of them, or none.
    """
    try:
        # FROM_ENV finds the temporary index of `git commit -a` and `git commit -- path`.
        flag = RepositoryOpenFlag.FROM_ENV if variables else RepositoryOpenFlag.DEFAULT
        return Libgit2(pygit2.Repository(variables.get("GIT_DIR") or folder, flag), variables)
    except FAILURES as error:
        # git knows more ways to say safe.directory.
        if _is_unsupported(error) or "not owned by current user" in str(error):
            return None
        raise LoadlintError(f"cannot read the repository: {error}") from error


class Libgit2:
    def __init__(self, repository: pygit2.Repository, variables: Mapping[str, str]) -> None:
        self._repo, self._variables = repository, variables
        self._objects = repository.odb

    def layout(self) -> Layout:
        return Layout(self._repo.path, self._repo.workdir, self._repo.is_shallow)

    def commit_id(self, revision: str) -> str | None:
        try:
            return str(self._repo.revparse_single(revision).peel(pygit2.Commit).id)
        except (KeyError, ValueError, pygit2.GitError):
            return None

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            base = self._repo.merge_base(one, other)
        except (KeyError, pygit2.GitError):
            return None
        return str(base) if base else None

    def setting(self, name: str) -> str:
        config = self._repo.config
        if name not in config:
            return ""
        return "true" if config[name] is None else str(config[name])  # a bare key is true

    def can_list(self, index_file: str) -> bool:
        # libgit2 would take a relative name from the shell's folder.
        if os.path.abspath(self._variables.get("GIT_INDEX_FILE") or index_file) != index_file:
            return False
        try:
            return self._index is not None
        except FAILURES as error:
            return not _is_unsupported(error)  # damage is reported when the index is listed

    @cached_property
    def _index(self) -> pygit2.Index:
        index: pygit2.Index = self._repo.index
        return index

    def list_index(self, eager_paths: EagerPaths) -> PathList:
        try:
            entries = {str(e.path): entry_for(e.mode, str(e.id)) for e in self._index}
        except FAILURES as error:
            raise LoadlintError(f"cannot read the index: {error}") from error
        for sides in self._index.conflicts or ():
            entries.update({side.path: UNMERGED for side in sides if side})
        return PathList.of(entries)

    def list_commit(self, commit: str, eager_paths: EagerPaths) -> PathList:
        entries = {}
        try:
            pending = [("", self._repo[commit].peel(pygit2.Tree))]
            while pending:
                prefix, tree = pending.pop()
                for item in tree:
                    if isinstance(item, pygit2.Tree):
                        pending.append((f"{prefix}{item.name}/", item))
                    else:
                        entries[f"{prefix}{item.name}"] = entry_for(item.filemode, str(item.id))
        except (KeyError, pygit2.GitError) as error:
            message = f"cannot read the tree of {commit[:12]}; a partial clone may lack it"
            raise LoadlintError(message) from error
        return PathList.of(entries)

    def changes_since(self, base: str, tree: Snapshot, commit: str | None) -> Changes:
        old, new = self.list_commit(base, tree.eager_paths).first, tree.everything
        return {path: old.get(path) for path, _ in old.items() ^ new.items()}

    def start_listing_untracked(self, staged: Snapshot) -> Callable[[], Iterable[str]]:
        return partial(walk_untracked, staged, self.ignores)

    def ignores(self, path: str) -> bool:
        # pygit2 takes no name here that is not UTF-8.
        return self._repo.path_is_ignored(path.encode(errors="replace").decode())

    def read_object(self, key: str) -> bytes | None:
        try:
            return self._objects.read(key)[1]
        except KeyError:
            return None
        except (pygit2.GitError, OSError) as error:
            raise LoadlintError(f"cannot read object {key[:12]}: {error}") from error

    def read(self, key: str) -> Content:
        try:
            _, size = self._objects.read_header(key)
            if size > SIZE_LIMIT:
                return Content(b"", "too-large", size)
            return Content(self._objects.read(key)[1])
        except KeyError:
            return Content(b"", "absent")
        except (pygit2.GitError, OSError) as error:
            raise LoadlintError(f"cannot read object {key[:12]}: {error}") from error
