"""The git command, for what libgit2 cannot open, `git add -N` entries and very large trees."""

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import IO

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import Entry, Snapshot
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.git.program import DIFF, SAFE_FLAGS, SAFE_VARIABLES, find_git
from loadlint.snapshot.git.store import (
    EMPTY_BLOBS,
    PLACE_VARIABLES,
    UNMERGED,
    Changes,
    Layout,
    entry_for,
)
from loadlint.snapshot.listed import PathList
from loadlint.text.content import SIZE_LIMIT, Content
from loadlint.text.paths import decode_path

LIST_INDEX = ("ls-files", "-s", "-z")
LIST_NAMES = ("ls-files", "-z")
LIST_UNTRACKED = ("ls-files", "-z", "-o", "--exclude-standard")
RENAMES = ("-M", "--raw", "-z", "--no-abbrev", "--no-ext-diff", "--diff-filter=R", "-l200", "--")
CHECK_IGNORE = ("check-ignore", "--stdin", "-z", "--verbose", "--non-matching", "--no-index")


class Job:
    """A git process that runs while the caller does something else."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def with_room(self) -> "Job":
        """Enlarge the pipe, so that git need not wait for a reader. A refusal only costs time."""
        if sys.platform == "linux" and self._process.stdout:
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(self._process.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        return self

    def output(self) -> bytes | None:
        """Wait, and return the standard output, or None if git failed."""
        out, self._errors = self._process.communicate()
        return None if self._process.returncode else out

    def fields(self) -> list[str]:
        out = self.output()
        if out is None:
            lines = self._errors.decode(errors="replace").strip().splitlines() or ["no reason"]
            reason = next((line for line in lines if line.startswith("fatal")), lines[-1])
            raise LoadlintError(f"git cannot read this repository: {reason}")
        return decode_path(out).split("\0")[:-1]


class GitCommand:
    def __init__(self, folder: str, variables: Mapping[str, str], index_file: str = "") -> None:
        self._folder, self._index_file = folder, index_file
        self._environment = {
            name: os.path.abspath(value) if name in PLACE_VARIABLES and value else value
            for name, value in os.environ.items()
            if (name in variables or name not in PLACE_VARIABLES) and "_PATHSPECS" not in name
        }
        self._environment |= SAFE_VARIABLES
        if index_file:
            self._environment["GIT_INDEX_FILE"] = index_file
        self._batches: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._processes: list[subprocess.Popen[bytes]] = []
        self._ahead: dict[tuple[str, ...], Job] = {}

    def _spawn(self, *args: str, stdin: int, stderr: int) -> "subprocess.Popen[bytes]":
        if not (program := find_git()):
            raise LoadlintError(
                "reading this repository needs the git command, which is not on PATH"
            )
        process = subprocess.Popen(
            [program, "-C", self._folder, *SAFE_FLAGS, *args],
            env=self._environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
        self._processes.append(process)
        return process

    def start(self, *args: str) -> Job:
        if args in self._ahead:
            return self._ahead.pop(args)
        return Job(self._spawn(*args, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE))

    def list_ahead(self, eager_paths: EagerPaths) -> None:
        """Start the `ls-files` commands that a check of the index will need."""
        args = (*LIST_INDEX, "--", *eager_paths.pathspecs)
        self._ahead[args] = self.start(*args).with_room()
        self._ahead[LIST_NAMES] = self.start(*LIST_NAMES).with_room()

    def _answer(self, *args: str) -> str | None:
        out = self.start(*args).output()
        return None if out is None else decode_path(out).removesuffix("\n")

    def layout(self) -> Layout:
        try:
            self.start("rev-parse", "--git-dir").fields()
        except LoadlintError as error:
            if "dubious ownership" not in str(error):
                raise
            import shlex

            command = f"git config --global --add safe.directory {shlex.quote(self._folder)}"
            message = f"another user owns this repository; if you trust it, run: {command}"
            raise LoadlintError(message) from error
        git_dir = self._answer("rev-parse", "--absolute-git-dir") or ""
        shallow = self._answer("rev-parse", "--is-shallow-repository") == "true"
        return Layout(git_dir, self._answer("rev-parse", "--show-toplevel"), shallow)

    def commit_id(self, revision: str) -> str | None:
        if revision.startswith("-"):
            return None
        return self._answer("rev-parse", "--verify", "--quiet", revision + "^{commit}")

    def merge_base(self, one: str, other: str) -> str | None:
        return self._answer("merge-base", one, other)

    def setting(self, name: str) -> str:
        return self._answer("config", "--get", name) or ""

    def on_remotes(self, commit: str) -> list[str]:
        """Return where the commit's history joins what the remotes are known to have."""
        rows = (self._answer("rev-list", "--boundary", commit, "--not", "--remotes") or "").split()
        return [row[1:] for row in rows if row.startswith("-")]

    def list_index(self, eager_paths: EagerPaths) -> PathList:
        job = self.start(*LIST_INDEX, "--", *eager_paths.pathspecs)
        if not _is_intact(self._index_file):  # while git lists
            raise LoadlintError("cannot read the index: its checksum is wrong")
        return PathList(
            _index(job),
            lambda: _index(self.start(*LIST_INDEX)),
            lambda: self.start(*LIST_NAMES).fields(),
        )

    def list_commit(self, commit: str, eager_paths: EagerPaths) -> PathList:
        def everything() -> dict[str, Entry]:
            rows = self.start("ls-tree", "-r", "-z", "--full-tree", commit).fields()
            return {path: entry_for(int(mode, 8), key) for (mode, _, key), path in _split(rows)}

        # ls-tree takes no wildcards, but a diff from the empty tree does.
        empty = self._answer("hash-object", "-t", "tree", "--stdin") or ""
        job = self.start("diff-tree", "-r", *DIFF, commit, empty, "--", *eager_paths.pathspecs)
        return PathList({path: old for path, old in _old_sides(job).items() if old}, everything)

    def changes_since(self, base: str, tree: Snapshot, commit: str | None) -> Changes:
        if commit:
            return _old_sides(self.start("diff-tree", "-r", *DIFF, base, commit, "--"))
        return _old_sides(self.start("diff-index", "--cached", *DIFF, base, "--"))

    def renames(self, old: str, new: str | None) -> dict[str, str] | None:
        """Return git's renames from a commit to another or to the index, or None if git fails."""
        diff = ("diff-tree", "-r", old, new) if new else ("diff-index", "--cached", old)
        if (out := self.start(*diff, *RENAMES).output()) is None:
            return None  # as in a partial clone, which lacks the blobs to compare
        fields = decode_path(out).split("\0")
        rows = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        # All empty files are alike.
        return {was: now for facts, was, now in rows if facts.split()[2] not in EMPTY_BLOBS}

    def intent_to_add_paths(self) -> set[str]:
        """Return the paths of `git add -N`, which look staged but are left out of the commit."""
        ask = ("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=d")
        shown, real = (self.start(*ask, f"--ita-{x}-in-index") for x in ("visible", "invisible"))
        return set(shown.fields()) - set(real.fields())

    def start_listing_untracked(self, staged: Snapshot) -> Callable[[], list[str]]:
        job = self.start(*LIST_UNTRACKED, "--", *staged.eager_paths.pathspecs).with_room()
        return lambda: decode_path(job.output() or b"").split("\0")[:-1]

    def _send(self, command: tuple[str, ...], question: bytes) -> IO[bytes]:
        """Put a question to a git process that stays running, and return its output."""
        if command not in self._batches:
            pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
            self._batches[command] = self._spawn(*command, stdin=pipe, stderr=quiet)
        process = self._batches[command]
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):  # git has ended, which the caller learns from its output
            process.stdin.write(question)
            process.stdin.flush()
        return process.stdout

    def ignores(self, path: str) -> bool:
        output, answer = self._send(CHECK_IGNORE, os.fsencode(f"./{path}\0")), b""
        while answer.count(0) < 4:  # the ignore file, its line, the pattern and the path
            if not (more := os.read(output.fileno(), 1 << 16)):
                self._batches.pop(CHECK_IGNORE).communicate()
                return False  # no ignore file applies behind a link, or without a work tree
            answer += more
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def _ask(self, mode: str, key: str) -> tuple[int, IO[bytes]] | None:
        output = self._send(("cat-file", mode), key.encode() + b"\n")
        if not (header := output.readline()):  # an older git exits if it may not fetch the blob
            self._batches.pop(("cat-file", mode)).communicate()
        size = re.fullmatch(rb"\w+ \w+ (\d+)\n", header)
        return (int(size[1]), output) if size else None

    def read(self, key: str) -> Content:
        header = self._ask("--batch-check", key)
        if header and header[0] > SIZE_LIMIT:
            return Content(b"", "too-large", header[0])
        data = self.read_object(key) if header else None
        return Content(b"", "absent") if data is None else Content(data)

    def read_object(self, key: str) -> bytes | None:
        body = self._ask("--batch", key)
        return body[1].read(body[0] + 1)[:-1] if body else None

    def close(self) -> None:
        """End every process that is still running."""
        for process in self._processes:
            if process.returncode is None:
                process.kill()
                process.communicate()
        self._processes, self._batches, self._ahead = [], {}, {}


def _is_intact(index_file: str) -> bool:
    """Return True if the index's checksum is right. git lists a damaged one without complaint."""
    for algorithm in (hashlib.sha1, hashlib.sha256):
        digest = algorithm(usedforsecurity=False)
        left = os.path.getsize(index_file) - digest.digest_size
        with open(index_file, "rb") as file:
            while left > 0 and (chunk := file.read(min(left, 1 << 20))):
                digest.update(chunk)
                left -= len(chunk)
            # index.skipHash writes zeros.
            if file.read() in (digest.digest(), bytes(digest.digest_size)):
                return True
    return False


def _index(job: Job) -> dict[str, Entry]:
    return {
        path: entry_for(int(mode, 8), key) if stage == "0" else UNMERGED
        for (mode, key, stage), path in _split(job.fields())
    }


def _split(rows: list[str]) -> Iterator[tuple[list[str], str]]:
    for row in rows:
        facts, _, path = row.partition("\t")
        yield facts.split(), path


def _old_sides(job: Job) -> Changes:
    fields = job.fields()
    sides: Changes = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        mode, _, key, *_ = facts[1:].split()
        sides[path] = entry_for(int(mode, 8), key) if int(mode, 8) else None
    return sides
