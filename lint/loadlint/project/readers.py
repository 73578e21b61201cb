"""Finds the agents that read a file. A help must suit them all, not only the one that loses."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.files import File, Role
from loadlint.loading.instructions.loader import Loader
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcome
from loadlint.snapshot.node import Node
from loadlint.text.content import SIZE_LIMIT
from loadlint.text.paths import below, depth, join, parent


@cache
def _declared() -> dict[str, dict[str, list[File]]]:
    """Map the first component of a pattern to each agent's files that start with it."""
    found: dict[str, dict[str, list[File]]] = {}
    for agent in all_agents():
        for file in agent.loader.files:
            first = file.pattern.lstrip("/").partition("/")[0]
            found.setdefault(first, {}).setdefault(agent.name, []).append(file)
    return found


@lru_cache(maxsize=1024)
def _declarations(path: str) -> dict[str, File]:
    found: dict[str, File] = {}
    for component in path.split("/"):
        for name, files in _declared().get(component, {}).items():
            for file in files:
                if _matches(file.pattern.lstrip("/"), "/" + path):
                    found.setdefault(name, file)
    # `.claude/CLAUDE.md` is no CLAUDE.md for the agents that do not look into `.claude`.
    return {name: file for name, file in found.items() if "/" in file.pattern} or found


def _matches(pattern: str, path: str) -> bool:
    top, star, ending = pattern.partition("/*")
    if not star:
        return path.endswith("/" + pattern)
    is_inside = f"/{top}/" in path if ending.startswith("*") else parent(path).endswith("/" + top)
    return is_inside and path.endswith(ending.lstrip("*"))


def declaration(agent: Agent, path: str) -> File | None:
    """Return the agent's pattern that names a path, whether or not a file is there."""
    return _declarations(path).get(agent.name)


@lru_cache(maxsize=1024)
def known_readers(path: str) -> tuple[Agent, ...]:
    """Return every known agent, checked or not, that looks for a file of this name."""
    known = _declarations(path)
    return tuple(agent for agent in all_agents() if agent.name in known)


def has_role(path: str, *roles: Role) -> bool:
    """Return True if some known agent gives a file at this path one of the roles."""
    return any(declared.role in roles for declared in _declarations(path).values())


def compete(agents: Iterable[Agent], path: str, other: str) -> bool:
    """Return True if one of the agents might take only one of the two files."""
    for agent in agents:
        pair, loader = {declaration(agent, path), declaration(agent, other)}, agent.loader
        contests: list[Sequence[File]] = [loader.files]
        if isinstance(loader, Loader):
            contests = [search.files for search in loader.searches if search.pick != "all"]
        if any(pair <= set(files) for files in contests):
            return True
    return False


def counterpart(project: Project, file: Node, other: Node) -> Node:
    """Return the file of `other`'s kind for the folder that `file` instructs."""
    name = below(other.path, instructed_folder(other.path))
    return project.look(join(instructed_folder(file.path), name))


def instructed_folder(path: str) -> str:
    declared = filter(None, (declaration(agent, path) for agent in known_readers(path)))
    tops = (file.pattern.lstrip("/").partition("/**")[0] for file in declared)
    return min((f"/{path}".rpartition(f"/{top}")[0][1:] for top in tops), default=parent(path))


def by_most_readers(file: Node) -> tuple[int, int, str]:
    """A sort key that puts the most widely read name first."""
    return -len(known_readers(file.path)), depth(file.path), file.path


def receivers(project: Project, file: Node) -> list[Agent]:
    """Return the checked agents that load the file, by any route."""
    return [agent for agent in project.agents if project.outcomes.is_loaded_by(agent, file)]


def outcomes_for(project: Project, file: Node) -> list[FileOutcome]:
    """Return what becomes of the file for each checked agent, under any path that leads to it."""
    return [each for agent in project.agents for each in project.outcomes.of(agent, file)]


def room_in(project: Project, file: Node) -> int:
    """Return the bytes by which the file can grow, and stay within every agent's limits."""
    sent = [each for each in outcomes_for(project, file) if each.delivery.spans]
    budgets = filter(None, (run.plan.budget for each in sent for run in each.runs))
    declared = (declaration(each.agent, each.delivery.file.path) for each in sent)
    limits = (each.limit.size - file.content.size for each in declared if each and each.limit)
    return min([SIZE_LIMIT, *limits, *(budget.limit - budget.used for budget in budgets)])
