"""Sets up the fresh Linux namespaces in which an agent runs."""

import ctypes
import fcntl
import os
import shutil
import socket
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

SET_INTERFACE_FLAGS, UP = 0x8914, 1
BIND_WITH_SUBMOUNTS = 0x1000 | 0x4000
# These hold the files of many programs, so only single entries of them are kept.
SHARED_FOLDERS = (".config", ".local", ".local/share", ".local/state")


def raise_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


def hide_home(home: str, program: str, folders: Sequence[str]) -> None:
    """Mount an empty folder over the home, but keep what holds `program` or `folders`."""
    top = Path(home).resolve()
    if not top.is_dir() or top == top.parent:
        return
    wanted = [*map(Path, folders), *_parts_of(program, os.pathsep.join(folders))]
    places = {spelling for path in wanted for spelling in (path, path.resolve())}
    entries = {
        top / _entry_holding(place.relative_to(spelling))
        for spelling in (Path(home), top)
        for place in places
        if spelling in place.parents
    }
    handles = {entry: os.open(entry, os.O_RDONLY) for entry in entries if entry.is_dir()}
    _mount("tmpfs", top, "tmpfs", 0)
    for entry, handle in handles.items():
        entry.mkdir(parents=True, exist_ok=True)
        _mount(f"/proc/self/fd/{handle}", entry, "none", BIND_WITH_SUBMOUNTS)
        os.close(handle)


def _parts_of(program: str, search_path: str) -> Iterator[Path]:
    """Yield a program and, if it is a script, its interpreter."""
    yield Path(program)
    with open(program, "rb") as file:
        first_line = os.fsdecode(file.readline(512))
    if first_line.startswith("#!"):
        found = (shutil.which(word, path=search_path) for word in first_line[2:].split())
        yield from (Path(path) for path in found if path)


def _entry_holding(path: Path) -> Path:
    return next((up for up in reversed(path.parents[:-1]) if str(up) not in SHARED_FOLDERS), path)


def _mount(source: str, target: Path, kind: str, flags: int) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.mount(os.fsencode(source), bytes(target), kind.encode(), ctypes.c_ulong(flags), None):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(target))
