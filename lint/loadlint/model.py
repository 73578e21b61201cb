"""The frozen types that rules, the engine and the reports share."""

from typing import Literal, NamedTuple

from loadlint.content import EMPTY, Content, Span

Severity = Literal["note", "warning", "error"]
FailOn = Literal["error", "warning", "never"]
RANK = {"note": 0, "warning": 1, "error": 2, "never": 3}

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


class LoadlintError(Exception):
    """loadlint could not run. The message is one line that says why."""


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
    def is_broken_link(self) -> bool:
        return self.link is not None and not self.exists and self.kind != "unknown"


class Edit(NamedTuple):
    """One path's new state: a file's bytes, a link's target, or neither to remove it."""

    path: str
    data: bytes | None = None
    link: str | None = None
    moved_from: str | None = None


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...] = ()
    untrack: str | None = None  # a personal file to list in .gitignore


class Related(NamedTuple):
    path: str
    line: int
    message: str


class Problem(NamedTuple):
    """What a rule reports. The engine adds the rule's id and severity."""

    file: Node
    span: Span | None  # None points at the path itself, not at text behind it
    message: str
    help: str
    agents: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    label: str = ""  # shown under the excerpt
    matched: str = ""  # tells two findings of one rule in one file apart
    loss: int = 0  # a finding is new again when this grows
    ceiling: Severity = "error"
    fix: Fix | None = None

    @property
    def path(self) -> str:
        return self.file.path if self.span is None else self.file.real


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    agents: tuple[str, ...]
    message: str
    help: str
    related: tuple[Related, ...]
    new: bool
    problem: Problem
