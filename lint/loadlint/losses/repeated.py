"""Finds the passages that one launch gets twice, at start-up or after a read."""

from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import groupby
from typing import NamedTuple

from loadlint.loading.plan import Delivery, PlanSegment
from loadlint.project.arrival import WORDS, arriving_lines
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcome, Run
from loadlint.text.content import Content, Span, line_set, once, trimmed_lines
from loadlint.text.markdown import body_start
from loadlint.text.paths import name_of, parent
from loadlint.text.tokens import tokens

SHORTEST = 3  # lines in a row; fewer may stand in two files by chance
FEWEST_TOKENS = 50  # unless the whole text repeats
_Pair = tuple[Delivery, Delivery]  # the earlier one, and the one that repeats it


class Repeat(NamedTuple):
    """The passages of one file that an agent already has."""

    earlier: Delivery
    outcomes: list[FileOutcome]
    spans: tuple[Span, ...]
    is_whole: bool

    @property
    def tokens(self) -> int:
        return tokens(self.outcomes[0].delivery.file.content, self.spans)


def repeats(project: Project) -> Iterator[Repeat]:
    """Yield, for each path, its largest repeat, with every launch that has it."""
    search, passages = _Search(), cache(_passages)
    found: dict[str, dict[Content, Repeat]] = {}
    for run in project.runs:
        for earlier, again in search.pairs_in(run):
            spans, is_whole = passages(earlier, again)
            if spans and not _is_own_folder(earlier, again):
                known = found.setdefault(again.file.path, {})
                repeat = known.setdefault(
                    earlier.file.content, Repeat(earlier, [], spans, is_whole)
                )
                repeat.outcomes.append(FileOutcome(run.agent, again, [run]))
    return (max(known.values(), key=lambda each: each.tokens) for known in found.values())


class _Search:
    """Pairs the files that share lines. Launches and agents that meet the same texts share work."""

    def __init__(self) -> None:
        self._parts = cache(self._split)
        self._between = cache(self._pairs_between)
        self._index = cache(_index)
        self._overlap = cache(self._find_overlap)

    def _split(self, segment: PlanSegment) -> tuple[list[Delivery], list[Delivery], list[Delivery]]:
        """Return what comes at start-up, what comes with a read, and the rules that wait."""
        sent = [each for each in segment.deliveries if each.spans]
        first = [each for each in sent if each.when == "start-up"]
        return first, [d for d in sent if d.when != "start-up"], [d for d, _ in segment.waiting]

    def pairs_in(self, run: Run) -> Iterator[_Pair]:
        """Reads in two folders are no repeat: sibling packages rightly share lines."""
        filled = [each for each in run.plan.segments if each.deliveries]
        starting = [each for each in filled if self._parts(each)[0]]
        for at, segment in enumerate(starting):
            for earlier in starting[: at + 1]:
                yield from self._between(earlier, segment, 0)
        # What a deeper launch adds at start-up is compared there, so once is enough.
        for segment in filled if not run.launch.folder else ():
            for earlier in starting:
                yield from self._between(earlier, segment, 1) + self._between(earlier, segment, 2)
        if not run.launch.folder:
            yield from _namesakes([rule for each in filled for rule in self._parts(each)[2]])

    def _pairs_between(self, earlier: PlanSegment, later: PlanSegment, part: int) -> list[_Pair]:
        olds, news = self._parts(earlier)[0], self._parts(later)[part]
        if not news or (olds is news and len(olds) == 1):
            return []
        contents = (tuple(each.file.content for each in side) for side in (olds, news))
        pairs = self._overlap(*contents)
        return [(olds[old], news[new]) for old, new in pairs if olds is not news or old < new]

    def _find_overlap(
        self, olds: tuple[Content, ...], news: tuple[Content, ...]
    ) -> list[tuple[int, int]]:
        first = self._index(olds)
        return [
            (old, new)
            for new, content in enumerate(news)
            for old in sorted({first[line] for line in first.keys() & line_set(content)})
        ]


def _index(contents: Sequence[Content]) -> dict[str, int]:
    """Map each line to the first text that has it."""
    found: dict[str, int] = {}
    for at in reversed(range(len(contents))):
        found |= dict.fromkeys(line_set(contents[at]), at)
    return found


def _namesakes(rules: Sequence[Delivery]) -> Iterator[_Pair]:
    """Pair the scoped rules that two folders of one project hold under the same name."""
    first: dict[tuple[str, str], Delivery] = {}
    for rule in rules:
        path = "/" + rule.file.path
        earlier = first.setdefault((path.partition("/.")[0], name_of(path).partition(".")[0]), rule)
        if parent(earlier.file.path) != parent(rule.file.path) and not rule.importer:
            yield earlier, rule


def _passages(earlier: Delivery, again: Delivery) -> tuple[tuple[Span, ...], bool]:
    """Return the stretches of `again` that repeat, and whether that is all of its text."""
    content = again.file.content
    if _body(content) == _body(earlier.file.content):
        return again.spans, True
    if not _may_share_a_passage(content, earlier.file.content):
        return (), False
    known: Set[str] = arriving_lines(earlier).keys()
    lines = sorted((n, line) for line, numbers in arriving_lines(again).items() for n in numbers)
    spans = []
    for is_known, group in groupby(lines, key=lambda each: each[1] in known):
        stretch = list(group)
        if is_known and sum(bool(WORDS.match(line)) for _, line in stretch) >= SHORTEST:
            first, last = content.line_span(stretch[0][0]), content.line_span(stretch[-1][0])
            spans.append(Span(first.start, last.end))
    return (tuple(spans) if tokens(content, tuple(spans)) >= FEWEST_TOKENS else ()), False


def _may_share_a_passage(content: Content, earlier: Content) -> bool:
    """Most files of a project share some lines, but few share them in a row."""
    shared = line_set(content) & line_set(earlier)
    if len(shared) < SHORTEST:
        return False
    marks = bytes(map(shared.__contains__, trimmed_lines(content)))
    return b"\1" * SHORTEST in marks


@once
def _body(content: Content) -> str:
    """Return the text without what a copy may change: its front matter and line endings."""
    return content.text[body_start(content) :].replace("\r\n", "\n").strip() or content.text


def _is_own_folder(earlier: Delivery, again: Delivery) -> bool:
    """Return True if the repeat comes only from a launch in the folder of a link's target."""
    link, target = earlier.file, again.file
    is_direct = not earlier.importer and not again.importer
    return is_direct and link.real == target.path and parent(link.path) != parent(target.path)
