"""Builds the table of `lint map`: what each agent does with each instruction file."""

from collections import defaultdict
from typing import NamedTuple

from loadlint.agents import BEST_KNOWN, all_agents
from loadlint.loading.agent import Agent
from loadlint.losses.cut import cuts
from loadlint.losses.shadowed import shadowed_files
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcome
from loadlint.project.skills import runs_with_skills, skills_of

# A cell's state, its glyph and its meaning. The first state that applies is shown.
STATES = {
    "unchecked": ("?", "could not be read"),
    "blocked": ("!", "blocked"),
    "cut": ("/", "cut"),
    "start-up": ("*", "loads at the root"),
    "later": ("+", "loads in its folder or on a read"),
    "dropped": ("-", "dropped for a fault in it"),
    "hidden": ("x", "hidden by another file"),
    "same": ("=", "same text comes another way"),
    "blank": ("0", "blank"),
    "unread": (".", "not read"),
}


class Heaviest(NamedTuple):
    """The launch in which an agent starts with the most tokens."""

    folder: str
    tokens: int


class SkillRow(NamedTuple):
    """The counts for one folder of skills, commands or subagents."""

    kind: str
    total: int
    listed: dict[str, int | None]  # by agent, through any folder; None where that is not modelled


class Overview(NamedTuple):
    """The table that `lint map` shows."""

    agents: list[Agent]
    files: dict[str, dict[str, str]]  # path, agent, state
    heaviest: dict[str, Heaviest]
    skills: dict[str, SkillRow]


def describe(checked: Project, *, only_in_use: bool = False) -> Overview:
    """Show the chosen agents, or else the best known and any other that is in use."""
    shown = [*BEST_KNOWN, *(agent.name for agent in checked.agents)]
    project = checked if checked.chosen or only_in_use else Project(checked.environment, shown)
    lost = {
        (outcome.agent.name, outcome.delivery.file.path)
        for fate in ("hidden", "switched-off")
        for loss in shadowed_files(project.outcomes, fate, pointers_count=fate == "hidden")
        for outcome in loss.outcomes
    }
    cut = {(loss.run.agent.name, path) for loss in cuts(project.runs) for path in loss.starved}
    misplaced = (s for agent in checked.agents for s in project.inventory.misplaced_files(agent))
    paths = {*project.outcomes.by_path}
    paths |= {each.file.path for each, _, _ in misplaced if project.inventory.counts(each)}
    files: dict[str, dict[str, str]] = {}
    for path in sorted(paths, key=lambda path: (path.split("/")[:-1], path)):
        file = project.look(path)
        row = files[path] = {}
        for agent in project.agents:
            is_lost, is_cut = (agent.name, path) in lost, (agent.name, file.real) in cut
            seen = (each for each in project.outcomes.at(file) if each.agent is agent)
            states = {_state(outcome, is_lost, is_cut) for outcome in seen}
            if not states and project.outcomes.is_loaded_by(agent, file):
                states = {"same"}
            row[agent.name] = next((state for state in STATES if state in states), "unread")
    weights = {agent.name: heaviest(project, agent) for agent in project.agents}
    return Overview(project.agents, files, weights, _skill_rows(project))


def _skill_rows(project: Project) -> dict[str, SkillRow]:
    held: dict[tuple[str, str], set[str]] = defaultdict(set)
    listed: dict[str, set[str]] = defaultdict(set)
    for agent in all_agents():
        for skill in skills_of(project, agent):
            held[skill.top, skill.kind].add(skill.file.real)
            if skill.listed:
                listed[agent.name].add(skill.file.real)

    def counts(files: set[str]) -> dict[str, int | None]:
        return {
            agent.name: len(files & listed[agent.name]) if agent.skills.searches else None
            for agent in project.agents
        }

    rows = sorted(held.items())
    return {top: SkillRow(kind, len(files), counts(files)) for (top, kind), files in rows}


def _state(outcome: FileOutcome, is_lost: bool, is_cut: bool) -> str:
    delivery, run = outcome.delivery, outcome.runs[0]
    if delivery.file.content.unreadable:
        return "unchecked"
    if delivery.fate == "cut" and is_cut:
        return "cut"
    if delivery.fate in ("loaded", "cut", "waiting"):
        return "start-up" if delivery.when == "start-up" and not run.launch.folder else "later"
    if delivery.fate in ("hidden", "switched-off", "duplicate"):
        if delivery.file.content.blank:
            return "blank"
        return "hidden" if is_lost else "same"
    if delivery.fate != "skipped":
        return delivery.fate
    return "dropped" if delivery.reason and delivery.reason.help else "unread"


def heaviest(project: Project, agent: Agent) -> Heaviest:
    best = Heaviest(".", 0)
    for run in runs_with_skills(project, agent):
        if run.starts_with_over(best.tokens):
            best = Heaviest(run.launch.folder or ".", run.startup_tokens)
    return best
