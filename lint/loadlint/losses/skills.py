"""Finds the skills that an agent misses: those in another agent's folder, or misplaced ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.files import Fault
from loadlint.loading.skills.folder import is_described, lies_in_a_skill, misnamed, pages_below
from loadlint.loading.skills.skill import SKILL_FILE, MisplacedSkill, Skill, top_of
from loadlint.losses.copies import are_alike
from loadlint.project.project import Project
from loadlint.project.skills import Place, places, plugins_of, skills_at
from loadlint.snapshot.node import Node
from loadlint.text.markdown import front_matter
from loadlint.text.paths import join, locate, name_of, parent, upwards

BY_PATH = r"(\.[\w-]{1,30}/skills?)/([^/\s]{1,100})/SKILL\.md"
ARCHIVES = (".skill", ".zip")
OTHER_FORMAT = r"(?i)skill\.(?:ya?ml|json|toml|txt|mdc|mdx|markdown|md\.txt)"


class Unshared(NamedTuple):
    """A skill that an agent in use would get through a link to its folder."""

    file: Node
    agent: Agent
    link: str  # where that link belongs, with no link among its folders
    why: str  # a clause
    first: Fault | None = None  # a fault to mend first, or the agent would still not list it


class SkillCopy(NamedTuple):
    """A skill that has a copy in another agent's folder."""

    file: Node
    agents: list[Agent]  # those that list it


def _skill_places(project: Project, agent: Agent) -> list[Place]:
    return [place for place in places(project, agent) if place.declared.role == "skill"]


def unshared(project: Project) -> Iterator[Unshared]:
    in_use = [a for a in project.agents if a.skills.searches and not project.is_assumed(a)]
    for agent in in_use:
        held, foreign = _held(project, agent), list(_foreign(project, agent))
        by_path = _paths_to_read(project, agent) if foreign else set()
        installed = _written_for_each_agent(skill for _, skill in foreign)
        for folder, skill in foreign:
            is_read = by_path & {f"{skill.top}/{skill.folder_name}", f"{skill.top}/*"}
            if is_read or skill.folder_name in installed or _is_in_plugin(project, agent, skill):
                continue
            keys = {skill.file.real, skill.name, skill.folder_name}
            if not any(keys & held[up] for up in upwards(folder)):
                held[folder] |= keys
                if link := _place_for_link(project, agent, folder, skill.folder_name):
                    why = f"{skill.top}/ is not searched"
                    yield Unshared(skill.file, agent, link, why, _fault_for(project, agent, skill))
        for place in _skill_places(project, agent):
            for skill in skills_at(project, agent, place):
                file, reason = skill.file, skill.reason
                if reason and reason.cause == "link" and file.real not in held[place.folder]:
                    yield Unshared(file, agent, parent(file.path), reason.detail)


def _paths_to_read(project: Project, agent: Agent) -> set[str]:
    """Return the skills that the agent's instructions name by path, with `*` for a placeholder."""
    is_loaded_by = project.outcomes.is_loaded_by
    texts = (file.content.text for file in project.texts if is_loaded_by(agent, file))
    named = (found for text in texts if SKILL_FILE in text for found in re.findall(BY_PATH, text))
    return {f"{top}/{name if name[0].isalnum() else '*'}" for top, name in named}


def _written_for_each_agent(skills: Iterable[Skill]) -> set[str]:
    """Name the skills that an installer adapted to each agent, so that no link would do."""
    fitted = defaultdict(set)
    for skill in skills:
        if f"{skill.top}/" in skill.file.content.text:
            fitted[skill.folder_name].add(skill.file.real)
    return {name for name, copies in fitted.items() if len(copies) > 1}


def _is_in_plugin(project: Project, agent: Agent, skill: Skill) -> bool:
    """Return True if the skill is in a plugin for the agent, which its users install."""
    plugin = parent(parent(parent(skill.file.real)))
    is_offered = skill.file.real.startswith(join(plugin, "skills/"))
    return is_offered and project.look(join(plugin, f".{agent.name}-plugin")).exists


def _fault_for(project: Project, agent: Agent, skill: Skill) -> Fault | None:
    plain = Skill(project.look(skill.file.real), skill.kind, skill.top, skill.folder_name)
    read = agent.skills.read(project.environment, plain)
    return None if read.listed else read.fault


def _held(project: Project, agent: Agent) -> dict[str, set[str]]:
    """Map a launch folder to the names and real files of the agent's skills, valid or not."""
    held: dict[str, set[str]] = defaultdict(set)
    for place in places(project, agent):
        for skill in skills_at(project, agent, place):
            if skill.kind != "subagent":
                held[place.folder] |= {skill.name, skill.folder_name}
                if not skill.reason or skill.reason.cause != "link":
                    held[place.folder].add(skill.file.real)
    return held


def _foreign(project: Project, agent: Agent) -> Iterator[tuple[str, Skill]]:
    """Yield the skills that others list from folders which this agent does not search."""
    for other in all_agents():
        for place in _skill_places(project, other):
            if place.declared not in agent.skills.files and _offers(project, other, place):
                for skill in skills_at(project, other, place):
                    folder, top = parent(skill.file.path), place.top.path
                    is_inner = folder == top or lies_in_a_skill(
                        project.environment, top, parent(folder)
                    )
                    if (
                        skill.listed
                        and skill.kind == "skill"
                        and not is_inner
                        and not _is_about(other, place, skill)
                    ):
                        yield place.folder, skill


def _is_about(agent: Agent, place: Place, skill: Skill) -> bool:
    """Return True if the skill is for this agent alone: in its folder, and naming it."""
    matter = front_matter(skill.file.content)
    is_own = top_of(place.declared).partition("/")[0] in agent.folders
    return is_own and matter is not None and agent.title in matter.text


