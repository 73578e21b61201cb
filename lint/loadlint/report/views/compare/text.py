"""A comparison for a terminal."""

import re
from collections.abc import Iterator

from loadlint.compare.review import Review
from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.report.views.compare.entry import Entry
from loadlint.report.views.compare.sections import sections
from loadlint.text.phrases import subject

COLOURS = {
    **dict.fromkeys(["loses", "removes"], "red"),
    **dict.fromkeys(["gains", "adds"], "green"),
    **dict.fromkeys(["edits", "changes", "moves", "copies"], "cyan"),
    **dict.fromkeys(["twice", "unread"], "yellow"),
}


def render(review: Review, style: Style) -> str:
    def lines(entry: Entry) -> Iterator[str]:
        yield from style.wrap(printable(entry.heading), "", "  ", "bold")
        for label, words in entry.items:
            first, *rest = style.wrap(printable(words), " " * 10, " " * 10)
            yield f"  {style.paint(f'{label:<7}', COLOURS.get(label, 'dim'))} {first.lstrip()}"
            yield from rest

    entries = (entry for section in sections(review) for entry in section)
    return defuse("\n\n".join("\n".join(lines(entry)) for entry in entries) + "\n")


def no_change(review: Review, base: str, title: str) -> str:
    who = subject(review.agents, "receives", "receive")
    words = f"No change: {who} the same from {title} as from {base}."
    return printable(re.sub(r"\b([\da-f]{7})[\da-f]{33,57}\b", r"\1", words)) + "\n"
