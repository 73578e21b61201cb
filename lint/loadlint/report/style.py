"""Colour and wrapping for text output."""

from typing import NamedTuple

from loadlint.text.width import width

CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


class Style(NamedTuple):
    """Whether the output has colour, and how wide it may be."""

    colour: bool = False
    columns: int | None = None  # None leaves lines whole, for tools that search them

    def paint(self, text: str, *looks: str) -> str:
        if not self.colour or not looks:
            return text
        return f"\x1b[{';'.join(str(CODES[look]) for look in looks)}m{text}\x1b[0m"

    def wrap(self, text: str, first: str, rest: str, *looks: str) -> list[str]:
        """Return the lines of a paragraph, each behind its indent and painted with `looks`."""
        if not self.columns or width(first + text) <= self.columns:
            return [self.paint(first + text, *looks)]
        import textwrap

        # textwrap counts characters, so a filler stands for the second cell of a wide one.
        padded = "".join("\0" + each if width(each) > 1 else each for each in text)
        lines = textwrap.wrap(
            padded,
            self.columns - 1 if "\0" in padded else self.columns,
            initial_indent=first,
            subsequent_indent=rest,
            break_on_hyphens=False,
        )
        return [self.paint(line.replace("\0", ""), *looks) for line in lines]
