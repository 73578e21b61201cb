"""The record of a hook's last passing check, which spares the next commit the same check.

It holds the ids of all the blobs that the check read. A check sees a tree only as its paths and
those blobs, so a commit that just edits other files cannot change the answer. Any other commit gets
a full check. This module must stay quick to import: it may use no other part but `program`.
"""

import os
import sys
import zlib

from loadlint import __version__
from loadlint.snapshot.git.program import DIFF, SAFE_FLAGS, SAFE_VARIABLES, find_git

NAME = "loadlint-record"
MOST_COMMITS = 50  # since the record; reading more would cost as much as a check
# With these, another tree or another history may be meant, or nobody is committing.
FOREIGN = ("CI", "GITHUB_ACTIONS", "PRE_COMMIT_TO_REF", "PRE_COMMIT_LOCAL_BRANCH", "GIT_WORK_TREE")
STYLE_VARIABLES = ("NO_COLOR", "TERM", "COLUMNS", "LC_ALL", "LC_CTYPE", "LANG", "PYTHONUTF8")
LOG = ("log", "--first-parent", "-m", "--format=%x01%P", "--no-show-signature", "--no-color")
Row = tuple[bytes, ...]  # the old and new mode, the old and new blob, the status, and the path


class Hook:
    """The state of the repository in which a commit hook runs."""

    def __init__(self, arguments: list[str]) -> None:
        """Raises `OSError` if git cannot say what is staged."""
        self._arguments = arguments
        places, staged, config = _ask(
            ("rev-parse", "HEAD", "--absolute-git-dir", "--git-path", "shallow"),
            ("diff-index", "--cached", *DIFF, "--ita-invisible-in-index", "HEAD", "--"),
            ("config", "--list", "-z"),
        )
        self.head, folder, shallow = places.split(b"\n")[:3]
        self.staged = _rows(staged)
        self._file = os.path.join(os.fsdecode(folder), NAME)
        self._is_merge = os.path.exists(os.path.join(os.fsdecode(folder), "MERGE_HEAD"))
        # Installing loadlint or a library beside it touches these, and deepening a clone `shallow`.
        installed = [__file__, os.path.abspath(os.path.join(__file__, "../../.."))]
        facts = [__version__, sys.executable, os.getcwd(), arguments, zlib.crc32(config)]
        facts += [installed, list(map(_changed_at, [*installed, os.fsdecode(shallow)]))]
        facts += [[os.environ.get(name) for name in STYLE_VARIABLES], _terminal_size()]
        self._setting = ascii(facts).encode()

    def replay(self) -> tuple[str, str] | None:
        """Return what a full check would write to stdout and stderr, if the record shows that."""
        with open(self._file, "rb") as file:
            checksum, _, data = file.read().partition(b"\0")
        if checksum != b"%d" % zlib.crc32(data) or self._is_merge or not self.staged:
            return None
        setting, head, lifetime, blobs, out, err, *pending = data.split(b"\0")
        if setting != self._setting or not head.isalnum():
            return None
        read = set(blobs.split())
        since = (f"-{MOST_COMMITS}", "HEAD", f"^{head.decode()}", "--")
        (log,) = _ask((*LOG, *DIFF, *since))
        commits = [each.partition(b"\0") for each in (b"\0" + log).split(b"\0\x01")[1:]]
        if not commits or commits[-1][0].split()[:1] != [head] or len(commits) >= int(lifetime):
            return None
        # The oldest commit must be the one that was checked, and nothing may matter since.
        *later, checked = (_that_matter(_rows(rows), read) for _, _, rows in commits)
        if checked != pending or any(later) or _that_matter(self.staged, read):
            return None
        self._write(read, int(lifetime) - len(commits), out, err)
        return out.decode(errors="surrogateescape"), err.decode(errors="surrogateescape")

    def keep(self, read: set[str], lifetime: int, out: str, err: str) -> None:
        """Record a passing check, unless the repository has changed while it ran."""
        now = Hook(self._arguments)
        is_same = (now.head, now.staged, now._setting) == (self.head, self.staged, self._setting)
        if is_same and not self._is_merge:
            texts = (text.encode(errors="surrogateescape") for text in (out, err))
            self._write({key.encode() for key in read}, lifetime, *texts)

    def _write(self, read: set[bytes], lifetime: int, *texts: bytes) -> None:
        fields = [self._setting, self.head, b"%d" % lifetime, b" ".join(read), *texts]
        data = b"\0".join([*fields, *_that_matter(self.staged, read)])
        # Two commits may run at once. Each record is right by itself, so either may win.
        with open(temporary := f"{self._file}.{os.getpid()}", "xb") as file:
            file.write(b"%d\0%s" % (zlib.crc32(data), data))
        try:
            os.replace(temporary, self._file)
        except OSError:
            os.unlink(temporary)
            raise


def hook_for(arguments: list[str]) -> Hook | None:
    """Return None unless git runs this as a commit hook, at the top of a work tree."""
    variables = os.environ
    is_foreign = os.name != "posix" or any(
        name in FOREIGN or name.startswith("GITHEAD_") for name in variables
    )
    if "GIT_INDEX_FILE" not in variables or is_foreign or not os.path.lexists(".git"):
        return None
    try:
        return Hook(arguments)
    except OSError:  # as before the first commit. The full check reports any real fault
        return None


def answered(hook: Hook) -> bool:
    """Write the recorded answer, if it still holds."""
    try:
        answer = hook.replay()
    except OSError:  # there is no record, or it cannot be written; a full check needs none
        return False
    for stream, text in zip((sys.stdout, sys.stderr), answer or (), strict=False):
        stream.write(text)
        stream.flush()
    return answer is not None


def _changed_at(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else None


def _terminal_size() -> int | None:
    return os.get_terminal_size().columns if sys.stdout.isatty() else None


def _ask(*commands: tuple[str, ...]) -> list[bytes]:
    """Run some git commands side by side, and return their outputs."""
    if not (git := find_git()):
        raise OSError("git is not on PATH")
    variables, jobs = os.environ | SAFE_VARIABLES | {"GIT_FLUSH": "0"}, []
    for command in commands:
        # Importing `subprocess` would take longer than all else that happens here.
        output, end = os.pipe()
        streams = [
            (os.POSIX_SPAWN_DUP2, end, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        jobs.append(
            (
                os.posix_spawn(git, [git, *SAFE_FLAGS, *command], variables, file_actions=streams),
                output,
            )
        )
        os.close(end)
    outputs, statuses = [], []
    for process, output in jobs:
        with open(output, "rb") as stream:
            outputs.append(stream.read())
        statuses.append(os.waitpid(process, 0)[1])
    if any(statuses):
        raise OSError("git failed")
    return outputs


def _rows(raw: bytes) -> list[Row]:
    fields = [*raw.lstrip(b"\n").split(b"\0"), b""]
    pairs = zip(fields[::2], fields[1::2], strict=False)
    return [(*facts[1:].split(), path) for facts, path in pairs if facts]


def _that_matter(rows: list[Row], read: set[bytes]) -> list[bytes]:
    """Return all changes but the edits to regular files that the check did not read."""
    return sorted(
        b" ".join(row)
        for row in rows
        if row[4:5] != (b"M",) or not row[0].startswith(b"100") or not read.isdisjoint(row[2:4])
    )
