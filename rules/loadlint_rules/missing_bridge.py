import re
from collections.abc import Iterator
from functools import cache, partial

from loadlint.loading.agent import Agent
from loadlint.losses.copies import copies
from loadlint.losses.shadowed import shadowed_files
from loadlint.project.project import Project, agents_of, names
from loadlint.remedies.bridges import add_bridge
from loadlint.remedies.guides import unite
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.paths import below, join, name_of, parent, upwards
from loadlint.text.phrases import subject, weight
from loadlint_rules._files import all_of, flattened_target, settle_lines
from loadlint_rules._skills import unshared_skills

SUMMARY = "An AGENTS.md or a skill never reaches an agent, for want of a link or an import"
SEVERITY = "warning"
EXPLAINS = ["switched-off", "place", "link"]


def check(project: Project) -> Iterator[Problem]:
    yield from unshared_skills(project)
    prefers_links = cache(partial(_prefers_links, project))
    twins = cache(partial(_twins, project))
    for loss in shadowed_files(project.outcomes, "switched-off"):
        file, switch = loss.file, loss.by
        agents = agents_of(loss.outcomes)
        name = name_of(file.path)
        bridge = project.main_file_beside(file, agents[0])
        if not loss.always or project.role_of(switch) == "personal" or bridge.is_broken_link:
            continue
        if flattened_target(project, bridge) or bridge.content.unreadable:
            continue
        # Where the name is git-ignored, each person makes their own bridge.
        if project.tree.keeps_out(bridge.path):
            continue
        # `drifted-copy` reports a near-copy, whose text an import would only double.
        near_copies = twins().get(file.real, ())
        if any(project.outcomes.is_loaded_by(agents[0], copy) for copy in near_copies):
            continue
        if bridge.kind == "missing":
            link = prefers_links(agents[0].main.pattern, name)
            remedy = add_bridge(project, bridge.path, file, link=link)
        else:
            remedy = unite(project, bridge, file)
        is_named = _is_named_above(project, agents[0], file)
        remedy = remedy._replace(fix=None) if is_named else remedy
        never = subject(agents, "never loads", "never load")
        yield Problem(
            file,
            all_of(file),
            f"{never} this file: {switch.path} switches it off",
            remedy.help,
            names(agents),
            (
                Related(switch.path, 1, f"with this file in place, no {name} loads by itself"),
                *(() if remedy.fix else settle_lines(bridge, file)),
            ),
            loss=weight(file.content, loss.lines),
            lost=((file, loss.lines),),
            max_severity="note" if is_named else "error",
            fix=remedy.fix,
            group=Group(never, "file", f": {switch.path} switches them off", remedy.help_for_many),
        )


def _is_named_above(project: Project, agent: Agent, file: Node) -> bool:
    """Return True if a loaded file above names this one, so the agent opens it when needed."""
    for folder in upwards(parent(file.path))[1:]:
        written = below(file.path, folder)
        for name in (name_of(file.path), agent.main.pattern):
            host = project.look(join(folder, name))
            if written in _pages_named(host.content) and project.outcomes.is_loaded_by(agent, host):
                return True
    return False


@once
def _pages_named(content: Content) -> set[str]:
    lines = (line for _, line in content.lines() if ".md" in line)
    words = (word for line in lines for word in re.findall(r"[\w./-]+", line))
    return {word.removeprefix("./").strip("./") for word in words}


def _twins(project: Project) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for file, source in copies(project):
        found.setdefault(file.real, []).append(source)
        found.setdefault(source.real, []).append(file)
    return found


def _prefers_links(project: Project, name: str, target: str) -> bool:
    """Return True if the repository's bridges are mostly links."""
    bridges = [file for file in project.candidates if name_of(file.path) == name and file.is_file]
    links = sum(parent(file.real) == parent(file.path) for file in bridges if file.link)
    links += sum(bool(flattened_target(project, file)) for file in bridges if not file.link)
    # An import also works without symbolic links, so it wins a tie.
    return links > sum(file.link is None and f"@{target}" in file.content.text for file in bridges)
