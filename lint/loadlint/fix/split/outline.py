"""The stretches of one file that could move to a page, and how much each would be missed."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from loadlint.fix.split.pins import Pins
from loadlint.text import markdown
from loadlint.text.content import Content, Span
from loadlint.text.markdown import Block

ORDER = r"(?i)\b(?:must|never|mandatory|forbidden|prohibited)\b"
BINDING_TITLE = (
    r"(?i)\b(?:must|never|polic(?:y|ies)|security|mandatory|required|forbidden|prohibited|critical"
    r"|important|safety|rules|guardrails|invariants|non-negotiables?|always|do not|don't)\b"
)
EVERYDAY_TITLE = (
    r"(?i)\b(?:overview|commands|quick ?(?:start|reference)|conventions|style|guidelines"
    r"|principles|workflow|purpose|what is|verification)\b"
)
LABEL = r"(?:[-*+] +|\d+[.)] +)?(?:\*\*([^*\n]{2,80})\*\*|(?<= )(`[^`\n]{2,60}`))"
LIST_ITEM = r"(?:[-*+]|\d+[.)])\s"
CHARACTERS_PER_ORDER = 500  # text with orders any closer together reads as mandatory
SEAMS = 100  # tried in one stretch, which bounds the work
POINTER_SIZE, SHORT_SECTION, LONG_TEXT = 150, 800, 4000  # characters

# The cost of moving one character, where plain reference text costs 1.
MANDATORY, SOME_ORDERS, EVERYDAY = 25.0, 2.5, 8.0
SHORTEST_MANDATORY = 3000  # characters. A short order is missed as much as a long one
# Trailing blocks make a worse page than a section. The penalty depends on where they start.
AT_LABEL, AT_PARAGRAPH, IN_LIST, IN_PARAGRAPH = 1.1, 1.25, 1.5, 3.0
OF_SHORT_TEXT = 4.0
LONG_SECTION = 0.4  # of the limit
SECTION_OVERSHOOT = 0.25  # of the limit: so much more may move to keep a section whole


class Stretch(NamedTuple):
    """A run of lines that could move to a page, with the cost of moving it."""

    # A section's body, a run of short sections with their headings, or a text's trailing blocks.
    kind: Literal["section", "run", "tail"]
    span: Span  # whole lines
    title: str  # of a tail, the heading above it
    level: int  # of the heading above it
    topics: tuple[str, ...]  # the headings or labels inside
    cost: float
    is_mandatory: bool = False


class _Text(NamedTuple):
    """The text between one heading and the next."""

    title: str
    level: int
    span: Span
    blocks: list[Block]
    is_binding: bool  # by its own title, or that of a section around it


class Outline:
    def __init__(self, content: Content, pins: Pins, limit: int) -> None:
        """`limit` is the smallest limit that the file must meet."""
        self._content, self._pins, self._limit = content, pins, limit
        self._orders = [match.start() for match in re.finditer(ORDER, content.text)]
        self._texts = list(_texts(content))
        self._ends = _section_ends(self._texts)
        self._reluctance = limit * SECTION_OVERSHOOT if self._ends else 0
        weights = [self._weight(text, text.span) for text in self._texts]
        sizes = (text.span.end - text.span.start for text in self._texts)
        self._costs = [0.0, *accumulate(map(_cost, weights, sizes))]
        self._mandatory = [0, *accumulate(int(weight >= MANDATORY) for weight in weights)]

    def sections(self) -> Iterator[Stretch]:
        texts = self._texts
        for first, end in self._ends.items():
            span = self._trimmed(Span(texts[first].span.start, texts[end - 1].span.end))
            if self._content.shows(span) and self._pins.allow(span):
                topics = self._titles(first + 1, end) or self._labels(texts[first].blocks)
                cost, is_mandatory = self._weigh(first, end)
                title, level = texts[first].title, texts[first].level
                yield Stretch(
                    "section", span, title, level, topics, cost, is_mandatory=is_mandatory
                )

    def runs(self) -> Iterator[Stretch]:
        """Yield neighbouring sections that are too short, or too many, for a page each."""
        for run in self._neighbours():
            end = self._ends[run[-1]]
            starts = {first: self._with_heading(first).start for first in run[:-2]}
            near = [first for first in starts if starts[first] - starts[run[0]] <= self._limit]
            for first in near[:: len(near) // SEAMS + 1]:
                span = self._trimmed(Span(starts[first], self._texts[end - 1].span.end))
                if self._pins.allow(span):
                    cost, is_mandatory = self._weigh(first, end)
                    yield Stretch(
                        "run",
                        span,
                        f"{self._texts[first].title} and more",
                        self._texts[first].level - 1,
                        topics=self._titles(first, end),
                        cost=cost + self._reluctance,
                        is_mandatory=is_mandatory,
                    )

    def _neighbours(self) -> Iterator[list[int]]:
        is_crowded = len(self._ends) * POINTER_SIZE > self._limit
        runs: dict[tuple[int, int], list[int]] = {}  # by where the next would start, and its level
        for first, end in self._ends.items():
            span, level = self._with_heading(first), self._texts[first].level
            is_slight = span.end - span.start < SHORT_SECTION and not self._weigh(first, end)[1]
            if (is_slight or is_crowded) and self._pins.allow(self._trimmed(span)):
                run = runs[end, level] = runs.pop((first, level), [])
                run.append(first)
        return iter(runs.values())

    def _with_heading(self, first: int) -> Span:
        return Span(self._texts[first - 1].span.end, self._texts[self._ends[first] - 1].span.end)

    def _weigh(self, first: int, end: int) -> tuple[float, bool]:
        """Return the cost of some texts, and whether any reads as mandatory."""
        return self._costs[end] - self._costs[first], self._mandatory[end] > self._mandatory[first]

    def _titles(self, first: int, end: int) -> tuple[str, ...]:
        titles = []
        while first < end:
            titles.append(self._texts[first].title)
            first = self._ends[first]
        return tuple(titles)

    def tails(self) -> Iterator[Stretch]:
        """Yield trailing blocks, where there is no section to move or one is far too long."""
        for index, text in enumerate(self._texts):
            end = self._trimmed(text.span).end
            is_long = end - text.span.start > self._limit * LONG_SECTION or not self._ends
            if not is_long and index in self._ends and self._pins.allow(Span(text.span.start, end)):
                continue
            weight = self._weight(text, text.span) * (1 if is_long else OF_SHORT_TEXT)
            for start, roughness, position in self._seams(text):
                span = Span(start, end)
                if start < end and self._pins.allow(span):
                    yield Stretch(
                        "tail",
                        span,
                        text.title,
                        text.level,
                        topics=self._labels(text.blocks[position : position + 200]),
                        cost=(end - start) * weight * roughness + self._reluctance,
                        is_mandatory=self._weight(text, span) >= MANDATORY,
                    )

    def _weight(self, text: _Text, span: Span) -> float:
        orders = bisect_left(self._orders, span.end) - bisect_left(self._orders, span.start)
        density = orders * CHARACTERS_PER_ORDER / max(span.end - span.start, CHARACTERS_PER_ORDER)
        if text.is_binding:
            return 2 * MANDATORY
        if density >= 1:
            return MANDATORY + min(density, 10)
        # At any great length, even an overview is there to be looked up.
        is_everyday = span.end - span.start < LONG_TEXT and re.search(EVERYDAY_TITLE, text.title)
        return (SOME_ORDERS + density if orders else 1.0) * (EVERYDAY if is_everyday else 1.0)

    def _trimmed(self, span: Span) -> Span:
        """Leave behind the blank lines, rules and closing tags that end a stretch."""
        text, end = self._content.text, self._pins.end_of(span)
        while end > span.start:
            start = max(text.rfind("\n", span.start, end - 1) + 1, span.start)
            if text[start:end].strip() not in ("", "---", "***", "___"):
                break
            end = start
        return Span(span.start, end)

    def _seams(self, text: _Text) -> Iterator[tuple[int, float, int]]:
        """Yield each start of a tail, the penalty for cutting there, and its first block."""
        reach = min(text.span.end - text.span.start, self._limit)  # to keep more is no use
        best: dict[int, tuple[int, float, int]] = {}
        for seam in _seams(self._content, text.blocks):
            if (kept := seam[0] - text.span.start) > reach:
                break
            slot = kept * SEAMS // reach
            if slot not in best or seam[1] < best[slot][1]:
                best[slot] = seam
        return iter(best.values())

    def _labels(self, blocks: Sequence[Block]) -> tuple[str, ...]:
        """Return the bold words that start paragraphs, or else those that start list items."""
        pattern = re.compile(LABEL)
        for container in ("", "list_item"):
            starts = (b.span.start for b in blocks if b.container == container and b.kind == "text")
            matches = filter(None, (pattern.match(self._content.text, start) for start in starts))
            labels = (markdown.plain(match[1] or match[2]).rstrip(":.： ") for match in matches)
            # A lone label, or a bold sentence, does not say what the text is about.
            found = tuple(dict.fromkeys(each for each in labels if len(each.split()) <= 5))
            if len(found) > 1 or (found and len(blocks) == 1):
                return found
        return ()


def _cost(weight: float, size: int) -> float:
    return weight * (max(size, SHORTEST_MANDATORY) if weight >= MANDATORY else size)


def _texts(content: Content) -> Iterator[_Text]:
    title, level, start = "", 0, markdown.body_start(content)
    blocks: list[Block] = []
    binding: list[int] = []  # the levels of the binding titles in force
    for block in markdown.blocks(content):
        if not block.heading or block.container:
            blocks.append(block)
            continue
        yield _Text(title, level, Span(start, block.span.start), blocks, bool(binding))
        is_title = level == 0 and block.heading.level == 1
        title, level = markdown.plain(block.heading.title), block.heading.level
        start, blocks = block.span.end, []
        binding = [above for above in binding if above < level]
        if not is_title and re.search(BINDING_TITLE, title):
            binding.append(level)
    yield _Text(title, level, Span(start, len(content.text)), blocks, bool(binding))


def _section_ends(texts: Sequence[_Text]) -> dict[int, int]:
    """Map the first text of each section to the one after its last. The title has no section."""
    top, *others = [text.level for text in texts[1:]] or [0]
    has_title = top == 1 or all(level > top for level in others)
    ends = {}
    for first in range(2 if has_title else 1, len(texts)):
        ends[first] = first + 1
        while ends[first] < len(texts) and texts[ends[first]].level > texts[first].level:
            ends[first] += 1
    return ends


def _seams(content: Content, blocks: Sequence[Block]) -> Iterator[tuple[int, float, int]]:
    """Yield the places to cut: never before the first block, nor after a line ending in a colon."""
    text = content.text
    for position, block in enumerate(blocks):
        start, before = block.span.start, content.slice(blocks[position - 1].span)
        if position and not before.rstrip("*_ \r\n").endswith((":", "：")):
            if block.container == "list_item" and re.compile(LIST_ITEM).match(text, start):
                yield start, IN_LIST, position
            elif not block.container and block.kind != "code":
                yield start, AT_LABEL if text.startswith("**", start) else AT_PARAGRAPH, position
        if block.kind == "text" and not block.container and block.span.end - start > LONG_TEXT:
            # Not at a table's row, which would lose its header.
            for line in re.compile(r"(?<![|,])\r?\n(?=[^\s|a-z])").finditer(text, *block.span):
                yield line.end(), IN_PARAGRAPH, position + 1
