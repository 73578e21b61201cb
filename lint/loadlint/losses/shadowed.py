"""Finds text hidden by another file: one loss for each file, however many launches it affects."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from loadlint.loading.environment import Environment
from loadlint.loading.instructions.cache import Layers
from loadlint.loading.plan import PlanSegment
from loadlint.project.runs import ARRIVING, FileOutcome, FileOutcomes, Run
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, line_set, once
from loadlint.text.markdown import body_start, comments
from loadlint.text.paths import name_of
from loadlint.text.split_pages import pages_of

POINTER_LENGTH = 400
GREETING = (
    r"(?i)[>*_ ]*(?:"
    r"(?:this (?:file|document) (?:\w+ )?)?(?:guides|guidance|instructions|context)\b"
    r"(?:[^.:]|\.\w){0,200}\b(?:repo|repository|project|codebase)\."
    r"|(?:[^.。]|\.\w){0,100}claude\.ai/code(?:[^.。]|\.\w){0,120}[.。]"  # in any language
    r")[*_]*"
)
REFERS_BACK = r"(?i)\b(?:it|there|here|(?:this|that) (?:file|document))\b"
MOST_LINES = 50_000  # that are compared one by one; the rest of a file counts as one more


class ShadowedFile(NamedTuple):
    """A file whose text does not arrive, because of another file."""

    file: Node
    by: Node
    outcomes: list[FileOutcome]
    lines: list[Span]  # those that arrive by no other route
    always: bool  # False when the file does arrive from some other launch folder


@once
def prose_lines(content: Content) -> list[tuple[Span, str]]:
    """Return the lines that say something: no front matter, comments, titles or greeting."""
    notes = list(comments(content.text, content.whole))[::-1]
    found: list[tuple[Span, str]] = []
    for span, line in content.lines(body_start(content)):
        if len(found) == MOST_LINES:
            rest = content.trim(Span(span.start, content.whole.end))
            return [*found, (rest, content.slice(rest))]
        while notes and notes[-1].end < span.end:
            notes.pop()
        in_comment = notes and notes[-1].start <= span.start
        if not in_comment and not re.match(r"#{1,6}(?:\s|$)|[-=*_ ]+$", line):
            found.append((span, line))
    return found[_length_of_greeting(content, found) :]


def _length_of_greeting(content: Content, lines: list[tuple[Span, str]]) -> int:
    """Count the lines of an opening sentence that only says whom the file is for."""
    for number, (span, _) in enumerate(lines[:3], 1):
        text = " ".join(content.text[lines[0][0].start : span.end].split())
        if re.fullmatch(GREETING, text):
            return number
    return 0


def only_points_to(content: Content, winner: Node) -> bool:
    """Return True if the text only imports `winner`, or briefly sends the reader there."""
    if len(content.text) > 4 * POINTER_LENGTH or not (lines := prose_lines(content)):
        return False
    text = "\n".join(line for _, line in lines)
    names = {name_of(winner.path), name_of(winner.real)}
    if len(text) > POINTER_LENGTH or not any(name in text for name in names):
        return False
    sentences = re.split(r"(?<=[.!?])\s+|\n(?![a-z[(`])", text)
    about_it = "|".join([REFERS_BACK, *map(re.escape, names)])
    is_one_line = all(line[0].islower() for _, line in lines[1:])
    return is_one_line or all(re.search(about_it, sentence) for sentence in sentences)


def shadowed_files(
    everything: FileOutcomes, fate: str, *, pointers_count: bool = True
) -> Iterator[ShadowedFile]:
    """Yield the files with this fate whose text does not arrive by a link, import or copy."""
    judge, is_loaded_by = _Judge(everything), everything.is_loaded_by
    grouped: dict[str, list[tuple[FileOutcome, list[Span]]]] = defaultdict(list)
    for outcome in everything.with_fate(fate):
        file, winner = outcome.delivery.file, outcome.delivery.by
        content = file.content
        if not winner or content.blank or content.unreadable or content is winner.content:
            continue
        if pointers_count and only_points_to(content, winner):
            continue
        if only_points_to(winner.content, file) and is_loaded_by(outcome.agent, file):
            continue  # a bridge; `broken-import` reports the launches where it fails
        if not judge.points_to_another_loser(outcome, winner):
            grouped[file.real] += judge.first_loss(outcome)
    for found in filter(None, grouped.values()):
        never = [pair for pair in found if not is_loaded_by(pair[0].agent, pair[0].delivery.file)]
        first, lines = min(never or found, key=lambda pair: pair[0].delivery.when != "start-up")
        file, winner = first.delivery.file, first.delivery.by
        assert winner
        outcomes = [outcome for outcome, _ in never or found]
        yield ShadowedFile(file, winner, outcomes, lines, always=bool(never))


class _Judge:
    def __init__(self, outcomes: FileOutcomes) -> None:
        self._outcomes = outcomes
        self._lines_in = cache(_arriving_lines)
        self._arrived = cache(self._gather)
        self._losers = cache(self._largest_losers)

    def _gather(self, run: Run) -> Layers:
        arrived = Layers()
        for segment in run.plan.segments:
            arrived.add(self._lines_in(run.environment, segment))
        return arrived

    def first_loss(self, outcome: FileOutcome) -> list[tuple[FileOutcome, list[Span]]]:
        """Find the first run that loses lines, and return its outcome with them, if any."""
        content = outcome.delivery.file.content
        # Some people write each rule as a `#` comment. The first such line is a title.
        said = prose_lines(content) or [each for each in content.lines() if each[1][0] == "#"][1:]
        texts = {line for _, line in said}
        for number, run in enumerate(outcome.runs):
            if lost := texts - self._arrived(run).among(texts).keys():
                suffering = outcome._replace(runs=outcome.runs[number:]) if number else outcome
                return [(suffering, [span for span, line in said if line in lost])]
        return []

    def _largest_losers(self, agent: str, winner: Node) -> list[Node]:
        """Return the largest file of each name that loses to the winner."""
        found = (e.delivery.file for e in self._outcomes.losing_to(winner) if e.agent.name == agent)
        by_size = sorted(found, key=lambda file: file.content.size)
        return list({name_of(file.path): file for file in by_size}.values())

    def points_to_another_loser(self, outcome: FileOutcome, winner: Node) -> bool:
        """Return True if this file only points to another file that `winner` also hides."""
        content = outcome.delivery.file.content
        return content.size <= POINTER_LENGTH and any(
            other.content.size > content.size and only_points_to(content, other)
            for other in self._losers(outcome.agent.name, winner)
        )


def _arriving_lines(environment: Environment, segment: PlanSegment) -> dict[Hashable, None]:
    """Return the lines that arrive, and those that `lint split` has put behind a pointer."""
    files = {each.file for each in segment.deliveries if each.fate in ARRIVING}
    pages = (path for file in files for path in pages_of(file.real, file.content))
    taken = {file.content for file in (*files, *map(environment.look, pages))}
    return {line: None for content in taken for line in line_set(content)}
