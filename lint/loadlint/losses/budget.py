"""The launches that start with more tokens than the config's `budget` allows."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.loading.plan import Launch, Overflow
from loadlint.project.project import Project
from loadlint.project.runs import Run
from loadlint.project.skills import runs_with_skills
from loadlint.snapshot.node import Node
from loadlint.text.tokens import BYTES_PER_TOKEN


class Overspend(NamedTuple):
    """A launch that starts with more tokens than one limit of the config allows."""

    run: Run
    key: str  # in the config
    limit: int

    @property
    def shares(self) -> list[tuple[Node, int]]:
        """The tokens of each file, in prompt order."""
        sent = (d for d in self.run.plan.deliveries if d.arrives_at_startup)
        return [(each.file, each.tokens) for each in sent]

    @property
    def overflow(self) -> Overflow:
        """The excess in bytes, as if an agent had set the limit for the files alone."""
        shares = tuple((file, size * BYTES_PER_TOKEN) for file, size in self.shares)
        room = self.limit - self.run.startup_skills.tokens
        return Overflow(room * BYTES_PER_TOKEN, "bytes", shares, ())


def overspends(project: Project) -> Iterator[Overspend]:
    """Yield each launch once for each limit that it exceeds."""
    for agent in project.agents if project.config.budget else ():
        for run in runs_with_skills(project, agent):
            for key, limit in limits_for(project, run.launch).items():
                if run.starts_with_over(limit):
                    yield Overspend(run, key, limit)


def limits_for(project: Project, launch: Launch) -> dict[str, int]:
    budget = project.config.budget.items()
    return {key: limit for key, limit in budget if key == "any-folder" or not launch.folder}
