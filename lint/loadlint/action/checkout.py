"""Run git in the job's clone, and fetch what it lacks. No setting comes from the checked tree."""

import os
import subprocess
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from loadlint.errors import LoadlintError
from loadlint.snapshot.git.program import find_git

# An earlier step may have pointed the hooks at a tracked folder, as husky does.
SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=0")
RECENT_HISTORY = ("--deepen=1", "--deepen=100")
ALL_HISTORY = (*RECENT_HISTORY, "--unshallow")


class GitError(LoadlintError):
    pass


def _find_root(path: str) -> Path | None:
    """Return the innermost checkout on the way to a path, without following a checkout's links.

    Tracked files can pose as a bare repository with its own config, but never as a `.git`.
    """
    root, full = None, Path(os.path.abspath(path))
    for folder in reversed([full, *full.parents]):
        if root and os.path.islink(folder):
            break
        if os.path.lexists(folder / ".git"):
            root = folder
    return root


class Checkout:
    """The clone that actions/checkout made, which may be shallow or partial."""

    def __init__(self, path: str) -> None:
        if not (root := _find_root(path)):
            raise LoadlintError(f"`{path}` is in no git checkout. Run actions/checkout first.")
        self.root = root.resolve()
        self._path = Path(os.path.relpath(path, root)).as_posix()
        self._environment = dict(os.environ)

    def keeps_path_inside(self, commit: str) -> bool:
        """Return True if the path's links stay in the checkout, both on disk and in `commit`."""
        in_commit = self.git(
            "cat-file", "--batch-check", "--follow-symlinks", feed=f"{commit}:{self._path}\n"
        )
        on_disk = _find_root(os.path.realpath(self.root / self._path))
        return on_disk == self.root and not in_commit.startswith("symlink ")

    def git(self, *args: str, feed: str = "", **variables: str) -> str:
        if not (program := find_git()):
            raise LoadlintError("The action needs the git command, which is not on PATH.")
        # Naming the repository also lets git open it in a container, where another user owns it.
        options = [f"--git-dir={self.root / '.git'}"]
        for setting in SETTINGS:
            options += ["-c", setting]
        done = subprocess.run(
            [program, *options, *args],
            cwd=self.root,
            env=self._environment | {"GIT_TERMINAL_PROMPT": "0"} | variables,
            input=feed.encode(),
            capture_output=True,
            check=False,
        )
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git says: {reason or f'exit code {done.returncode}'}")
        return done.stdout.decode(errors="replace").strip()

    def ask(self, *args: str) -> str | None:
        """Return a git command's output, or None if it fails."""
        try:
            # A partial clone would fetch a missing commit by itself, with all of its history.
            return self.git(*args, GIT_NO_LAZY_FETCH="1")
        except GitError:
            return None

    def commit_id(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--end-of-options", revision + "^{commit}")

    @cached_property
    def head(self) -> str:
        if found := self.commit_id("HEAD"):
            return found
        raise LoadlintError("No commit is checked out. Run actions/checkout first.")

    def parents(self, commit: str) -> list[str]:
        """Read the parents from the commit object, since a shallow clone hides them elsewhere."""
        header = self.git("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]

    @property
    def is_shallow(self) -> bool:
        return self.git("rev-parse", "--is-shallow-repository") == "true"

    @property
    def is_partial(self) -> bool:
        return self.ask("config", "--bool", "remote.origin.promisor") == "true"

    def _fetch(self, wanted: Iterable[str], *flags: str, options: Sequence[str] = ()) -> None:
        # Without such a remote, git would take a tracked folder named `origin` for one.
        if not self.ask("config", "remote.origin.url"):
            raise GitError("the checkout has no remote named origin")
        self.git(
            *options,
            *("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *flags),
            *("--stdin", "origin"),
            feed="".join(f"{name}\n" for name in wanted),
        )

    def obtain(self, revision: str) -> str:
        """Return the id of a commit, fetching it if need be."""
        if found := self.commit_id(revision):
            return found
        depth = ["--depth=1"] if self.is_shallow else []
        self._fetch([revision.removeprefix("origin/")], *depth)
        return self.git("rev-parse", "--verify", "FETCH_HEAD^{commit}")

    def fork_point(self, one: str, other: str, history: Sequence[str] = ALL_HISTORY) -> str | None:
        """Return the merge base of two commits, and fetch more history until it is found."""
        return self.deepen_until(lambda: self.ask("merge-base", one, other), [one, other], history)

    def deepen_until(
        self, find: Callable[[], str | None], tips: list[str], history: Sequence[str] = ALL_HISTORY
    ) -> str | None:
        for more in history:
            if (found := find()) or not self.is_shallow:
                return found
            self._fetch(tips, more)
        return find()

    def fetch_trees(self, commit: str) -> None:
        self.git("ls-tree", "-r", "-d", commit)  # git fetches the trees that it misses

    def fetch_blobs(self, keys: Iterable[str]) -> None:
        # If told of our commits, the server would assume that we have their blobs.
        self._fetch(keys, "--filter=blob:none", options=["-c", "fetch.negotiationAlgorithm=noop"])
