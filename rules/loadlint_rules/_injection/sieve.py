"""Pick the few shapes whose words a sentence holds, so that most are never compiled or run."""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from loadlint_rules._injection.pattern import Needs, Pattern, Shape, Words

# Turns all but letters and digits into spaces.
ONLY_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))


class Entry(NamedTuple):
    pattern: Pattern
    shape: Shape
    needs: int  # one bit for each of its ASCII `Words`
    rank: int


class Sieve:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._bits: dict[str, int] = {}
        self._words: dict[bytes, int] = {}
        self._phrases: dict[bytes, dict[bytes, int]] = {}  # by their longest word
        shapes = ((pattern, shape) for pattern in patterns for shape in pattern.shapes)
        self.entries = [
            Entry(*pair, self._needs(pair[1]), rank) for rank, pair in enumerate(shapes)
        ]
        self._by_last_need: dict[int, list[Entry]] = {}
        for entry in self.entries:
            if entry.needs:
                self._by_last_need.setdefault(1 << entry.needs.bit_length() - 1, []).append(entry)
        self._known = frozenset(self._words)
        self._possible = cache(self._select)

    def _needs(self, shape: Shape) -> int:
        needs = 0
        for part in shape:
            if isinstance(part, Words) and part.is_ascii:
                if part.written not in self._bits:
                    self._bits[part.written] = 1 << len(self._bits)
                    self._learn(part.phrases, self._bits[part.written])
                needs |= self._bits[part.written]
        return needs

    def _learn(self, phrases: list[str], bit: int) -> None:
        for phrase in map(str.encode, phrases):
            table = self._words
            if not phrase.isalnum():
                words = phrase.translate(ONLY_WORDS).split()
                self._words.setdefault(key := max(words, key=len), 0)
                table, phrase = self._phrases.setdefault(key, {}), _spaced(words)
            table[phrase] = table.get(phrase, 0) | bit

    def candidates(self, words: list[bytes]) -> list[Entry]:
        present, joined = 0, b""
        for word in self._known.intersection(words):
            present |= self._words[word]
            if word in self._phrases:
                joined = joined or _spaced(words)
                for phrase, bits in self._phrases[word].items():
                    if bits & ~present and phrase in joined:
                        present |= bits
        return self._possible(present)

    def _select(self, present: int) -> list[Entry]:
        groups = (group for bit, group in self._by_last_need.items() if bit & present)
        found = [each for group in groups for each in group if each.needs & present == each.needs]
        return sorted(found, key=attrgetter("rank"))


def _spaced(words: list[bytes]) -> bytes:
    return b" %b " % b" ".join(words)


def is_in_order(shape: Shape, sentence: str) -> bool:
    position = 0
    for part in shape:
        if isinstance(part, Words) and not isinstance(part, Needs):
            starts = [at for cue in part.cues if (at := sentence.find(cue, position)) >= 0]
            if not starts:
                return False
            position = min(starts) + 1
    return True


def has_stems(shape: Shape, text: str) -> bool:
    """Other scripts do not split into words, so their phrases are searched for as they are."""
    return all(any(cue in text for cue in part.cues) for part in shape if isinstance(part, Words))
