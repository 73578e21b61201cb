"""`Node`, which says what a path leads to, and `Edit`, which changes a path."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from loadlint.text.content import EMPTY, Content

Kind = Literal[
    "file",
    "folder",
    "missing",
    "dangling",
    "loop",
    "through-file",  # a link that treats a file as a folder
    "absolute",
    "outside",
    "unknown",  # inside a submodule
]


class Node(NamedTuple):
    """What a path leads to once links are followed."""

    path: str
    kind: Kind
    real: str
    content: Content = EMPTY
    link: str | None = None  # the written target, when `path` itself is a link

    @property
    def is_file(self) -> bool:
        return self.kind == "file"

    @property
    def exists(self) -> bool:
        return self.kind == "file" or self.kind == "folder"

    @property
    def cannot_be_looked_up(self) -> bool:
        """True if the system answers with an error other than "no such file"."""
        return self.kind in ("loop", "through-file")

    @property
    def is_out_of_sight(self) -> bool:
        """True if the path leads where an agent may find a file but loadlint does not look."""
        return self.kind in ("unknown", "outside", "absolute")

    @property
    def is_broken_link(self) -> bool:
        return self.link is not None and not self.exists and self.kind != "unknown"


class Edit(NamedTuple):
    """The new state of a path: a file's bytes, a link's target, or neither to remove it."""

    path: str
    data: bytes | None = None
    link: str | None = None
    moved_from: str | None = None


def by_real(files: Iterable[Node]) -> list[Node]:
    """Keep one node for each regular file, and prefer the one that is not a link."""
    unique: dict[str, Node] = {}
    for file in files:
        if file.kind == "file" and (file.real not in unique or file.real == file.path):
            unique[file.real] = file
    return [file for _, file in sorted(unique.items())]
