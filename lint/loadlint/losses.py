"""Merge the plans of all launches into losses: one for each fault, however many suffer it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from loadlint.content import Content, Span, length, once
from loadlint.markdown import body_start, comments
from loadlint.model import Node
from loadlint.paths import name_of
from loadlint.plan import Agent, Overflow
from loadlint.project import ARRIVING, Project, Run, Sighting

POINTER_LENGTH = 400


class Unread(NamedTuple):
    """A file whose text does not arrive, because of another file."""

    file: Node
    by: Node
    sightings: list[Sighting]
    lines: list[Span]  # those that arrive by no other route
    always: bool  # False when the file does arrive from some other launch folder


class Cut(NamedTuple):
    """One agent's cuts that begin in one file."""

    file: Node
    run: Run  # the launch to describe
    overflow: Overflow
    lost: dict[str, tuple[Node, tuple[Span, ...]]]  # in that launch, by real path
    others: list[tuple[Run, Overflow]]  # every launch that suffers it, that one included
    starved: dict[str, tuple[Node, tuple[Span, ...], Run]]  # the worst loss of each file


@once
def _line_set(content: Content) -> frozenset[str]:
    return frozenset(line for _, line in content.lines())


@once
def prose_lines(content: Content) -> list[tuple[Span, str]]:
    """Return the lines that say something: no front matter, comments, titles or rules."""
    notes = list(comments(content.text, content.whole))[::-1]
    found = []
    for span, line in content.lines(body_start(content)):
        while notes and notes[-1].end < span.end:
            notes.pop()
        in_comment = notes and notes[-1].start <= span.start
        if not in_comment and not re.match(r"#{1,6}(?:\s|$)|[-=*_ ]+$", line):
            found.append((span, line))
    return found


def only_points_to(content: Content, winner: Node) -> bool:
    """Is the file just an import of the winner, or one short paragraph that names it?"""
    if len(content.text) > 4 * POINTER_LENGTH:
        return False
    lines = prose_lines(content)
    if not lines:
        return False
    text = content.text[lines[0][0].start : lines[-1][0].end]
    is_named = any(name_of(path) in text for path in (winner.path, winner.real))
    is_wrapped = all(line[0].isalpha() and line[0].islower() for _, line in lines[1:])
    return (
        is_named
        and len(text) <= POINTER_LENGTH
        and (len(lines) == 1 or (is_wrapped and len(lines) <= 3))
    )


def unread(project: Project, fate: str, *, pointers_count: bool) -> Iterator[Unread]:
    """Yield the files with a fate whose text comes by no link, import or copy instead."""
    runs: dict[int, Run] = {}

    @cache
    def arriving_lines(run: int) -> frozenset[str]:
        taken = {d.file.content for d in runs[run].plan.deliveries if d.fate in ARRIVING}
        return frozenset().union(*map(_line_set, taken))

    grouped: dict[str, list[tuple[Sighting, list[Span]]]] = defaultdict(list)
    for sighting in project.with_fate(fate):
        run, (file, *_), winner = sighting.run, sighting.delivery, sighting.delivery.by
        content = file.content
        if not winner or content.blank or content.unreadable or content is winner.content:
            continue
        if pointers_count and only_points_to(content, winner):
            continue
        if only_points_to(winner.content, file) and project.reaches(run.agent, file):
            continue  # a bridge; `broken-import` speaks for the launches where it fails
        if _points_to_another_loser(sighting):
            continue
        runs[id(run)] = run
        arrived = arriving_lines(id(run))
        said = prose_lines(content) or list(content.lines())
        if lines := [span for span, line in said if line not in arrived]:
            grouped[file.real].append((sighting, lines))
    for found in grouped.values():
        never = [
            pair for pair in found if not project.reaches(pair[0].run.agent, pair[0].delivery.file)
        ]
        (_, delivery), lines = min(
            never or found, key=lambda pair: pair[0].delivery.when != "start-up"
        )
        assert delivery.by
        sightings = [sighting for sighting, _ in never or found]
        yield Unread(delivery.file, delivery.by, sightings, lines, always=bool(never))


def _points_to_another_loser(sighting: Sighting) -> bool:
    """A bridge to a file that the same winner hides has no text of its own to lose."""
    run, ours = sighting
    return ours.file.content.size <= POINTER_LENGTH and any(
        other.by == ours.by
        and other.file.content.size > ours.file.content.size
        and only_points_to(ours.file.content, other.file)
        for other in run.plan.deliveries
    )


def cuts(runs: list[Run]) -> Iterator[Cut]:
    grouped = defaultdict(list)
    for run in runs:
        lost = _lost_text(run) if run.plan.overflows else {}
        for overflow in run.plan.overflows:
            losers = {file.real: lost[file.real] for file in overflow.losers if file.real in lost}
            if losers:
                grouped[run.agent.name, next(iter(losers))].append((run, overflow, losers))
    for (_, path), found in grouped.items():
        run, overflow, losers = min(found, key=lambda item: _plainness(*item[:2]))
        starved: dict[str, tuple[Node, tuple[Span, ...], Run]] = {}
        for other, _, its_losers in found:
            for real, (file, spans) in its_losers.items():
                if real not in starved or length(spans) > length(starved[real][1]):
                    starved[real] = (file, spans, other)
        yield Cut(losers[path][0], run, overflow, losers, [item[:2] for item in found], starved)


def _plainness(run: Run, overflow: Overflow) -> tuple[bool, int, int]:
    """Prefer start-up, the launch nearest the root, and then the largest excess."""
    folder = run.launch.folder
    return overflow.when != "start-up", folder.count("/") + bool(folder), -overflow.excess


def _lost_text(run: Run) -> dict[str, tuple[Node, tuple[Span, ...]]]:
    complete = {d.file.content for d in run.plan.deliveries if d.fate == "loaded"}
    visible = re.compile(r"[^\s\ufeff]")
    lost: dict[str, tuple[Node, tuple[Span, ...]]] = {}
    for delivery in run.plan.deliveries:
        file, content = delivery.file, delivery.file.content
        spans = tuple(span for span in delivery.lost if visible.search(content.text, *span))
        if spans and content not in complete and not content.unreadable:
            lost.setdefault(file.real, (file, spans))
    return lost


def agents_of(sightings: list[Sighting]) -> list[Agent]:
    unique = {sighting.run.agent.name: sighting.run.agent for sighting in sightings}
    return sorted(unique.values(), key=lambda agent: agent.order)
