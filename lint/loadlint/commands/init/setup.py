"""Collect what `init` will write and say before any write, so that a bad file stops them all."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from loadlint.commands.init import insert
from loadlint.commands.init.insert import Table, UnsureError
from loadlint.errors import LoadlintError
from loadlint.snapshot import writer
from loadlint.snapshot.disk import read_bytes
from loadlint.snapshot.source import Source
from loadlint.text.content import BOM, SIZE_LIMIT, line_ending
from loadlint.text.paths import decode_path
from loadlint.text.phrases import and_list

STAGES = ("pre-commit", "pre-merge-commit")  # a merge without conflicts runs only the second


class ByHand(NamedTuple):
    """Lines that the user must add to a file, because `init` cannot do so safely."""

    path: str
    reason: str
    lines: str


class Setup:
    """The changes and messages that `init` has planned. Paths are from the root, or absolute."""

    def __init__(self, source: Source) -> None:
        self.root = Path(source.tree.root)
        self.git_folder = self._git_path(source, "--git-common-dir")
        self.hooks_folder = self._git_path(source, "--git-path", "hooks")  # obeys core.hooksPath
        self.changes: list[writer.FileChange] = []
        self.by_hand: list[ByHand] = []
        self.notes: list[str] = []
        self.commands: list[str] = []  # for the user to run next
        self.adds_hook = False

    def _git_path(self, source: Source, *question: str) -> Path:
        if not source.in_git:
            return self.root / ".git" / "".join(question[1:])
        if (answer := source.repository.git.start("rev-parse", *question).output()) is None:
            raise LoadlintError("git cannot say where this repository's hooks are")
        return (self.root / decode_path(answer).removesuffix("\n")).resolve()

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def has(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def is_shared(self, path: str | Path) -> bool:
        """Return True if the path is in the work tree, where teammates get it too."""
        full = self.root / path
        return full.is_relative_to(self.root) and not full.is_relative_to(self.git_folder)

    def read(self, path: str | Path) -> str:
        """Return the text, through any link, with the bytes that are not UTF-8 kept."""
        data = read_bytes(os.path.realpath(self.root / path)) or b""
        return data.decode(errors="surrogateescape").removeprefix(BOM)

    def installed_hook(self, stage: str = "pre-commit") -> str:
        return self.read(self.hooks_folder / stage)

    def live_hooks(self) -> list[str]:
        """Return the names of the hooks that git runs in this clone."""
        files = (path for path in self.hooks_folder.glob("*") if path.is_file())
        return sorted(path.name for path in files if not path.suffix and os.access(path, os.X_OK))

    def refuse_to_switch_off(self, hooks: list[str], manager: str) -> None:
        if hooks:
            raise LoadlintError(
                f"{manager} would switch off {and_list(hooks)} in {self.name(self.hooks_folder)}; "
                f"use --hook git, or first move what you need from there into {manager}"
            )

    def settings(self, path: str) -> Table:
        text = self.read(path)
        if re.search("[\udc80-\udcff]", text):
            raise LoadlintError(f"{path} is not UTF-8; save the file as UTF-8")
        return insert.load(path, re.sub("\r\n?", "\n", text))

    def add_settings(self, path: str, addition: Table) -> None:
        if addition:
            change = partial(insert.inserted, path, addition=addition)
            self.edit(path, change, insert.spelled(path, addition))

    def edit(
        self, path: str, change: Callable[[str], str], lines: str, mode: int | None = None
    ) -> None:
        """Plan a change, or if unsafe ask the user to add `lines`. `mode` is for a new file."""
        try:
            old = self._stored(path)
            data = _changed(old.data if old else b"", change)
        except UnsureError as reason:
            self.by_hand.append(ByHand(path, str(reason), lines))
            return
        new = old._replace(data=data) if old else writer.Stored(data, mode=mode)
        if new != old:
            self.changes.append(writer.FileChange(path, path, old, new))

    def _stored(self, path: str) -> writer.Stored | None:
        folder = (self.root / path).parent.resolve()
        if not (folder.is_relative_to(self.root) or folder.is_relative_to(self.git_folder)):
            raise UnsureError("it is outside this repository")
        old = writer.stored(str(self.root), path)
        if old and old.is_link:
            raise UnsureError("it is a link")
        if len(old.data) > SIZE_LIMIT if old else self.has(path):
            raise LoadlintError(f"{path} is too large, or not a file that can be read")
        return old

    def write(self) -> None:
        writer.apply(str(self.root), *self.changes)


def _changed(data: bytes, change: Callable[[str], str]) -> bytes:
    """Apply `change` to the text with LF endings and no BOM, and then restore the file's own."""
    text = data.decode(errors="surrogateescape")
    mark = BOM if text.startswith(BOM) else ""
    ending = "\r" if "\r" in text and "\n" not in text else line_ending(text)  # YAML allows CR
    if re.search("[\r\n]", text.replace(ending, "")):
        ending = "\n"  # mixed endings are left as they are
    new = change(text.removeprefix(BOM).replace(ending, "\n"))
    return (mark + new.replace("\n", ending)).encode(errors="surrogateescape")
