"""Where a project's skills, commands and subagents are, and what each agent makes of them."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import File
from loadlint.loading.plan import Launch, Reason
from loadlint.loading.skills.folder import skill_folder
from loadlint.loading.skills.skill import Excess, Package, Plugins, Skill, top_of
from loadlint.loading.skills.skill_list import skill_settings_for
from loadlint.project.inventory import Candidate
from loadlint.project.project import Project
from loadlint.project.runs import Run
from loadlint.snapshot.node import Node
from loadlint.text.paths import inside, join
from loadlint.text.phrases import folder_name


class Place(NamedTuple):
    """A path at which an agent searches for skills. It should be a folder, but may not be."""

    folder: str  # the launch folder from which it is searched
    top: Node
    declared: File


class Overfull(NamedTuple):
    """A launch whose skill listing is over its budget."""

    folder: str  # of the launch
    losers: list[Skill]
    excess: Excess


def places(project: Project, agent: Agent) -> list[Place]:
    """Return the agent's places that count for the project, from the root down."""
    inventory = project.inventory
    found = [
        Place(folder, top, declared)
        for declared in agent.skills.files
        for folder in inventory.folders_holding(declared.pattern.partition("/")[0])
        for top in project.environment.present(folder, [top_of(declared)])
        if inventory.counts(Candidate(top, folder, declared))
    ]
    return sorted(found, key=lambda place: place.folder)


def skill_folders(project: Project, agent: Agent) -> list[str]:
    """Return the root, and each launch folder that has skills of its own for the agent."""
    return sorted({"", *(place.folder for place in places(project, agent))})


def runs_with_skills(project: Project, agent: Agent) -> list[Run]:
    """Return the agent's runs, and a further one for each folder that has only skills."""
    runs = project.runs_of(agent)
    others = set(skill_folders(project, agent)) - {run.launch.folder for run in runs}
    return [*runs, *(project.run(agent, Launch(folder)) for folder in sorted(others))]


def skills_at(project: Project, agent: Agent, place: Place) -> list[Skill]:
    """Return a place's skills as the agent reads them, before name clashes and the budget."""
    environment, declared = project.environment, agent.skills
    if place.top.kind != "folder":
        return []
    settings = skill_settings_for(environment, declared, place.folder)
    return skill_folder(environment, declared, place.top.path, place.declared.role, settings).skills


def skills_in_places(project: Project, agent: Agent) -> list[Skill]:
    return [skill for place in places(project, agent) for skill in skills_at(project, agent, place)]


def skills_of(project: Project, agent: Agent) -> list[Skill]:
    """Return the skills in the agent's places, and those that the project's plugins offer it."""
    found = skills_in_places(project, agent)
    paths = {skill.file.path for skill in found}
    return found + [s for s in plugins_of(project, agent).skills if s.file.path not in paths]


def plugins_of(project: Project, agent: Agent) -> Package:
    if not (plugins := agent.skills.plugins):
        return Package()
    folders = project.inventory.folders_holding(plugins.mark)
    counted = (f for f in folders if not project.inventory.skips(join(f, plugins.mark)))
    return _read_plugins(project.environment, plugins, tuple(counted))


@remembered
def _read_plugins(environment: Environment, plugins: Plugins, folders: tuple[str, ...]) -> Package:
    return plugins.read(environment, folders)


def over_budget(project: Project, agent: Agent) -> Overfull | None:
    """Return the root launch if its listing is over budget, or else the fullest that is."""
    if not agent.skills.settings or not places(project, agent):
        return None
    folders = skill_folders(project, agent)
    lists = {folder: agent.skill_list(project.environment, Launch(folder)) for folder in folders}
    by_size = sorted(folders, key=lambda folder: lists[folder].most_tokens)
    fullest = {lists[folder].settings: folder for folder in by_size}
    for folder in ("", *sorted(fullest.values())):
        losers = [s for s in lists[folder].skills if s.reason and s.reason.cause == "cut"]
        if losers and (excess := lists[folder].excess):
            return Overfull(folder, losers, excess)
    return None


def met_or_missed(project: Project, run: Run) -> list[Skill]:
    """Return the skills that a launch finds, and then those above or below it that it misses."""
    agent, launch = run.agent, run.launch
    if run.plan.failure or not agent.skills.searches:
        return []
    met = run.skill_list.skills
    seen = {skill.file.real for skill in met}
    missed = {skill.file.real: skill for skill in reversed(list(_missed(project, agent, launch)))}
    return [*met, *(skill for real, skill in reversed(missed.items()) if real not in seen)]


def _missed(project: Project, agent: Agent, launch: Launch) -> Iterator[Skill]:
    on_read = [f for each in agent.skills.searches if each.where == "read" for f in each.files]
    for place in places(project, agent):
        is_below = inside(place.folder, launch.folder)
        if is_below or inside(launch.folder, place.folder):
            where = folder_name(place.folder)
            for skill in skills_at(project, agent, place):
                if is_below and place.declared in on_read and skill.listed:
                    yield skill.unlisted("waiting", f"it waits for a read in {where}")
                else:
                    yield skill.unlisted("place", f"it needs a launch in {where}")
    for skill in plugins_of(project, agent).skills:
        detail = f"it waits until its plugin is installed, and is then listed as {skill.name}"
        yield skill.unlisted("waiting", detail) if skill.listed else skill
    for other in all_agents():
        for place in places(project, other):
            is_foreign = place.declared not in agent.skills.files and place.declared.role == "skill"
            if is_foreign and inside(launch.folder, place.folder):
                for skill in skills_at(project, other, place):
                    yield skill.unlisted("place", f"it does not search {place.top.path}/")


def effect(skill: Skill) -> tuple[str, str]:
    """Say what an agent does to a skill that it does not list whole, in singular and plural."""
    if not skill.listed:
        return f"does not list this {skill.kind}", f"do not list this {skill.kind}"
    rest = "a cut description" if skill.description else "no description"
    rest = "a stand-in description" if skill.description_from_body and skill.description else rest
    return f"lists this {skill.kind} with {rest}", f"list this {skill.kind} with {rest}"


def explain(project: Project, agent: Agent, skill: Skill) -> str | None:
    """Say in a sentence why the skill is not listed whole, or return None if it is."""
    if not skill.reason:
        return None
    return f"{agent.title} {effect(skill)[0]}: {cause_of(project, skill.reason)}."


def cause_of(project: Project, reason: Reason) -> str:
    by = f" ({project.environment.show(reason.by.path)})" if reason.by else ""
    return reason.detail + by
