"""The parts that patterns are made of, and how each moves through a sentence's tokens.

A part takes the places that the parts before it reached, and returns those that it reaches.
Nothing backtracks, and nothing has to be compiled.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from loadlint_rules._scan.budget import StepBudget

CLAUSE_MARKS = frozenset(",;:.!?|—–。")


class Reading(NamedTuple):
    """Each token with the other words that it counts as, such as the globs that it fits."""

    tokens: list[tuple[str, ...]]
    budget: StepBudget

    def part(self, start: int, end: int | None = None) -> "Reading":
        return Reading([*self.tokens[start:end], (".",)], self.budget)


class Choice:
    """A class of words and phrases."""

    def __init__(self, words: frozenset[str], phrases: list["Phrase"]) -> None:
        self.words = words
        self._by_opener: dict[str, list[Phrase]] = {}
        for phrase in phrases:
            for word in _openers(phrase):
                self._by_opener.setdefault(word, []).append(phrase)
        self.openers = words.union(self._by_opener)

    def after(self, text: Reading, places: Collection[int]) -> set[int]:
        reached = set()
        for place in places:
            for word in text.tokens[place] if place < len(text.tokens) else ():
                if word in self.words:
                    reached.add(place + 1)
                for phrase in self._by_opener.get(word, ()):
                    reached.update(_follow(phrase, text, place))
        return reached

    def find(self, text: Reading) -> Iterator[tuple[int, int]]:
        """Yield the start and the furthest end of each occurrence."""
        text.budget.spend(len(text.tokens) // 4)
        for start, token in enumerate(text.tokens):
            if not self.openers.isdisjoint(token) and (ends := self.after(text, [start])):
                yield start, max(ends)

    def occurs(self, text: Reading) -> bool:
        return any(self.find(text))


class Repeat(NamedTuple):
    """From none to `most` of a class."""

    choice: Choice
    most: int

    def after(self, text: Reading, places: Collection[int]) -> set[int]:
        reached = set(places)
        for _ in range(self.most):
            if not (places := self.choice.after(text, places)):
                break
            reached.update(places)
        return reached


class Gap(NamedTuple):
    """Up to `most` tokens, short of any of the `stops`."""

    most: int
    stops: frozenset[str] = CLAUSE_MARKS

    def after(self, text: Reading, places: Collection[int]) -> set[int]:
        reached = set(places)
        text.budget.spend(len(places) * self.most // 4)
        for start in places:
            for place, token in enumerate(text.tokens[start : start + self.most], start + 1):
                if token[0] in self.stops:
                    break
                reached.add(place)
        return reached


class Peek(NamedTuple):
    """Asks that a class comes next, or that it does not, and stays in place."""

    choice: Choice
    is_wanted: bool

    def after(self, text: Reading, places: Collection[int]) -> set[int]:
        return {at for at in places if bool(self.choice.after(text, [at])) == self.is_wanted}


Part = Choice | Repeat | Gap | Peek
Phrase = tuple[Part, ...]


def _follow(phrase: Phrase, text: Reading, start: int) -> Collection[int]:
    """Return each place where the phrase can end, if it begins at `start`."""
    places: Collection[int] = [start]
    for part in phrase:
        text.budget.spend(1 + len(places))
        if not (places := part.after(text, places)):
            break
    return places


def _openers(phrase: Phrase) -> frozenset[str]:
    """Return the words that a phrase can begin with."""
    part, rest = phrase[0], phrase[1:]
    if isinstance(part, Choice):
        return part.openers
    return part.choice.openers | _openers(rest) if isinstance(part, Repeat) else _openers(rest)
