"""A comparison for a pull request: one screen of it is open, and the rest is folded."""

from collections.abc import Iterator, Sequence

from loadlint.compare.review import Review
from loadlint.report.escape import markdown
from loadlint.report.views.compare.entry import Item
from loadlint.report.views.compare.sections import sections
from loadlint.text.phrases import count

MOST_BYTES = 60_000  # a comment takes 65,536 characters
OPEN_ROWS = (12, 10, 4)  # on the screen, for each section
ROW = 110  # characters
LONGEST = 1000  # characters of one line
TOO_LONG = "The rest is left out for its size; `lint compare` shows it all."

_Line = tuple[str, Item]  # with its heading


def render(review: Review) -> str:
    """Return "" if nothing changed."""
    parts = []
    for section, rows in zip(sections(review), OPEN_ROWS, strict=True):
        lines = [(entry.heading, item) for entry in section for item in entry.items]
        parts.append((lines[: (shown := _fitting(lines, rows))], lines[shown:]))
    open_parts = ["".join(_written(shown)) for shown, _ in parts]
    room = MOST_BYTES - len("".join(open_parts).encode()) - 1000  # for the title and the tags
    text = "" if review.is_empty else "## What this changes for the agents\n"
    for written, (_, rest) in zip(open_parts, parts, strict=True):
        text += written
        if rest:
            text += f"\n<details><summary>{count(len(rest), 'more line')}</summary>\n"
            for line in _written(rest):
                if (size := len(line.encode())) > room:
                    text += f"\n{TOO_LONG}\n"
                    break
                text, room = text + line, room - size
            text += "\n</details>\n"
    return text


def _fitting(lines: Sequence[_Line], rows: int) -> int:
    """Return how many lines fit in some rows. The first always does."""
    for at, (heading, item) in enumerate(lines):
        rows -= 1 + min(len(item.words), LONGEST) // ROW + (at > 0 and heading != lines[at - 1][0])
        if rows < 0:
            return max(at, 1)
    return len(lines)


def _written(lines: Sequence[_Line]) -> Iterator[str]:
    for at, (heading, (label, words)) in enumerate(lines):
        title = f"\n**{_escaped(heading)}**\n\n" if not at or heading != lines[at - 1][0] else ""
        lead = f"**{label.capitalize()}**" if label in ("loses", "unread") else label.capitalize()
        yield f"{title}- {lead}: {_escaped(words)}\n"


def _escaped(words: str) -> str:
    return markdown(
        words
        if len(words) <= LONGEST
        else f"{words[:LONGEST]}... (cut; `lint compare` shows it all)"
    )
