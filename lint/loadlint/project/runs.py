"""The plans of many launches, indexed by file. What launches share is indexed once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery, Launch, Part, Plan
from loadlint.snapshot.node import Node

ARRIVING = frozenset({"loaded", "cut", "blocked", "duplicate", "waiting"})


class Run:
    """One agent, launched in one folder."""

    def __init__(self, agent: Agent, launch: Launch, plan: Plan) -> None:
        self.agent, self.launch, self.plan = agent, launch, plan


class Encounter(NamedTuple):
    """One fate of one file, and the runs of one agent that give it that fate."""

    agent: Agent
    delivery: Delivery
    runs: Sequence[Run]

    @property
    def folders(self) -> Iterator[str]:
        return (run.launch.folder for run in self.runs)


def parts_of(runs: Iterable[Run]) -> dict[Part, list[Run]]:
    """Map each part to the runs that share it."""
    found = defaultdict(list)
    for run in runs:
        for part in run.plan.parts:
            found[part].append(run)
    return found


def encounters_in(runs: Sequence[Run]) -> list[Encounter]:
    """The runs are those of one agent."""
    found = defaultdict(list)
    for part, sharing in parts_of(runs).items():
        for delivery in dict.fromkeys(part.deliveries):
            found[delivery].append(sharing)
    return [
        Encounter(runs[0].agent, delivery, lists[0] if len(lists) == 1 else list(chain(*lists)))
        for delivery, lists in found.items()
    ]


class Encounters:
    def __init__(self, encounters: Iterable[Encounter]) -> None:
        self.by_path: dict[str, list[Encounter]] = {}
        self._by_real: dict[tuple[str, str], list[Encounter]] = defaultdict(list)
        self._by_fate: dict[str, list[Encounter]] = defaultdict(list)
        for encounter in encounters:
            self.by_path.setdefault(encounter.delivery.file.path, []).append(encounter)
        for encounter in chain(*self.by_path.values()):
            self._by_real[encounter.agent.name, encounter.delivery.file.real].append(encounter)
            self._by_fate[encounter.delivery.fate].append(encounter)

    def at(self, file: Node) -> list[Encounter]:
        """Return those under the file's own path."""
        return self.by_path.get(file.path, [])

    def of(self, agent: Agent, file: Node) -> list[Encounter]:
        """Return the agent's, under any path that leads to the file."""
        return self._by_real.get((agent.name, file.real), [])

    def with_fate(self, *fates: str) -> Iterator[Encounter]:
        return (encounter for fate in fates for encounter in self._by_fate.get(fate, ()))

    def reach(self, agent: Agent, file: Node) -> bool:
        """Does the agent take the file up, by any route and from any launch folder?"""
        return any(encounter.delivery.fate in ARRIVING for encounter in self.of(agent, file))

    def losing_to(self, winner: Node) -> list[Encounter]:
        """Return those of the files with text that this one keeps from loading."""
        return self._by_winner.get(winner.path, [])

    @cached_property
    def _by_winner(self) -> dict[str, list[Encounter]]:
        found = defaultdict(list)
        for encounter in self.with_fate("hidden", "switched-off", "skipped"):
            file, winner = encounter.delivery.file, encounter.delivery.by
            if winner and file.is_file and not file.content.blank:
                sent = (other for other in self.at(file) if other.delivery.spans)
                if not any(encounter.runs[0] in other.runs for other in sent):
                    found[winner.path].append(encounter)
        return found
