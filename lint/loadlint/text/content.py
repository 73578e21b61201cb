"""The bytes of one file, and the facts that are worked out from them once."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any, Literal, NamedTuple, TypeVar, cast

BOM = "\ufeff"
LINE = r"[^\s\ufeff][^\n]*"
VISIBLE = re.compile(r"[^\s\ufeff]")
SIZE_LIMIT = 8 * 1024 * 1024
LFS_HEADER = b"version https://git-lfs.github.com/spec/"

Unreadable = Literal["too-large", "lfs", "unmerged", "absent", "denied", "tangled"]
T = TypeVar("T")


class Span(NamedTuple):
    """Offsets into `Content.text`; the end is exclusive."""

    start: int
    end: int


class Content:
    """A file's bytes, and their UTF-8 reading with any BOM and CRLF kept."""

    __slots__ = ("blank", "data", "facts", "size", "text", "unreadable", "whole")

    def __init__(self, data: bytes, unreadable: Unreadable | None = None, size: int = 0) -> None:
        if len(data) < 1024 and data.startswith(LFS_HEADER) and b"\noid " in data:
            unreadable = "lfs"
        # Unread content must not look blank: the real file would keep its rank with every agent.
        self.data = b"(not read)\n" if unreadable else data
        self.unreadable = unreadable
        self.size = size or len(data)
        self.text = self.data.decode("utf-8", "replace")
        self.whole = Span(0, len(self.text))
        self.blank = not self.shows(self.whole)
        self.facts: dict[object, Any] = {}

    def __reduce__(self) -> tuple[type["Content"], tuple[bytes, Unreadable | None, int]]:
        """Send another process the bytes alone. It works out the facts that it needs."""
        return Content, (self.data, self.unreadable, self.size)

    @property
    def after_bom(self) -> int:
        return len(BOM) if self.text.startswith(BOM) else 0

    def shows(self, span: Span) -> bool:
        """Return True if the span holds anything but white space."""
        return bool(VISIBLE.search(self.text, *span))

    def line_of(self, offset: int) -> int:
        return bisect_right(_line_starts(self), offset)

    def line_span(self, line: int) -> Span:
        """Return a line without its ending, and the first line without its BOM."""
        starts = _line_starts(self)
        start = starts[line - 1] if line > 1 else self.after_bom
        end = starts[line] - 1 if line < len(starts) else len(self.text)
        return Span(start, end - 1 if self.text.endswith("\r", start, end) else end)

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both counted from 1."""
        line = self.line_of(offset)
        start, end = self.line_span(line)
        return line, max(min(offset, end) - start, 0) + 1

    def line_range(self, span: Span) -> tuple[int, int]:
        return self.line_of(span.start), self.line_of(max(span.start, span.end - 1))

    def lines(self, start: int = 0) -> Iterator[tuple[Span, str]]:
        """Yield each line from `start` on that is not blank, trimmed."""
        for match in re.compile(LINE).finditer(self.text, start):
            line = match[0].rstrip()
            yield Span(match.start(), match.start() + len(line)), line

    def trim(self, span: Span) -> Span:
        """Shrink a span to its visible text."""
        part = self.text[span.start : span.end]
        kept = part.lstrip(BOM).lstrip()
        start = span.end - len(kept)
        return Span(start, start + len(kept.rstrip()))

    def slice(self, span: Span) -> str:
        return self.text[span.start : span.end]


def once(analyse: Callable[[Content], T]) -> Callable[[Content], T]:
    """Remember a function's result on the content, which every path to one blob shares."""

    @wraps(analyse)
    def remembered(content: Content) -> T:
        if analyse not in content.facts:
            content.facts[analyse] = analyse(content)
        return cast(T, content.facts[analyse])

    return remembered


@once
def _line_starts(content: Content) -> "array[int]":
    starts = array("q", [0])
    starts.extend(match.end() for match in re.finditer("\n", content.text))
    return starts


def trimmed_lines(content: Content) -> Iterator[str]:
    """Yield the lines that are not blank."""
    return map(str.rstrip, re.findall(LINE, content.text))


@once
def line_set(content: Content) -> frozenset[str]:
    return frozenset(trimmed_lines(content))


@once
def first_bad_byte(content: Content) -> int | None:
    """Return the offset in `data` of the first byte that is not UTF-8."""
    if "\ufffd" in content.text:
        try:
            content.data.decode()
        except UnicodeDecodeError as error:
            return error.start
    return None


def line_ending(text: str) -> str:
    """Return the ending for a line that is added to the text: the one that most lines have."""
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def is_binary(content: Content) -> bool:
    return first_bad_byte(content) is not None and b"\0" in content.data


def length(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def without(whole: Span, holes: list[Span]) -> tuple[Span, ...]:
    """Return what is left of a span once the sorted holes are taken out."""
    kept, position = [], whole.start
    for hole in holes:
        if min(hole.start, whole.end) > position:
            kept.append(Span(position, min(hole.start, whole.end)))
        position = max(position, hole.end)
    if position < whole.end:
        kept.append(Span(position, whole.end))
    return tuple(kept)


def replaced(text: str, within: Span, replacements: Iterable[tuple[Span, str]]) -> str:
    """Return a stretch of text with some sorted spans replaced. An overlapping one is left out."""
    pieces, position = [], within.start
    for (start, end), words in replacements:
        if start >= position:
            pieces += [text[position:start], words]
            position = end
    return "".join([*pieces, text[position : within.end]])


EMPTY = Content(b"")
