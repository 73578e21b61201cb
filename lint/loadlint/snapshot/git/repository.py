"""A git repository as a source of snapshots. Chooses between pygit2 and the git command."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import Entries, Snapshot
from loadlint.snapshot.disk import read_bytes
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.git.checkout import CheckoutConfig, CheckoutSnapshot
from loadlint.snapshot.git.program import find_git
from loadlint.snapshot.git.store import EMPTY_BLOBS, UNMERGED, Changes, Store
from loadlint.snapshot.history import History
from loadlint.snapshot.listed import PathList, changed
from loadlint.text.content import Content

if TYPE_CHECKING:
    from loadlint.snapshot.git.command import GitCommand
    from loadlint.snapshot.git.libgit2 import Libgit2

LARGE_INDEX = 300_000  # bytes, some 2,500 files: from here on git lists faster than pygit2


def _open_with_pygit2(folder: str, variables: Mapping[str, str]) -> "Libgit2 | None":
    try:
        from loadlint.snapshot.git import libgit2
    except Exception as error:  # pygit2's own error class cannot be imported then
        if type(error).__name__ != "GitError":
            raise
        return None  # it fails to load under stale TLS settings, which are the host's to keep
    return libgit2.open_repository(folder, variables)


def _is_for_git(index_file: str) -> bool:
    if not os.path.isfile(index_file) or os.path.getsize(index_file) < LARGE_INDEX:
        return False
    return find_git() is not None


class Repository:
    def __init__(
        self, folder: str, eager_paths: EagerPaths, *, is_shells: bool, for_index: bool
    ) -> None:
        """Open a repository. git's variables, such as a hook's, apply only if it is the shell's."""
        self._eager_paths = eager_paths
        self._variables: Mapping[str, str] = os.environ if is_shells else {}
        self._commands: dict[tuple[str, str], GitCommand] = {}
        # git can list while pygit2 loads. In an unusual layout this guess goes unused.
        usual_index = self._index_in(folder, os.path.join(folder, ".git"))
        if for_index and _is_for_git(usual_index):
            self._command(folder, usual_index).list_ahead(eager_paths)
        try:
            self._pygit2 = _open_with_pygit2(folder, self._variables)
            layout = (self._pygit2 or self._command(folder, "")).layout()
        except LoadlintError:
            self.close()
            raise
        self._git_dir, workdir, self._shallow = layout
        self.bare = workdir is None
        self.root = os.path.realpath(workdir or self._git_dir)
        self.index_file = self._index_in(self.root, self._git_dir)
        self._store: Store = self._pygit2 or self.git
        self._blobs = {UNMERGED.key: Content(b"", "unmerged")}
        self._read_once: set[str] = set()
        self._has_asked_disk = False
        self._differences: dict[str | None, tuple[Snapshot, Changes]] = {}

    def _index_in(self, root: str, git_dir: str) -> str:
        if given := self._variables.get("GIT_INDEX_FILE"):
            return os.path.abspath(given if os.path.exists(given) else f"{root}/{given}")
        return os.path.abspath(os.path.join(git_dir, "index"))

    def _command(self, root: str, index_file: str) -> "GitCommand":
        from loadlint.snapshot.git.command import GitCommand

        if (root, index_file) not in self._commands:
            self._commands[root, index_file] = GitCommand(root, self._variables, index_file)
        return self._commands[root, index_file]

    @property
    def git(self) -> "GitCommand":
        # libgit2 takes the folder above a git directory without a config for its work tree.
        is_found = self._variables.get("GIT_DIR") or os.path.lexists(f"{self.root}/.git")
        return self._command(self.root if is_found else self._git_dir, self.index_file)

    @cached_property
    def lister(self) -> Store:
        """The store that lists paths: pygit2 where it can, but git for a large tree."""
        if _is_for_git(self.index_file):
            return self.git
        return self._pygit2 if self._pygit2 and self._pygit2.can_list(self.index_file) else self.git

    def close(self) -> None:
        for command in self._commands.values():
            command.close()

    def read(self, key: str) -> Content:
        if key not in self._blobs:
            self._blobs[key] = self._store.read(key)
        return self._blobs[key]

    def read_once(self, key: str) -> Content:
        self._read_once.add(key)
        return self._store.read(key)

    @property
    def inputs(self) -> set[str] | None:
        """The blobs that were read, or None if the answers also rest on the disk."""
        if self._has_asked_disk or self.absent or not self.checkout_config.links:
            return None
        return {*self._blobs, *self._read_once}

    @property
    def absent(self) -> set[str]:
        """The blobs that were asked for and that this partial clone lacks."""
        return {key for key, blob in self._blobs.items() if blob.unreadable == "absent"}

    def _snapshot(self, paths: PathList) -> Snapshot:
        tree = CheckoutSnapshot(self.root, self.read, self._eager_paths, paths)
        tree.can_link = lambda: self.checkout_config.links
        tree.git_ignores, tree.read_once = self.ignores, self.read_once
        return tree

    def ignores(self, path: str) -> bool:
        """Return True if any of git's ignore files covers a path."""
        self._has_asked_disk = True
        store = self.git if find_git() else self._store
        return not self.bare and store.ignores(path)

    @cached_property
    def checkout_config(self) -> CheckoutConfig:
        return CheckoutConfig.read(self._store.setting)

    def as_written_here(self, tree: Snapshot, *, with_links: bool = False) -> Snapshot:
        """Return the tree as this checkout's own config would write it."""
        paths = PathList(tree.eager, lambda: tree.everything)
        copy = CheckoutSnapshot(self.root, self.read, self._eager_paths, paths)
        config = self.checkout_config
        copy.checkout_config = config._replace(links=with_links or config.links)
        copy.history = tree.history
        return copy

    def staged(self) -> Snapshot:
        if self.bare:
            raise LoadlintError("a bare repository has no staged tree; use --rev HEAD")
        if not os.path.exists(self.index_file):
            if self._store.commit_id("HEAD") or self._variables.get("GIT_INDEX_FILE"):
                raise LoadlintError("the index file is missing; check out a branch or use --rev")
            return self._snapshot(PathList.of({}))
        first, everything, names = self.lister.list_index(self._eager_paths)
        paths = PathList(self._added(first), lambda: self._added(everything()), names)
        return self._snapshot(paths)

    def _added(self, entries: Entries) -> Entries:
        """Leave out `git add -N` entries. They look like staged empty files."""
        suspects = (path for path, entry in entries.items() if entry.key in EMPTY_BLOBS)
        if not any(map(self._may_be_intent_to_add, suspects)):
            return entries
        return {path: entry for path, entry in entries.items() if path not in self._intent_to_add}

    def _may_be_intent_to_add(self, path: str) -> bool:
        # There is no need to ask git about a file that is empty on disk and that no agent reads.
        on_disk = os.path.join(self.root, path)
        if os.path.isfile(on_disk) and os.path.getsize(on_disk):
            return True
        return path.lower().endswith(self._eager_paths.endings)

    @cached_property
    def _intent_to_add(self) -> set[str]:
        return self.git.intent_to_add_paths()

    def history(self, commit: str | None) -> History:
        """Return the history of a commit, or else of HEAD."""
        tip = commit or self._store.commit_id("HEAD")
        return History(tip, self._store.read_object, self.read, self._renames)

    def _renames(self, old: str, new: str | None) -> dict[str, str] | None:
        return self.git.renames(old, new) if find_git() else None

    def commit(self, revision: str) -> str:
        if found := self._store.commit_id(revision):
            return found
        if self._shallow:
            raise LoadlintError(
                f"{revision} is not in this shallow clone; "
                f"run `git fetch --unshallow`, or `git fetch origin` with the base's commit id"
            )
        raise LoadlintError(f"no such revision: {revision}")

    def revision(self, commit: str) -> Snapshot:
        return self._snapshot(self.lister.list_commit(commit, self._eager_paths))

    def base_commit(self, since: str, commit: str | None) -> str | None:
        """Return the merge base of `since` and the commit or HEAD; None before the first commit."""
        tip = commit or self._store.commit_id("HEAD")
        if tip is None:
            return None if since == "HEAD" else self.commit(since)
        base = self.commit(since)
        if base == tip:
            return base
        if fork := self._store.merge_base(base, tip):
            return fork
        if self._shallow:
            raise LoadlintError(
                f"this shallow clone lacks the commit where {since} and the checked tree part; "
                "run `git fetch --unshallow`"
            )
        return base

    def merged_in(self, since: str, commit: str | None) -> list[str]:
        """Return the further bases that a merge in progress, or a push of one, brings along."""
        if commit:
            is_push = self._variables.get("PRE_COMMIT_REMOTE_NAME")
            return self.git.on_remotes(commit) if is_push else []
        # Before a clean merge's hook, git has named the other side only in a variable.
        names = " ".join(name for name in self._variables if name.startswith("GITHEAD_"))
        recorded = (read_bytes(os.path.join(self._git_dir, "MERGE_HEAD")) or b"").decode("latin-1")
        others = re.findall("[0-9a-f]{40,64}", f"{names.lower()} {recorded}")
        if not others or self.commit(since) == self.commit("HEAD"):
            return others
        base = self.commit(since)
        return [fork for other in others if (fork := self._store.merge_base(base, other))]

    def compare(
        self, tree: Snapshot, commit: str | None, base: str | None
    ) -> tuple[Snapshot, bool]:
        """Return the base's snapshot, and whether `tree` may differ from it."""
        if base is None:
            return self._snapshot(PathList.of({})), True
        if not isinstance(tree, CheckoutSnapshot):
            earlier = self.as_written_here(self.revision(base))
            earlier.history = tree.history
            return earlier, True
        changes = self.lister.changes_since(base, tree, commit)
        self._differences[base] = tree, changes
        return (changed(tree, changes), True) if changes else (tree, False)

    def is_alike(self, base: str | None) -> bool:
        """Return True if a compared base differs only in the text of files that nobody has read."""
        if base not in self._differences:
            return False
        tree, changes = self._differences[base]
        pairs = ((old, tree.entry(path)) for path, old in changes.items())
        return all(
            each and each.kind == "file" and each.key not in self._blobs
            for pair in pairs
            for each in pair
        )