def _offers(project: Project, agent: Agent, place: Place) -> bool:
    """Return True if the place's skills are for sharing, and `agent` is the first to search it."""
    if place.folder and project.look(f"{place.folder}/__init__.py").is_file:
        return False  # a Python package ships these for its users
    return agent is next(each for each in all_agents() if place.declared in each.skills.files)


def _place_for_link(project: Project, agent: Agent, folder: str, name: str) -> str | None:
    """Return the link's path in the agent's most widely searched folder, or None if unusable."""
    declared = max(
        (file for file in agent.skills.files if file.role == "skill"),
        key=lambda file: sum(file in each.skills.files for each in all_agents()),
    )
    above, _, last = join(folder, top_of(declared)).rpartition("/")
    for step in (last, name):
        if (node := project.look(above)).kind not in ("folder", "missing"):
            return None
        above = join(node.real, step)
    # Where the place is git-ignored, each person makes their own links.
    others = (name for name in project.environment.children(parent(above)) if name[0] != ".")
    is_shared = any(project.tree.is_tracked(join(parent(above), name)) for name in others)
    is_personal = project.tree.ignores(above) and not is_shared
    return above if project.look(above).kind == "missing" and not is_personal else None


def find_misplaced_skills(project: Project, agent: Agent) -> Iterator[MisplacedSkill]:
    for place in _skill_places(project, agent):
        top, skills = place.top.path, skills_at(project, agent, place)
        listed = {skill.file.real for skill in skills if skill.listed}
        for skill in skills:
            if skill.reason and skill.reason.cause == "place" and skill.file.real not in listed:
                folder, why = parent(skill.file.path), skill.reason.detail
                if folder == top:
                    yield MisplacedSkill(skill.file, f"{top}/NAME/{SKILL_FILE}", why)
                elif not lies_in_a_skill(project.environment, top, parent(folder)):
                    yield MisplacedSkill(skill.file, f"{top}/{skill.folder_name}/{SKILL_FILE}", why)
        for file in pages_below(project.environment, top):
            if file.is_file and name_of(file.path) != SKILL_FILE and file.real not in listed:
                found = misnamed(project.environment, file, top, has_skills=bool(skills))
                yield from (each for each in found if not _is_read_anyway(project, each))
        yield from _in_other_formats(project, top)
    yield from (
        e for e in plugins_of(project, agent).misplaced if not project.inventory.skips(e.file.path)
    )


def _in_other_formats(project: Project, top: str) -> Iterator[MisplacedSkill]:
    """Yield the skills that are saved as an archive, or as anything but Markdown."""
    environment = project.environment
    for name in environment.children(top):
        stem, folder = name.rpartition(".")[0], join(top, name)
        if (
            name.lower().endswith(ARCHIVES)
            and not project.look(f"{top}/{stem}/{SKILL_FILE}").exists
        ):
            why = "it is an archive, which must be unpacked"
            yield MisplacedSkill(project.look(folder), f"{top}/{stem}/{SKILL_FILE}", why)
        elif not name.startswith(".") and SKILL_FILE not in (names := environment.children(folder)):
            for other in (each for each in names if re.fullmatch(OTHER_FORMAT, each)):
                why = f"a skill is Markdown with front matter, in a file named {SKILL_FILE}"
                yield MisplacedSkill(
                    project.look(join(folder, other)), join(folder, SKILL_FILE), why
                )


def _is_read_anyway(project: Project, misplaced: MisplacedSkill) -> bool:
    """Return True for a flat file that the instructions name, or that OpenHands takes."""
    file, top = misplaced.file, parent(parent(misplaced.right_path))
    written = file.path if is_described(file.content) else name_of(file.path)
    has_other_reader = top.startswith(".agents/") and project.look(".openhands").exists
    is_named = any(written in each.content.text for each in project.texts)
    return parent(file.path) == top and (has_other_reader or is_named)


def skill_links(project: Project, agent: Agent) -> Iterator[Node]:
    """Yield each entry that could be a link to a skill, even a broken or flattened one."""
    environment = project.environment
    for _, top, declared in places(project, agent):
        nodes = [top, *pages_below(environment, top.path)]
        if declared.role == "skill":
            nodes += environment.present(top.path, environment.children(top.path))
        for node in dict.fromkeys(nodes):
            is_beside = node is not top and name_of(node.path) != SKILL_FILE
            is_its_own = is_beside and lies_in_a_skill(
                project.environment, top.path, parent(node.path)
            )
            if not is_its_own and not _leads_to_what_is_installed(project, node):
                yield node


def _leads_to_what_is_installed(project: Project, node: Node) -> bool:
    """Return True if the link dangles into a git-ignored folder, which an install may fill."""
    target = locate(parent(node.real), node.link or "") if node.kind == "dangling" else None
    return bool(target and project.tree.ignores(target + "/"))


def skill_twins(project: Project) -> Iterator[tuple[SkillCopy, SkillCopy]]:
    """Yield pairs of skills with one name and nearly one text, which different agents list."""
    found: dict[tuple[str, str], dict[str, SkillCopy]] = defaultdict(dict)
    for agent in project.agents:
        for place in _skill_places(project, agent):
            for skill in skills_at(project, agent, place):
                if skill.listed or (skill.reason and skill.reason.cause == "setting"):
                    twins = found[place.folder, skill.folder_name]
                    twin = twins.setdefault(skill.file.real, SkillCopy(skill.file, []))
                    twin.agents.append(agent)
    for first, *others in (twins.values() for twins in found.values()):
        for other in others:
            ours, theirs = other.file.content, first.file.content
            differs = other.agents != first.agents and ours.data != theirs.data
            if differs and are_alike(ours, theirs):
                yield other, first
