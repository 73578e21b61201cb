"""Find the text that must stay in a file, and the pairs of tags that may only move together."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from loadlint.agents import all_agents
from loadlint.loading.imports import attempts
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span

TAG = r"(?m)^ {0,3}<(/?)([A-Za-z][\w-]*)(?:\s[^<>\n]*)?(?<!/)>"
MARKER = r"(?im)^<!--[^\n]{0,100}?(?<![a-z])(?:(begin|start)|end)(?![a-z])[^\n]{0,200}-->"


class Pins:
    def __init__(self, content: Content, fixed: Iterable[Span]) -> None:
        self._fixed = sorted([*fixed, *_generated(content)])
        self._reach = list(accumulate((span.end for span in self._fixed), max))
        self._tags = sorted(_paired_tags(content))

    def allow(self, span: Span) -> bool:
        before = bisect_left(self._fixed, (span.end, 0))
        if before and self._reach[before - 1] > span.start:
            return False
        return all(span.start <= partner < span.end for _, partner in self._tags_in(span))

    def end_of(self, span: Span) -> int:
        """Return the span's end, or the first tag in it that closes an element around it."""
        return next((at for at, partner in self._tags_in(span) if partner < span.start), span.end)

    def _tags_in(self, span: Span) -> list[tuple[int, int]]:
        first, last = (bisect_left(self._tags, (offset, 0)) for offset in span)
        return self._tags[first:last]


def _outside_code(pattern: str, content: Content) -> Iterator[re.Match[str]]:
    found = re.finditer(pattern, content.text)
    return (match for match in found if not markdown.span_at(markdown.code(content), match.start()))


def _paired_tags(content: Content) -> Iterator[tuple[int, int]]:
    """Yield the start of each tag that begins a line, with that of its partner."""
    unclosed = defaultdict(list)
    for tag in _outside_code(TAG, content):
        if not tag[1]:
            unclosed[tag[2]].append(tag.start())
        elif unclosed[tag[2]]:
            opening = unclosed[tag[2]].pop()
            yield from ((opening, tag.start()), (tag.start(), opening))


def _generated(content: Content) -> Iterator[Span]:
    """Yield the text between a generator's markers. The tool would bring moved text back."""
    starts = []
    for marker in _outside_code(MARKER, content):
        if marker[1]:
            starts.append(marker.start())
        elif starts:
            yield Span(starts.pop(), marker.end())


def imports_in(project: Project, file: Node) -> Iterator[Span]:
    """Yield what any agent takes for an import, except mere words such as `@types/node`."""
    content = file.content
    syntaxes = [agent.loader.imports for agent in all_agents()]
    syntaxes += (each.includes for agent in all_agents() for each in agent.loader.files)
    for imports in filter(None, dict.fromkeys(syntaxes)):
        for found in attempts(project.environment, imports, file, "", False):
            line = content.trim(content.line_span(content.line_of(found.span.start)))
            if found.target is None or project.look(found.target).is_file or line == found.span:
                yield found.span


def linked_headings(content: Content, anchors: set[str]) -> Iterator[Span]:
    """Yield the headings that other files link to. They stay, since those files are not edited."""
    headings = markdown.headings(content)
    for heading, anchor in zip(headings, markdown.anchors(h.title for h in headings), strict=True):
        if anchor in anchors:
            yield Span(heading.start, heading.start + 1)
