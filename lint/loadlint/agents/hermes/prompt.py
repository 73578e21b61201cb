"""Build Hermes' prompt: scan each file, and cut the middle out of long text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from loadlint.agents.hermes.scan import scan
from loadlint.agents.hermes.settings import Cap
from loadlint.agents.hermes.text import Text, source_span
from loadlint.loading.plan import Budget, Delivery, Omission, Overflow, Reason, Trigger, When
from loadlint.snapshot.node import Node
from loadlint.text.content import Span, without

PLACEHOLDER_LENGTH = 72
MARKER_LENGTH = 145
LISTED_HEADINGS = 15


class Piece(NamedTuple):
    """A stretch of the prompt: a file's text, or Hermes' own words when `section` is None."""

    text: str
    section: "Section | None" = None
    start: int = 0  # as `Text.start`


class Section:
    """The text that one file adds to the prompt."""

    def __init__(self, file: Node, text: Text, old: bool, *, blocks: bool = True) -> None:
        self.file = file
        self.text = text.without_bom()
        self.triggers = self._scan(old) if blocks else ()
        self._piece = Piece(self.text.body, self, self.text.start)
        self._deliveries: dict[tuple[tuple[Piece, ...], When], Delivery] = {}

    def _scan(self, old: bool) -> tuple[Trigger, ...]:
        content, start = self.file.content, self.text.start
        key = (scan, old, start)
        if key not in content.facts:
            content.facts[key] = tuple(
                Trigger(name, source_span(content, start + span.start, start + span.end))
                for name, span in scan(self.text.body, old)
            )
        triggers: tuple[Trigger, ...] = content.facts[key]
        return triggers

    def body(self, label: str) -> Piece:
        if not self.triggers:
            return self._piece
        names = ", ".join(trigger.name for trigger in self.triggers)
        return Piece(" " * (PLACEHOLDER_LENGTH + len(label) + len(names)))

    def with_heading(self, label: str) -> list[Piece]:
        return [_heading(label), self.body(label)]

    def delivery(self, kept: tuple[Piece, ...], when: When) -> Delivery:
        """Return the delivery of the kept pieces. Launches that keep the same ones share it."""
        if (kept, when) not in self._deliveries:
            self._deliveries[kept, when] = self._deliver(kept, when)
        return self._deliveries[kept, when]

    def _deliver(self, kept: tuple[Piece, ...], when: When) -> Delivery:
        file = self.file
        if self.triggers:
            return Delivery(file, when=when, reason=Reason("blocked"), triggers=self.triggers)
        body, *spans = (
            source_span(file.content, piece.start, piece.start + len(piece.text))
            for piece in (self._piece, *kept)
        )
        lost, above = without(body, sorted(spans)), Span(0, body.start)
        matter = (Omission(above, Reason("front-matter")),) if file.content.shows(above) else ()
        sent = Delivery(file, tuple(spans), when, omitted=matter, inert_imports=True)
        return sent._replace(reason=Reason("cut"), lost=lost) if lost else sent


@lru_cache(maxsize=4096)
def _heading(label: str) -> Piece:
    return Piece(f"## {label}\n\n")


def _titles(text: str) -> Iterator[tuple[int, str]]:
    """Yield the `#` headings outside fences, by a line scan as plain as Hermes' own."""
    fenced = False
    for line in re.finditer(r"(?m)^[^\S\n]*+\ufeff?(?:#{1,6} (\S.*)|```|~~~)", text):
        if not line[1]:
            fenced = not fenced
        elif not fenced:
            yield line.start(), line[1].strip()


def length(pieces: list[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def excerpt(pieces: list[Piece], start: int, end: int) -> list[Piece]:
    kept = []
    for piece in pieces:
        text, section, offset = piece
        if start <= 0 and len(text) <= end:
            kept.append(piece)
        elif start < len(text) and end > 0:
            kept.append(Piece(text[max(start, 0) : end], section, offset + max(start, 0)))
        start, end = start - len(text), end - len(text)
    return kept


def cut(pieces: list[Piece], cap: int, names: str = "") -> list[Piece]:
    """Keep the head and the tail. `names` is the label and the path that the marker spells."""
    total = length(pieces)
    if total <= cap:
        return pieces
    head, tail = int(cap * 0.7), int(cap * 0.2)
    size = MARKER_LENGTH + len(f"{names}{head}{tail}{total}")
    # The marker's length matters only where the result is measured again.
    if names:
        found = _titles("".join(piece.text for piece in pieces))
        titles = [title for start, title in found if head <= start < total - tail]
        if len(titles) > LISTED_HEADINGS:
            titles[LISTED_HEADINGS:] = ["..."]
        size += 20 + len(", ".join(titles)) if titles else 0
    marker = Piece("\n\n".ljust(size - 2) + "\n\n")
    return [*excerpt(pieces, 0, head), marker, *excerpt(pieces, total - tail if tail else 0, total)]


class Prompt:
    def __init__(self) -> None:
        self.deliveries: list[Delivery] = []
        self.overflows: list[Overflow] = []
        self.budget: Budget | None = None
        self._sent: list[Piece] = []

    def send(self, sections: list[Section], pieces: list[Piece], when: When) -> None:
        """Record what is left of the sections."""
        kept = defaultdict(list)
        for piece in pieces:
            if piece.section:
                kept[piece.section].append(piece)
                self._sent.append(piece)
        self.deliveries += (section.delivery(tuple(kept[section]), when) for section in sections)

    def send_alone(
        self, section: Section, pieces: list[Piece], cap: Cap, when: When = "start-up"
    ) -> None:
        self.note_overflow(section.file, length(pieces), cap, when)
        self.send([section], cut(pieces, cap.size), when)

    def note_overflow(self, file: Node, size: int, cap: Cap, when: When) -> None:
        if size > cap.size:
            self.overflows.append(cap.overflow([(file, size)], [file], when))

    def render(self) -> str:
        return "\n\n".join(piece.text for piece in self._sent)
