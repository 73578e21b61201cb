"""Pick the few shapes whose words a sentence holds, so that most are never compiled or run."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from loadlint_rules._injection.pattern import Pattern, Shape, Words

# Turns all but letters and digits into spaces.
ONLY_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))


class Entry(NamedTuple):
    pattern: Pattern
    shape: Shape
    needs: int  # one bit for each of its ASCII `Words`


class Sieve:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._bits: dict[str, int] = {}
        self._words: dict[bytes, int] = {}
        self._phrases: dict[bytes, dict[bytes, int]] = {}  # by their longest word
        self.entries = [
            Entry(pattern, shape, self._needs(shape))
            for pattern in patterns
            for shape in pattern.shapes
        ]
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
        for word in self._words.keys() & words:
            present |= self._words[word]
            if word in self._phrases:
                joined = joined or _spaced(words)
                for phrase, bits in self._phrases[word].items():
                    if phrase in joined:
                        present |= bits
        return self._possible(present)

    def _select(self, present: int) -> list[Entry]:
        return [each for each in self.entries if each.needs and each.needs & present == each.needs]


def _spaced(words: list[bytes]) -> bytes:
    return b" %b " % b" ".join(words)


def has_stems(shape: Shape, text: str) -> bool:
    """Other scripts do not split into words, so their phrases are searched for as they are."""
    return all(any(cue in text for cue in part.cues) for part in shape if isinstance(part, Words))
