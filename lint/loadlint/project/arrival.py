"""Finds which lines of a file arrive, and the recorded reason why the others do not."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from loadlint.loading.plan import Delivery, Reason
from loadlint.text.content import BOM, Span

WORDS = re.compile(r"(?m)^(?![ \t]*(?:```|~~~)).*?[^\W_]")  # a line with a word, but no fence
CLAUSES = {
    "cut": "a size limit cuts it off",
    "blocked": "the agent's own scan refuses the whole file",
    "blank": "the file holds no text for the agent",
    "hidden": "{by} is read instead",
    "switched-off": "{by} switches the file off",
    "duplicate": "it repeats {by}",
    "front-matter": "front matter is not sent",
    "comment": "HTML comments are dropped",
}


def arriving_lines(delivery: Delivery) -> dict[str, list[int]]:
    """Map each arriving line, trimmed, to its numbers. A line split by a cut is left out."""
    content = delivery.file.content
    pieces: dict[int, str] = defaultdict(str)
    for span in delivery.spans:
        first = content.line_of(span.start) if span.start else 1
        for number, piece in enumerate(content.slice(span).split("\n"), first):
            pieces[number] += piece
    for span in delivery.lost_text:
        for number in content.line_range(span):
            pieces.pop(number, None)
    lines: dict[str, list[int]] = {}
    for number, piece in pieces.items():
        if line := piece.lstrip(BOM).strip():
            lines.setdefault(line, []).append(number)
    return lines


def reasons_against(deliveries: Iterable[Delivery], span: Span) -> Iterator[Reason]:
    """Yield the reason why each delivery of a file leaves out some of the span."""
    for delivery in deliveries:
        omitted = delivery.omitted
        first = bisect_right(omitted, span.start, key=lambda omission: omission.span.end)
        if first < len(omitted) and omitted[first].span.start < span.end:
            yield omitted[first].reason
        elif delivery.reason and (not delivery.spans or _overlaps(delivery.lost, span)):
            yield delivery.reason


def in_words(reason: Reason, show: Callable[[str], str] = str) -> str:
    """Return the reason as a clause. `show` formats a path."""
    if reason.cause == "waiting":
        return f"it waits for {reason.detail}"
    blamed = show(reason.by.path) if reason.by else "another file"
    return reason.detail or CLAUSES.get(reason.cause, reason.cause).format(by=blamed)


def _overlaps(spans: Sequence[Span], span: Span) -> bool:
    return any(start < span.end and span.start < end for start, end in spans)
