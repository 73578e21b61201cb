"""The launches that start with more tokens than the config's `budget` allows."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Launch, Overflow
from loadlint.loading.skills.skill_list import SkillList
from loadlint.project.arrival import segment_tokens
from loadlint.project.project import Project
from loadlint.project.runs import Run
from loadlint.project.skills import skill_folders
from loadlint.snapshot.node import Node
from loadlint.text.tokens import BYTES_PER_TOKEN, tokens


class Overspend(NamedTuple):
    run: Run
    key: str  # in the config
    limit: int
    tokens: int  # with the listing
    skill_list: SkillList

    @property
    def shares(self) -> list[tuple[Node, int]]:
        """The tokens of each file, in prompt order."""
        sent = (d for d in self.run.plan.deliveries if d.spans and d.when == "start-up")
        return [(each.file, tokens(each.file.content, each.spans)) for each in sent]

    @property
    def overflow(self) -> Overflow:
        """The same in bytes, as if an agent had set the limit for the files alone."""
        shares = tuple((file, size * BYTES_PER_TOKEN) for file, size in self.shares)
        return Overflow(
            (self.limit - self.skill_list.tokens) * BYTES_PER_TOKEN, "bytes", shares, ()
        )


def overspends(project: Project) -> Iterator[Overspend]:
    """Yield one for each launch and each limit that it passes."""
    budget, weight = project.config.budget, cache(lambda part: segment_tokens(part, "start-up"))
    for agent in project.agents if budget else ():
        for run in _runs(project, agent):
            if run.plan.failure or (run.launch.folder and "any-folder" not in budget):
                continue
            files = sum(map(weight, run.plan.segments))
            skill_list = agent.skill_list(project.environment, Launch(run.launch.folder))
            for key, limit in budget.items():
                applies, room = key == "any-folder" or not run.launch.folder, limit - files
                # The bound is cheap, and spares most launches the exact count.
                if applies and skill_list.most_tokens > room and skill_list.tokens > room:
                    yield Overspend(run, key, limit, files + skill_list.tokens, skill_list)


def _runs(project: Project, agent: Agent) -> list[Run]:
    """A folder that has only skills of its own makes a launch, too."""
    runs = project.runs_of(agent)
    others = set(skill_folders(project, agent)) - {run.launch.folder for run in runs}
    return [*runs, *(project.run(agent, Launch(folder)) for folder in sorted(others))]
