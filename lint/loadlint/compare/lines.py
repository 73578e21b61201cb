"""The lines that one launch gains and loses, and the recorded reason for each loss."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from loadlint.loading.plan import Delivery, Reason, When
from loadlint.project.arrival import WORDS, reasons_against
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, line_set, once

SENTENCE_BYTES = 20  # a shorter line may well stand in two files by chance
NOT_MET = Reason("place", "nothing leads this launch to the file any more")


class Passage(NamedTuple):
    """Some lines of one file."""

    file: Node
    numbers: tuple[int, ...]  # sorted
    # Why lost lines do not arrive (None if they left the file), or what gained lines wait for.
    reason: Reason | None = None
    in_part: bool = False  # the agent leaves some words out of each of these lines

    @property
    def texts(self) -> set[str]:
        content = self.file.content
        return {content.slice(content.line_span(number)).strip() for number in self.numbers}

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """First and last lines. Blank lines and bare markup do not break a range."""
        content = self.file.content
        found: list[tuple[int, int]] = []
        for number in self.numbers:
            first = number
            if found:
                gap = Span(content.line_span(found[-1][1]).end, content.line_span(number).start)
                if not WORDS.search(content.text, *gap):
                    first = found.pop()[0]
            found.append((first, number))
        return found


class Difference(NamedTuple):
    """The passages that a launch gains and loses through a change."""

    gained: tuple[Passage, ...] = ()  # in the new tree
    lost: tuple[Passage, ...] = ()  # in the old tree
    doubled: tuple[Passage, ...] = ()  # the later copies of text that comes more often; new tree
    undoubled: tuple[Passage, ...] = ()  # of text that still comes, but less often; old tree


class Excerpt:
    """The deliveries of one plan segment that concern the changed lines."""

    def __init__(self, deliveries: Sequence[Delivery]) -> None:
        self.sent = [each for each in deliveries if each.spans]
        self.by_real: dict[str, list[Delivery]] = {}
        for each in deliveries:
            self.by_real.setdefault(each.file.real, []).append(each)


class Side(NamedTuple):
    """The excerpts of one launch, in the old tree or in the new one."""

    excerpts: tuple[Excerpt, ...]
    failure: str


class Judge(NamedTuple):
    """An object that compares the old and the new side of a launch."""

    after: Project
    lines_of: Callable[[Delivery], Mapping[str, list[int]]]  # only those that may have changed
    waits: Mapping[Node, Reason]  # the scoped rules that still match some file

    def difference(self, before: Side, after: Side, when: When) -> Difference:
        # After a read, the agent still holds what it got at start-up.
        olds, news = (
            [d for excerpt in side.excerpts for d in excerpt.sent if d.when in ("start-up", when)]
            for side in (before, after)
        )
        gained, doubled = self._surplus(news, when, olds)
        lost, undoubled = self._surplus(olds, when, news)
        losers = {self.after.look(each.file.real).real for each in lost}
        met: dict[str, list[Delivery]] = defaultdict(list)
        for excerpt in after.excerpts:
            for real in excerpt.by_real.keys() & losers:
                met[real] += excerpt.by_real[real]
        if when == "on-read":
            gained = tuple(each._replace(reason=self.waits.get(each.file)) for each in gained)
        lost = tuple(each for gone in lost for each in self._by_reason(gone, met, after.failure))
        return Difference(gained, lost, doubled, undoubled)

    def _surplus(
        self, sent: Sequence[Delivery], when: When, others: Sequence[Delivery]
    ) -> tuple[tuple[Passage, ...], tuple[Passage, ...]]:
        """Return the lines that the other side lacks, and the repeats that it lacks."""
        absent: dict[Passage, set[int]] = defaultdict(set)
        again: dict[Passage, set[int]] = defaultdict(set)
        seen: Counter[str] = Counter()
        other = Counter(chain(*map(self.lines_of, others)))
        for delivery in sorted(sent, key=lambda each: each.when != "start-up"):
            file, lines = delivery.file, self.lines_of(delivery)
            seen.update(lines.keys())
            if delivery.when != when:
                continue
            for line, numbers in lines.items():
                passage = Passage(file, (), in_part=line not in line_set(file.content))
                if not other[line]:
                    absent[passage].update(numbers)
                if seen[line] > max(other[line], 1) and _is_sentence(line):
                    again[passage].update(numbers)
        # Among other new lines, a repeat within one file is mostly a common phrase.
        for passage, number in self._repeats_within(sent, when, others):
            if passage not in absent:
                again[passage].add(number)
        return _passages(absent), _passages(again)

    def _repeats_within(
        self, sent: Sequence[Delivery], when: When, others: Sequence[Delivery]
    ) -> Iterator[tuple[Passage, int]]:
        """Yield the lines that a file holds more often than it does on the other side."""
        counterparts = {each.file.real: self.lines_of(each) for each in others}
        for delivery in (each for each in sent if each.when == when):
            theirs = counterparts.get(delivery.file.real, {})
            for line, numbers in self.lines_of(delivery).items():
                if line in theirs and _is_sentence(line):
                    passage = Passage(delivery.file, ())
                    yield from ((passage, number) for number in numbers[len(theirs[line]) :])

    def _by_reason(
        self, lost: Passage, met: Mapping[str, list[Delivery]], failure: str
    ) -> Iterator[Passage]:
        old, new = lost.file.content, self.after.look(lost.file.real)
        unmet = Reason("setting", f"it refuses to start: {failure}") if failure else NOT_MET
        found: dict[Reason | None, list[int]] = defaultdict(list)
        for number in lost.numbers:
            reason = None
            if span := _places(new.content).get(old.slice(old.line_span(number)).strip()):
                reason = next(reasons_against(met.get(new.real, ()), span), unmet)
            found[reason].append(number)
        return (lost._replace(numbers=tuple(found[reason]), reason=reason) for reason in found)


@once
def _places(content: Content) -> dict[str, Span]:
    return {line: span for span, line in content.lines()}


def _passages(numbers: Mapping[Passage, Set[int]]) -> tuple[Passage, ...]:
    return tuple(each._replace(numbers=tuple(sorted(found))) for each, found in numbers.items())


def _is_sentence(line: str) -> bool:
    is_long = len(line.encode()) >= SENTENCE_BYTES
    return is_long and not line.startswith("#") and bool(WORDS.match(line))
