from collections import defaultdict
from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.loading.files import Fault
from loadlint.loading.skills.skill import Skill
from loadlint.project.project import Project, names
from loadlint.project.skills import effect, skills_of
from loadlint.rule import Group, Problem
from loadlint.text.paths import name_of
from loadlint.text.phrases import subject
from loadlint_rules._files import flattened_target

SUMMARY = "An agent drops a skill, command or subagent, or lists it with the wrong description"
SEVERITY = "warning"


def check(project: Project) -> Iterator[Problem]:
    harmed: dict[tuple[str, Fault], dict[str, tuple[Agent, Skill]]] = defaultdict(dict)
    for agent in project.agents:
        for skill in skills_of(project, agent):
            is_readme = name_of(skill.file.real).lower() == "readme.md"
            # `broken-symlink` explains a link that was saved as text.
            if skill.fault and not is_readme and not flattened_target(project, skill.file):
                harmed[skill.file.real, skill.fault][agent.name] = agent, skill
    return (_problem(fault, list(seen.values())) for (_, fault), seen in harmed.items())


def _problem(fault: Fault, seen: list[tuple[Agent, Skill]]) -> Problem:
    by_effect = defaultdict(list)
    for agent, skill in seen:
        by_effect[effect(skill)].append(agent)
    effects = ", and ".join(subject(who, *verbs) for verbs, who in by_effect.items())
    file, kind, agents = seen[0][1].file, seen[0][1].kind, [agent for agent, _ in seen]
    opening = subject(agents, "does not list", "do not list")
    if any(skill.listed for _, skill in seen):
        opening = subject(agents, "misses the description of", "miss the description of")
    return Problem(
        file,
        fault.span_in(file.content),
        f"{effects}: {fault.message}",
        fault.help,
        names(agents),
        matched=fault.help,
        group=Group(opening, kind, f", each because {fault.message}", f"for each, {fault.help}"),
    )
