"""The files that no agent needs any more, once the config drops an agent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.losses.unshared import Audience
from loadlint.project.project import Project
from loadlint.project.prompt_files import STRUCTURED
from loadlint.project.skills import skills_in_places
from loadlint.snapshot.node import Node


class Orphan(NamedTuple):
    agent: Agent  # the dropped one
    file: Node
    has_own_text: bool  # it says something that no remaining agent gets


def dropped_agents(before: Project, after: Project) -> list[Agent]:
    """`before` has the base's own config. An agent that only lost its files is not dropped."""
    if not after.config.agents or before.config.agents == after.config.agents:
        return []
    was = before.config.agents or [a.name for a in before.agents if not before.is_assumed(a)]
    return [a for a in all_agents() if a.name in was and a.name not in after.config.agents]


def orphans(project: Project, dropped: Sequence[Agent]) -> Iterator[Orphan]:
    if not dropped:
        return
    staying = Project(project.environment)
    audience = Audience(staying)
    needed = {file.path for agent in staying.agents for file in _files(staying, agent)}
    needed |= {staying.look(path).real for path in needed}
    for agent in dropped:
        for file in _files(project, agent):
            if file.path not in needed and file.is_file:
                is_text = file.real not in needed and not file.path.endswith(STRUCTURED)
                needed.add(file.path)
                is_lost = is_text and all(audience.lacking(each, file) for each in staying.agents)
                yield Orphan(agent, file, is_lost)


def _files(project: Project, agent: Agent) -> Iterator[Node]:
    inventory = project.inventory
    yield from (each.file for each in inventory.files(agent) if inventory.counts(each))
    yield from (skill.file for skill in skills_in_places(project, agent))
    settings = (each for each in project.holders if agent in each.agents)
    yield from (
        each.file for each in settings if not each.declared.is_page and not each.declared.is_shipped
    )
