"""Find the project that a path belongs to, and open the tree that was asked for."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.disk import DiskSnapshot
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.history import History
from loadlint.text.paths import join

if TYPE_CHECKING:
    from loadlint.snapshot.git.repository import Repository

SourceKind = Literal["staged", "worktree", "revision"]


def _is_git_dir(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def is_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git")) or _is_git_dir(folder)


def _upwards(folder: str) -> list[str]:
    folders = [folder]
    while (above := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(above)
    return folders


def find_checkout(folder: str) -> str | None:
    """Return the nearest folder that holds `.git`, or else the nearest bare repository.

    Tracked files can pose as a bare repository with its own config, but never as a `.git`.
    """
    folders = _upwards(folder)
    checkouts = (each for each in folders if os.path.lexists(os.path.join(each, ".git")))
    return next(checkouts, None) or next(filter(_is_git_dir, folders), None)


def _holds(folder: str, path: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def _named_by_shell(outer: str) -> list[str]:
    """Return the folders that may stand for the repository which git would take in the shell."""
    named = [os.environ[name] for name in ("GIT_DIR", "GIT_WORK_TREE") if os.environ.get(name)]
    return [outer, *(os.path.realpath(path).removesuffix(os.sep + ".git") for path in named)]


def _as_on_disk(root: str, path: str) -> str:
    """Spell a path in the letter case that it has on disk."""
    spelled = ""
    for name in path.split("/"):
        names = os.listdir(os.path.join(root, spelled))
        alike = (other for other in names if other.lower() == name.lower())
        spelled = join(spelled, name if name in names else next(alike, name))
    return spelled


class Source:
    """A project, and the tree of it that this run reads."""

    def __init__(
        self,
        eager_paths: EagerPaths,
        path: str = ".",
        kind: SourceKind | None = None,
        revision: str | None = None,
        *,
        keep_shell_project: bool = False,
    ) -> None:
        """`keep_shell_project` keeps the outer project for a path in a nested checkout."""
        self._eager_paths = eager_paths
        # A staged path need not be on disk.
        start = next(filter(os.path.isdir, _upwards(os.path.abspath(path))), None)
        if start is None:
            raise LoadlintError(f"no such path: {path}")
        start = os.path.realpath(start)
        try:
            shell = os.getcwd()
        except FileNotFoundError:  # it was deleted, and `path` is absolute
            shell = start
        outer = find_checkout(shell) or shell
        if keep_shell_project and _holds(outer, start):
            start = shell
        checkout = find_checkout(start)
        self.folder = checkout or (shell if _holds(shell, start) else start)
        self.is_shells = checkout is None or checkout in _named_by_shell(outer)
        self.in_git = bool(checkout or os.environ.get("GIT_DIR"))
        self.kind = "revision" if revision else kind or ("staged" if self.in_git else "worktree")
        self.commit = self.repository.commit(revision) if revision else None
        titles = {"staged": "the staged tree", "worktree": "the work tree"}
        self.title = titles.get(self.kind, f"revision {revision}")

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *_: object) -> None:
        """End the git processes that reading has started."""
        if "repository" in vars(self):
            self.repository.close()

    @cached_property
    def repository(self) -> "Repository":
        if not self.in_git:
            raise LoadlintError(
                f"{self.folder} is not in a git repository, so only its work tree can be read"
            )
        from loadlint.snapshot.git.repository import Repository

        is_staged = self.kind == "staged"
        return Repository(
            self.folder, self._eager_paths, is_shells=self.is_shells, for_index=is_staged
        )

    @cached_property
    def history(self) -> History:
        return self.repository.history(self.commit) if self.in_git else History()

    @cached_property
    def tree(self) -> Snapshot:
        tree = self._open_tree()
        tree.history = lambda: self.history
        return tree

    def _open_tree(self) -> Snapshot:
        if self.commit:
            return self.repository.revision(self.commit)
        if self.kind == "staged":
            return self.repository.staged()
        if _is_git_dir(self.folder) and not os.path.lexists(f"{self.folder}/.git"):
            raise LoadlintError("a bare repository has no work tree; use --rev HEAD")
        tree = DiskSnapshot(self.folder, self._eager_paths, self._is_tracked)
        tree.can_link = lambda: (
            self.repository.checkout_config.links if self.in_git else os.name != "nt"
        )
        tree.git_ignores = lambda path: self.in_git and self.repository.ignores(path)
        return tree

    @cached_property
    def index(self) -> Snapshot | None:
        """The staged tree, where there is one. The work tree is read without it."""
        try:
            return self.tree if self.kind == "staged" else self.repository.staged()
        except LoadlintError:
            return None

    def _is_tracked(self, path: str) -> bool:
        return self.index is not None and self.index.is_tracked(path)

    def project_path(self, given: str, *, must_exist: bool = True) -> str:
        """Turn a path from the command line into a project path."""
        full = os.path.abspath(given)
        if os.path.realpath(full) == self.folder and _is_git_dir(self.folder):
            return ""  # a git directory stands for its whole tree
        # The last part may be a link that is itself meant.
        for spelling in (
            os.path.join(os.path.realpath(os.path.dirname(full)), os.path.basename(full)),
            os.path.realpath(full),
        ):
            if _holds(self.tree.root, spelling):
                path = spelling[len(self.tree.root) :].strip(os.sep).replace(os.sep, "/")
                if self.tree.look(path).kind != "missing":
                    return path
                if os.path.lexists(full):  # untracked, or on a disk that ignores letter case
                    return _as_on_disk(self.tree.root, path)
                if not must_exist:
                    return path
        if must_exist and not os.path.lexists(full):
            raise LoadlintError(f"no such path: {given}")
        raise LoadlintError(f"{given} is outside the project at {self.tree.root}")
