"""Finds text lost to a size limit: one loss for each cut, however many launches it affects."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from loadlint.loading.plan import Overflow, PlanSegment
from loadlint.project.runs import Run
from loadlint.snapshot.node import Node
from loadlint.text.content import Span, length
from loadlint.text.paths import depth

Lost = dict[str, tuple[Node, tuple[Span, ...]]]  # by real path


class Cut(NamedTuple):
    """The text that one agent loses to a size limit, from a place in one file onwards."""

    file: Node
    run: Run  # the launch to describe
    overflow: Overflow
    lost: Lost  # in that launch
    others: list[tuple[Run, Overflow]]  # every launch with this cut, `run` included
    starved: dict[str, tuple[Node, tuple[Span, ...], Run]]  # the worst loss of each file

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.lost[self.file.real][1]


def cuts(runs: list[Run]) -> Iterator[Cut]:
    grouped: dict[tuple[str, str], list[tuple[Run, Overflow, Lost]]] = defaultdict(list)
    lost_in = cache(_lost_text)
    for run in runs:
        segments = [segment for segment in run.plan.segments if segment.overflows]
        lost = {real: loss for each in reversed(segments) for real, loss in lost_in(each).items()}
        for overflow in run.plan.overflows:
            losers = {file.real: lost[file.real] for file in overflow.losers if file.real in lost}
            if losers:
                grouped[run.agent.name, next(iter(losers))].append((run, overflow, losers))
    for (_, path), found in grouped.items():
        run, overflow, losers = min(found, key=lambda item: _simplest_first(*item[:2]))
        starved: dict[str, tuple[Node, tuple[Span, ...], Run]] = {}
        for other, _, its_losers in found:
            for real, (file, spans) in its_losers.items():
                if real not in starved or length(spans) > length(starved[real][1]):
                    starved[real] = (file, spans, other)
        yield Cut(losers[path][0], run, overflow, losers, [item[:2] for item in found], starved)


def _simplest_first(run: Run, overflow: Overflow) -> tuple[bool, int, int]:
    """Prefer start-up, the launch nearest the root, and then the largest excess."""
    return overflow.when != "start-up", depth(run.launch.folder), -overflow.excess


def _lost_text(segment: PlanSegment) -> Lost:
    complete = {each.file.content for each in segment.deliveries if not each.reason}
    lost: Lost = {}
    for delivery in segment.deliveries:
        file, content = delivery.file, delivery.file.content
        spans = delivery.lost_text
        if spans and content not in complete and not content.unreadable:
            lost.setdefault(file.real, (file, spans))
    return lost
