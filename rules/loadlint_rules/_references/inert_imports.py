"""Imports of real files that stand where the agent does not take them for imports."""

import re
from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.project.mentions import mentions
from loadlint.project.project import Project, names
from loadlint.project.skills import places, skills_at
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Span
from loadlint.text.paths import locate, parent
from loadlint.text.phrases import subject
from loadlint_rules._references.context import fence_at

OUT_OF_HTML = "put a blank line between the tags and the import"


def in_html(project: Project) -> Iterator[Problem]:
    found: dict[tuple[str, str, Span], tuple[Node, list[Agent]]] = {}
    for agent, delivery, _ in project.outcomes.with_fate("loaded", "cut"):
        host, imports = delivery.file, agent.loader.imports
        if not imports or delivery.inert_imports or not mentions(host.content):
            continue
        taken = {each.span.start for each in imports.find(host.content)}
        for written, span in (
            each for each in mentions(host.content) if each[1].start not in taken
        ):
            target = project.look(locate(imports.folder_of(host), written) or "")
            is_lost = target.is_file and not project.outcomes.is_loaded_by(agent, target)
            if is_lost and _is_in_element(host, span):
                found.setdefault((host.real, written, span), (host, []))[1].append(agent)
    for (_, written, span), (host, agents) in found.items():
        message = (
            f"{subject(agents, 'does', 'do')} not import @{written}: it stands in an HTML block"
        )
        group = Group.sharing(OUT_OF_HTML)
        yield Problem(host, span, message, OUT_OF_HTML, names(agents), matched=written, group=group)


def _is_in_element(host: Node, span: Span) -> bool:
    """An import in a comment was switched off on purpose, and one in code is a sample."""
    content, block = host.content, markdown.block_at(host.content, span.start)
    if not block or block.kind != "html" or fence_at(content, span.start):
        return False
    return not re.search(r"<(?:!--|pre\b|code\b)", content.text[block.span.start : span.start])


def in_skills(project: Project) -> Iterator[Problem]:
    """Find the files beside a skill that its `@path` words do not reach."""
    for agent in (agent for agent in project.agents if agent.skills.own_folder):
        found = (
            (s, place.folder)
            for place in places(project, agent)
            for s in skills_at(project, agent, place)
        )
        for skill, launch_folder in {s.file.real: (s, folder) for s, folder in found}.values():
            file = skill.file
            for written, span in mentions(file.content) if skill.kind == "skill" else ():
                beside, meant = (locate(f, written) for f in (parent(file.real), launch_folder))
                is_beside = (
                    beside
                    and project.look(beside).is_file
                    and not (meant and project.tree.holds(meant))
                )
                if is_beside and not fence_at(file.content, span.start):
                    yield Problem(
                        file,
                        span,
                        f"{agent.title} does not attach @{written}: in a skill, the path counts "
                        "from the launch folder",
                        f"write @{agent.skills.own_folder}/{written.removeprefix('./')}",
                        (agent.name,),
                        matched=written,
                        group=Group.sharing(f"start each path with @{agent.skills.own_folder}/"),
                    )
