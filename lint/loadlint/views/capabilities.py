"""The capabilities that `lint context` lists for a launch."""

from typing import NamedTuple

from loadlint.loading.plan import Launch
from loadlint.project.capabilities import Grant, Holder
from loadlint.project.project import Project
from loadlint.project.scripts import all_grants, skill_holders
from loadlint.project.skills import skills_of
from loadlint.snapshot.node import Node
from loadlint.text.paths import inside


class Capabilities(NamedTuple):
    grants: list[Grant]
    unread: list[tuple[str, str]]  # each file whose settings could not be read, and why
    loose_skills: list[Node]  # in no place that an agent searches, as after a download


def capabilities_for(project: Project, launch: Launch, agents: list[str]) -> Capabilities:
    """Return what lies above or below the launch folder. `agents` narrows it, if any are named."""

    def counts(holder: Holder) -> bool:
        # A skill's folder lies inside the folder of the agents that search it.
        folder = f"/{holder.folder}".partition("/.")[0][1:]
        is_near = inside(folder, launch.folder) or inside(launch.folder, folder)
        return is_near and (not agents or any(agent.name in agents for agent in holder.agents))

    holders = filter(counts, project.holders_with_code)
    unread = {each.file.real: each.reading.unread for each in holders if each.reading.unread}
    placed = {skill.file.real for agent in project.agents for skill in skills_of(project, agent)}
    skills = (each for each in skill_holders(project) if each.file.real not in placed)
    return Capabilities(
        [grant for grant in all_grants(project) if counts(grant.holder)],
        sorted(unread.items()),
        [each.file for each in skills if each.folder == launch.folder],
    )
