"""Pick the sentences that hold a shape's words, so that most are never tokenised.

A set of sentences is a number with one bit for each. One `|` or `&` then serves thousands of
sentences, which is why those of many files are sifted together.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial

from loadlint_rules._scan.fold import bare_words, words_of_each
from loadlint_rules._scan.tables import WILDCARD, Shape, is_required, table

# Noting where these stand costs more than it spares, so every sentence is taken to hold them.
EVERYWHERE = b"a and for in is of or s the".split()
PARTIAL = rf"[a-z0-9]*(?:{WILDCARD})[a-z0-9]*"  # a wildcard may extend the words beside it
# Below both, listing the vocabulary does not pay, and a row for every word takes little room.
FEW, SHORT = 3000, 150_000  # sentences, characters


class Sieve:
    def __init__(self, sentences: Sequence[str], has_other_scripts: bool) -> None:
        self._shapes = _shapes(has_other_scripts)
        self._all = (1 << len(sentences)) - 1
        self._classes: dict[str, int] = {}
        bags: Iterable[Iterable[bytes]] = words_of_each(sentences)
        if len(sentences) > FEW or sum(map(len, sentences)) > SHORT:
            bags = map(_vocabulary(has_other_scripts).intersection, bags)
        self._words = _index(bags, len(sentences)) | dict.fromkeys(EVERYWHERE, self._all)

    def candidates(self) -> dict[int, list[Shape]]:
        """Map a sentence's number to the shapes that it may match."""
        found = defaultdict(list)
        for shape, parts in self._shapes:
            holders = self._holding_all(parts)
            if holders and shape.near:
                near = self._holding(shape.near)
                holders &= near | near << 1 | 1  # the first may follow one of another batch
            for one in re.finditer("1", f"{holders:b}"[::-1]):
                found[one.start()].append(shape)
        return found

    def _holding_all(self, parts: Iterable[str]) -> int:
        holders = self._all
        for part in parts:
            holders &= self._classes[part] if part in self._classes else self._holding(part)
            if not holders:
                break
        return holders

    def _holding(self, written: str) -> int:
        words, compounds, phrases = _needs(written)
        holders = 0
        for word in self._words.keys() & words:
            holders |= self._words[word]
        for pieces in compounds:
            with_all = self._all
            for piece in pieces:
                with_all &= self._words.get(piece, 0)
            holders |= with_all
        for phrase in phrases:
            holders |= self._holding_all(phrase)
        self._classes[written] = holders
        return holders


def _index(bags: Iterable[Iterable[bytes]], count: int) -> dict[bytes, int]:
    """Map each word to its sentences. The bits are set in place, which a number does not allow."""
    rows: dict[bytes, bytearray] = defaultdict(partial(bytearray, count // 8 + 1))
    for number, words in enumerate(bags):
        byte, bit = number // 8, 1 << number % 8
        for word in words:
            rows[word][byte] |= bit
    return {word: int.from_bytes(row, "little") for word, row in rows.items()}


@cache
def _shapes(has_other_scripts: bool) -> list[tuple[Shape, list[str]]]:
    """Return each shape that is sifted for, with the parts that a sentence must hold."""
    # Folding the words of other scripts loads the table of look-alikes, which takes a while.
    left_out = ("unseen",) if has_other_scripts else ("unseen", "scripts")
    return [
        (shape, list(filter(is_required, f"{shape.pattern} {shape.also}".split())))
        for shape in table().shapes
        if shape.family not in left_out
    ]


@cache
def _vocabulary(has_other_scripts: bool) -> set[bytes]:
    """Return every word that the sieve may ask for."""
    shapes = _shapes(has_other_scripts)
    pending = [part for shape, parts in shapes for part in (*parts, shape.near) if part]
    found: set[bytes] = set()
    seen = set(pending)
    while pending:
        words, compounds, phrases = _needs(pending.pop())
        found.update(words, *compounds)
        new = set().union(*phrases) - seen
        pending += new
        seen |= new
    return found.difference(EVERYWHERE)


@cache
def _needs(written: str) -> tuple[list[bytes], list[list[bytes]], list[list[str]]]:
    """Return a class's plain words, the whole words in its other tokens, and its phrases' parts."""
    tokens, phrases = table().options(written)
    words = [token.encode() for token in tokens if token.isalpha()]
    whole = (re.sub(PARTIAL, " ", t) if "*" in t else t for t in tokens if not t.isalpha())
    compounds = [bare_words(token.encode()) for token in whole]
    return words, compounds, [list(filter(is_required, phrase)) for phrase in phrases]
