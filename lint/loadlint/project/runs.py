"""The record of one launch, and an index of what becomes of each file in many launches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Delivery, Launch, PlanSegment, When
from loadlint.loading.skills.skill_list import SkillList
from loadlint.snapshot.node import Node

ARRIVING = frozenset({"loaded", "cut", "blocked", "duplicate", "waiting"})


class Run:
    """What one agent receives in one launch: its instructions and its list of skills.

    Every command takes its tokens from here, so that they all give the same number.
    """

    def __init__(self, environment: Environment, agent: Agent, launch: Launch) -> None:
        self.environment, self.agent, self.launch = environment, agent, launch
        self.plan = agent.load(environment, launch)

    @cached_property
    def skill_list(self) -> SkillList:
        """The skills that the agent lists, once it has made the launch's reads."""
        return self.agent.skill_list(self.environment, self.launch)

    @cached_property
    def startup_skills(self) -> SkillList:
        return self.agent.skill_list(self.environment, Launch(self.launch.folder))

    def text_tokens(self, *times: When) -> int:
        """Count the instruction text that arrives at the given times, without the skills."""
        return sum(segment.tokens[when] for segment in self.plan.segments for when in times)

    @property
    def startup_tokens(self) -> int:
        skills = 0 if self.plan.failure else self.startup_skills.tokens
        return self.text_tokens("start-up") + skills

    def starts_with_over(self, tokens: int) -> bool:
        """Return True if start-up takes more tokens. A cheap upper bound is tried first."""
        most = self.text_tokens("start-up") + self.startup_skills.most_tokens
        return most > tokens and self.startup_tokens > tokens


class FileOutcome(NamedTuple):
    """What becomes of a file, with the runs of one agent in which that happens."""

    agent: Agent
    delivery: Delivery
    runs: Sequence[Run]

    @property
    def folders(self) -> Iterator[str]:
        return (run.launch.folder for run in self.runs)


def segments_of(runs: Iterable[Run]) -> dict[PlanSegment, list[Run]]:
    """Map each segment to the runs that share it."""
    found = defaultdict(list)
    for run in runs:
        for segment in run.plan.segments:
            found[segment].append(run)
    return found


def outcomes_in(runs: Sequence[Run]) -> list[FileOutcome]:
    """Return what becomes of each file in some runs, which must all be of one agent."""
    found = defaultdict(list)
    for segment, sharing in segments_of(runs).items():
        for delivery in dict.fromkeys(segment.deliveries):
            found[delivery].append(sharing)
    return [
        FileOutcome(runs[0].agent, delivery, lists[0] if len(lists) == 1 else list(chain(*lists)))
        for delivery, lists in found.items()
    ]


class FileOutcomes:
    """An index of outcomes by path, by real file and by fate."""

    def __init__(self, outcomes: Iterable[FileOutcome]) -> None:
        self.by_path: dict[str, list[FileOutcome]] = {}
        self._by_real: dict[tuple[str, str], list[FileOutcome]] = defaultdict(list)
        self._by_fate: dict[str, list[FileOutcome]] = defaultdict(list)
        for outcome in outcomes:
            self.by_path.setdefault(outcome.delivery.file.path, []).append(outcome)
        for outcome in chain(*self.by_path.values()):
            self._by_real[outcome.agent.name, outcome.delivery.file.real].append(outcome)
            self._by_fate[outcome.delivery.fate].append(outcome)

    def at(self, file: Node) -> list[FileOutcome]:
        """Return the outcomes under the file's own path."""
        return self.by_path.get(file.path, [])

    def of(self, agent: Agent, file: Node) -> list[FileOutcome]:
        """Return the agent's outcomes under any path that leads to the file."""
        return self._by_real.get((agent.name, file.real), [])

    def with_fate(self, *fates: str) -> Iterator[FileOutcome]:
        return (outcome for fate in fates for outcome in self._by_fate.get(fate, ()))

    def is_loaded_by(self, agent: Agent, file: Node) -> bool:
        """Return True if the agent loads the file, by any route and from any launch folder."""
        return any(outcome.delivery.fate in ARRIVING for outcome in self.of(agent, file))

    def losing_to(self, winner: Node) -> list[FileOutcome]:
        """Return the outcomes of the files with text that `winner` keeps from loading."""
        return self._by_winner.get(winner.path, [])

    @cached_property
    def _by_winner(self) -> dict[str, list[FileOutcome]]:
        found = defaultdict(list)
        for outcome in self.with_fate("hidden", "switched-off", "skipped"):
            file, winner = outcome.delivery.file, outcome.delivery.by
            if winner and file.is_file and not file.content.blank:
                sent = (other for other in self.at(file) if other.delivery.spans)
                if not any(outcome.runs[0] in other.runs for other in sent):
                    found[winner.path].append(outcome)
        return found
