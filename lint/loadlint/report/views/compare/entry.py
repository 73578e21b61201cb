"""The unit that the text and the Markdown of a comparison are both made of."""

from collections.abc import Sequence
from typing import NamedTuple

from loadlint.text.phrases import and_list


class Item(NamedTuple):
    label: str  # a verb, such as "adds"
    words: str


class Entry(NamedTuple):
    """Some changes under one heading."""

    heading: str
    items: list[Item]


def line_words(ranges: Sequence[tuple[int, int]]) -> str:
    numbers = and_list(f"{first}-{last}" if last > first else str(first) for first, last in ranges)
    return f"line {numbers}" if numbers.isdigit() else f"lines {numbers}"
