"""Finds text that says what another file says, in other lines."""

import re

from loadlint.losses.shadowed import prose_lines
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once

COMPARED = 100_000  # characters; the start of a longer file shows its wording well enough
Triples = set[tuple[str, str, str]]


def retells(host: Node, source: Node) -> bool:
    """Return True if the two share a tenth of the source's wording, or a quarter of the host's."""
    ours, theirs = _triples_in(host.content), _triples_in(source.content)
    shared = len(ours & theirs)
    return 10 * shared > max(len(theirs), 100) or 4 * shared > max(len(ours), 100)


def retold_lines(host: Node, source: Node) -> list[Span]:
    """Return the lines of the host whose wording is mostly in the source."""
    theirs = _triples_in(source.content)
    lines = ((span, _triples(line)) for span, line in prose_lines(host.content))
    return [span for span, own in lines if len(own) > 2 and 2 * len(own & theirs) >= len(own)]


@once
def _triples_in(content: Content) -> Triples:
    return _triples(content.text[:COMPARED])


def _triples(text: str) -> Triples:
    words = re.findall(r"\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))
