"""Build a launch's plan from parts that are worked out once, however many launches meet them."""

from collections.abc import Callable, Hashable, Mapping, Set
from typing import Any

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.plan import Delivery, PlanSegment, withheld
from loadlint.snapshot.node import Node
from loadlint.text.paths import below, inside

Fill = Callable[..., None]  # takes the environment, an empty part and hashable arguments


class Layers:
    """Many tables read as one. Large ones are not copied, so a launch pays only for its own."""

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
    def __init__(self, environment: Environment) -> None:
        self.parts: list[PlanSegment] = []
        self._environment = environment
        self._sent = Layers()

    def add(self, fill: Fill, *arguments: Hashable) -> None:
        """Add a part. It is filled anew only where earlier parts sent something that it meets."""
        earlier: dict[Hashable, Node] = {}
        while True:
            part = _part(self._environment, fill, arguments, frozenset(earlier.items()))
            repeats = self._sent.among(part.asked)
            if repeats.keys() <= earlier.keys():
                break
            earlier |= repeats
        self._sent.add(part.sent)
        self.parts.append(part)

    def woken_by(self, path: str) -> list[Delivery]:
        """Return the waiting rules whose scope a read matches."""
        parts = [] if path.endswith("/") else self.parts
        return [rule for part in parts for rule, matches in part.waiting if matches(path)]


@remembered
def _part(
    environment: Environment,
    fill: Fill,
    arguments: tuple[Hashable, ...],
    earlier: frozenset[tuple[Hashable, Node]],
) -> PlanSegment:
    part = PlanSegment()
    part.sent.update(earlier)
    fill(environment, part, *arguments)
    return part


def hold_back(
    part: PlanSegment,
    rule: Delivery,
    globs: tuple[str, ...],
    base: str,
    test: Callable[[str], bool],
) -> None:
    """Let a rule wait for a read that its globs match, counting from `base`."""
    waiting = withheld(rule.file, "on-read", "waiting", f"a read of {', '.join(globs)}")
    part.deliveries.append(waiting._replace(importer=rule.importer, lost=rule.lost))
    due = rule._replace(when="on-read")
    part.waiting.append((due, lambda path: inside(path, base) and test(below(path, base))))
