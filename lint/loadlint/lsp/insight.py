"""What the hover and the code lens say about a file."""

from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Launch
from loadlint.losses.budget import limits_for
from loadlint.project.project import Project
from loadlint.project.skills import places, skills_at
from loadlint.report.escape import printable
from loadlint.report.style import Style
from loadlint.report.views.why import as_text
from loadlint.snapshot.node import Node
from loadlint.text.paths import depth
from loadlint.text.phrases import count, folder_name, launched_in
from loadlint.views.context import agents_for
from loadlint.views.why import why


def launch_of(project: Project, real: str) -> Launch | None:
    """Return a launch in the folder that the file instructs, or None if no agent reads the file."""
    inventory, agents, file = project.inventory, project.agents, Node(real, "file", real)
    declared = [each for agent in agents for each in inventory.files(agent)]
    declared += (each.candidate for agent in agents for each in inventory.misplaced_files(agent))
    folders = [c.folder for c in declared if c.file.real == file.real and inventory.counts(c)]
    if folders := folders or list(_skill_folders(project, file)):
        return Launch(min(folders, key=depth))
    # For an imported file, take the launch nearest the root that meets it.
    met = [each for agent in agents for each in project.outcomes.of(agent, file)]
    starting = [each for each in met if each.delivery.when == "start-up"]
    launches = [run.launch for each in starting or met for run in each.runs]
    nearest = min(launches, key=lambda launch: depth(launch.folder), default=None)
    return Launch(nearest.folder) if nearest and starting else nearest


def _skill_folders(project: Project, file: Node) -> Iterator[str]:
    for agent in project.agents:
        for place in places(project, agent):
            if any(skill.file.real == file.real for skill in skills_at(project, agent, place)):
                yield place.folder


def hover(project: Project, launch: Launch, path: str, line: int) -> str:
    answers = why(project, agents_for(project, launch), launch, project.look(path), line)
    reads = ", after a read in each folder" if launch.reads else ""
    question = f"Does line {line} arrive {launched_in([launch.folder])}{reads}?"
    return as_text(question, answers, Style()).rstrip()


def lenses(project: Project, launch: Launch) -> list[str]:
    where = [f"Launched in {printable(folder_name(launch.folder))}"] if launch.folder else []
    return where + [f"{a.title}: {_spending(project, a, launch)}" for a in project.agents]


def _spending(project: Project, agent: Agent, launch: Launch) -> str:
    """Give the tokens against the config's budget, and the agent's own limit where it has one."""
    run = project.run(agent, launch)
    if run.plan.failure:
        return "does not start"
    spent, limits = run.startup_tokens, limits_for(project, launch).values()
    words = f"{spent:,} of {count(min(limits), 'token')}" if limits else count(spent, "token")
    if own := run.plan.budget:
        words += f" ({own.used:,} of {count(own.limit, own.unit)})"
    return words
