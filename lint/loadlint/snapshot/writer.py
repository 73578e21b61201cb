"""The only code that changes a work tree. It never stages."""

import os
import re
import signal
import stat
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, repeat
from typing import NamedTuple

from loadlint.errors import LoadlintError
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.disk import read_bytes
from loadlint.snapshot.drift import has_unstaged_changes
from loadlint.snapshot.node import Edit
from loadlint.text.content import SIZE_LIMIT
from loadlint.text.paths import decode_path, downwards, parent, upwards
from loadlint.text.phrases import folder_name

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
Undo = list[tuple[str, Callable[[], None]]]  # each changed path, and how to restore it


class Stored(NamedTuple):
    data: bytes  # for a link, its target
    is_link: bool = False
    mode: int | None = None  # None leaves it to the umask


class FileChange(NamedTuple):
    """The net effect of some edits on one file. None is a file that does not exist."""

    old_path: str
    path: str
    old: Stored | None
    new: Stored | None


def stored(root: str, path: str) -> Stored | None:
    full = os.path.join(root, path)
    if (data := read_bytes(full)) is None or not _has_this_case(full):
        return None
    mode = os.lstat(full).st_mode
    return Stored(data, True) if stat.S_ISLNK(mode) else Stored(data, mode=stat.S_IMODE(mode))


def _has_this_case(file: str) -> bool:
    """Only the folder's entries tell, where the file system ignores case. Listing them is slow."""
    folder, name = os.path.split(file)
    swapped = os.path.join(folder, os.fsdecode(os.fsencode(name).swapcase()))
    return not os.path.lexists(swapped) or name in os.listdir(folder)


@lru_cache(1)  # once for all the edits to a tree
def _system_makes_links(checked: Snapshot) -> bool:
    """Try to make a link. Windows asks for a privilege, and Wine only pretends to make one."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink("target", link := os.path.join(folder, "link"))
        except (OSError, NotImplementedError):
            return False
        return os.path.islink(link)


def obstacle(checked: Snapshot, index: Snapshot | None, edit: Edit) -> str | None:
    """Say why an edit, worked out on the checked tree, must not be made on disk."""
    root, source = checked.root, edit.moved_from or edit.path
    folder = os.path.join(root, parent(edit.path))
    if os.path.realpath(folder) != os.path.normpath(folder):
        return f"{edit.path} lies behind a link"
    if not changes(root, [edit]) and os.path.isdir(folder):
        return None  # made already, and not staged yet
    if edit.link and not (checked.makes_links and _system_makes_links(checked)):
        return f"{edit.path} must be a symbolic link, and none can be made here"
    if reason := _folder_obstacle(checked, parent(edit.path)):
        return reason
    old = stored(root, source)
    if edit.moved_from or not checked.entry(edit.path):
        target = os.path.join(root, edit.path)
        is_respelling = source != edit.path and source.lower() == edit.path.lower()
        if os.path.lexists(target) and (not is_respelling or stored(root, edit.path)):
            return f"{edit.path} is in the way"
    if index and has_unstaged_changes(index, source):
        return f"{source} has unstaged changes"
    if old and old.is_link and edit.data is not None:
        return f"{source} is a link"
    if checked.look(source).content.unreadable or (old and len(old.data) > SIZE_LIMIT):
        return f"{source} was not read"
    return None


def _folder_obstacle(checked: Snapshot, folder: str) -> str | None:
    """Say why a folder cannot be written to. A missing one is made, unless it is tracked."""
    for step in upwards(folder):
        full = os.path.join(checked.root, step)
        if os.path.isdir(full):
            return None if os.access(full, os.W_OK) else f"{folder_name(step)} is read-only"
        if os.path.lexists(full):
            return f"{step} is in the way"
        if checked.entry(step):
            return f"{step} is not checked out"
    return None


def changes(root: str, edits: Iterable[Edit]) -> list[FileChange]:
    net: dict[str, FileChange] = {}
    for edit in edits:
        source = edit.moved_from or edit.path
        on_disk = stored(root, source)
        change = net.pop(source, None) or FileChange(source, source, on_disk, on_disk)
        if edit.moved_from:
            change = change._replace(path=edit.path)
        elif edit.link:
            change = change._replace(new=Stored(os.fsencode(edit.link), True))
        elif edit.data is None:
            change = change._replace(new=None)
        elif now := change.new:
            change = change._replace(new=now._replace(data=_with_endings_of(now.data, edit.data)))
        else:
            change = change._replace(new=Stored(edit.data))
        net[edit.path] = change
    return [c for c in net.values() if c.old != c.new or (c.old and c.old_path != c.path)]


def _with_endings_of(old: bytes, new: bytes) -> bytes:
    """Give `new` the line endings of `old`, since a checkout's may differ from the blob's."""
    found = re.findall(rb"\r?\n", old)
    if not found or (len(set(found)) > 1 and len(found) != new.count(b"\n")):
        return new
    endings = chain(found, repeat(found[-1]))
    return re.sub(rb"\r?\n", lambda _: next(endings), new)


def apply(root: str, *changes: FileChange) -> None:
    """Make all the changes or none, since they were only proven together."""
    undo: Undo = []
    with _uninterrupted():
        for change in changes:
            try:
                _apply(root, change, undo)
            except OSError as error:
                what = "make the link" if change.new and change.new.is_link else "write"
                failure = f"cannot {what} {change.path}: {error.strerror or error}"
                raise LoadlintError(f"{failure}; {_take_back(undo)}") from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and the like until the block ends."""
    held: list[int] = []
    names = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    handlers = {n: signal.signal(n, lambda number, _: held.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for number in held:
        signal.raise_signal(number)


def _take_back(undo: Undo) -> str:
    left = []
    for path, step in reversed(undo):
        try:
            step()
        except OSError:
            left.append(path)
    return f"these stay changed: {', '.join(left)}" if left else "nothing was changed"


def _apply(root: str, change: FileChange, undo: Undo) -> None:
    old_path, path, old, new = change
    source, target = os.path.join(root, old_path), os.path.join(root, path)
    for step in downwards("", parent(path)):
        if not os.path.isdir(folder := os.path.join(root, step)):
            os.mkdir(folder)
            undo.append((step, partial(os.rmdir, folder)))
    if old_path != path and old:
        os.rename(source, target)
        undo.append((path, partial(os.rename, target, source)))
    if new != old:
        _put(target, new)
        undo.append((path, partial(_put, target, old)))


def _put(target: str, new: Stored | None) -> None:
    """Build the new file beside the old one, so that nobody sees half of it."""
    if new is None:
        os.unlink(target)
        return
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".loadlint-{os.urandom(8).hex()}")
    try:
        if new.is_link:
            # Windows has one kind of link for files, and another for folders.
            written = decode_path(new.data).replace("/", os.sep)
            os.symlink(written, temporary, os.path.isdir(os.path.join(folder, written)))
        else:
            with open(temporary, "xb") as file:
                if new.mode is not None:
                    os.chmod(temporary, new.mode)
                file.write(new.data)
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
