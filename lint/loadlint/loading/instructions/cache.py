"""Build a launch's plan from segments, each worked out once for all launches that meet it."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from typing import Any

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.plan import Delivery, PlanSegment, ScopeTest, withheld
from loadlint.snapshot.node import Node

PathTest = Callable[[str], bool]
Fill = Callable[..., None]  # takes the environment, an empty segment and hashable arguments


class Layers:
    """Several dicts read as one. Large ones are not copied, which keeps each launch cheap."""

    LARGE = 32

    def __init__(self) -> None:
        self._small: dict[Hashable, Any] = {}
        self._tables: list[Mapping[Hashable, Any]] = [self._small]

    def add(self, table: Mapping[Hashable, Any]) -> None:
        # A launch that reads in every folder would otherwise gather a table for each.
        if len(table) > max(self.LARGE, len(self._small)):
            self._tables.append(table)
        else:
            self._small.update(table)

    def among(self, keys: Set[Hashable]) -> dict[Hashable, Any]:
        if len(self._tables) == 1 and self._small.keys().isdisjoint(keys):  # nearly always
            return {}
        return {key: table[key] for table in self._tables for key in table.keys() & keys}


class SegmentCache:
    """The segments of one launch, each taken from an earlier launch where it can be."""

    def __init__(self, environment: Environment) -> None:
        self.segments: list[PlanSegment] = []
        self._environment = environment
        self._sent = Layers()

    def add(self, fill: Fill, *arguments: Hashable) -> None:
        """Add a segment, filled anew only if it meets a file that an earlier segment sent."""
        earlier: dict[Hashable, Node] = {}
        while True:
            segment = _segment(self._environment, fill, arguments, frozenset(earlier.items()))
            repeats = self._sent.among(segment.asked)
            if repeats.keys() <= earlier.keys():
                break
            earlier |= repeats
        self._sent.add(segment.sent)
        self.segments.append(segment)

    def woken_by(self, path: str) -> list[Delivery]:
        """Return the waiting rules whose scope a read matches."""
        segments = [] if path.endswith("/") else self.segments
        return [rule for segment in segments for rule, matches in segment.waiting if matches(path)]


@remembered
def _segment(
    environment: Environment,
    fill: Fill,
    arguments: tuple[Hashable, ...],
    earlier: frozenset[tuple[Hashable, Node]],
) -> PlanSegment:
    segment = PlanSegment()
    segment.sent.update(earlier)
    fill(environment, segment, *arguments)
    return segment


def hold_back(
    segment: PlanSegment, rule: Delivery, globs: Sequence[str], base: str, test: PathTest
) -> None:
    """Let a rule wait for a read that its globs match, counting from `base`."""
    waiting = withheld(rule.file, "on-read", "waiting", f"a read of {', '.join(globs)}")
    segment.deliveries.append(waiting._replace(importer=rule.importer, lost=rule.lost))
    due = rule._replace(when="on-read")
    segment.waiting.append((due, ScopeTest(globs, base, test)))
