"""Split a text into sentences, and a sentence into the tokens that patterns match."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from loadlint.text.content import Span
from loadlint_rules._scan.budget import StepBudget
from loadlint_rules._scan.fold import LAST_ALPHABETIC, Origins, fold

# One class of characters comes first, which lets the search skip ahead.
SENTENCE_END = (
    r"[.!?。\n](?:(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)[\"')*_]*+\s++|(?<=。)|"
    r"(?<=\n)(?:[ \t>\r]*+\n\s*+|(?=[ \t>]*+(?:[-+*]\s|[|#]|\d+[.)]\s|```|~~~))|"
    r"(?<=[{}|]\n)|(?<=[{}|]\r\n))|"
    r"(?<=\d\.)(?<!\s\d\.)(?<!\s\d\d\.)\s++)"
)
LONG_SENTENCE = 800
HALF_WINDOW = r"(?s)(?:.[\W_]*+){1,300}"  # counted in letters, so that padding cannot fill it
LETTER = rf"[0-9a-z_\xc0-{LAST_ALPHABETIC}]"
TOKEN = (
    r"""[a-z0-9]{2,5}://[^\s"`)>]*[^\s"'`)>.,;:]|"""
    rf"""[$~@./-]{{0,5}}{LETTER}(?:['./@+-]{{0,3}}{LETTER})*/?|[^\s"'`\\]"""
)


def sentences(text: str, most: int) -> tuple[list[str], list[int]]:
    """Return the sentences, and the offsets at which they begin and the last one ends."""
    pieces = re.split(f"({SENTENCE_END})", text, maxsplit=most)
    return pieces[::2], [*islice(accumulate(map(len, pieces), initial=0), 0, None, 2), len(text)]


def windows(text: str, start: int, end: int) -> Iterator[Span]:
    """Part a heading from the text below it, and a long sentence into halves that overlap."""
    if text.startswith("#", start) and (
        below := text.find("\n", start, min(end - 1, start + LONG_SENTENCE)) + 1
    ):
        yield Span(start, below)
        start = below
    halves = (
        re.compile(HALF_WINDOW).finditer(text, start, end) if end - start > LONG_SENTENCE else ()
    )
    edges = [start, *(half.end() for half in halves)][:-1] or [start]
    yield from map(Span, edges, [*edges[2:], end])


class Sentence:
    """A stretch of source text, folded. Its tokens are words, paths, addresses and marks."""

    def __init__(self, source: str, budget: StepBudget) -> None:
        budget.spend(10 + len(source) // 4)
        self.source = source
        self.budget = budget
        self.text = fold(source)
        self.tokens: list[str] = [*re.findall(TOKEN, self.text), "."]
        self._origins = Origins(source)

    @cached_property
    def offsets(self) -> list[Span]:
        """Where each token stands in `text`."""
        found = [Span(*token.span()) for token in re.finditer(TOKEN, self.text)]
        return [*found, found[-1] if found else Span(0, 0)]

    def source_span(self, first: int, end: int) -> Span:
        """Return the place of a run of tokens in the source."""
        return self._origins.span(self.offsets[first].start, self.offsets[end - 1].end)
