"""Chooses, by allow-list, the files and settings that a real agent may see."""

import base64
import re
from collections.abc import Container, Iterator
from functools import cache
from typing import Any

import bracex

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.imports import reachable
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.paths import PROSE_ENDINGS, locate, name_of, parent, relative
from loadlint.verify import tables
from loadlint.verify.cases import Files
from loadlint.verify.launchers import LAUNCHERS

FENCE = re.compile(r"[\s\ufeff]*(?:-{3,}|\+{3})([^\r\n]*)")
# No variable, address or class of characters can be spelled with these.
PLAIN_NAME = re.compile(r"[\w .*?@+-]+")
MOST_ALTERNATIVES = 100
ABSENT = "loadlint-absent"  # where a dangling link leads, so nothing may bear this name


def instructions(project: Project) -> Files:
    """Return the files to copy: those of every agent, since an update may make one read another's.

    A link always leads straight to a file in the copy. A link to a folder could put a harmless
    file in a place where it means something else, so it becomes a folder of links.
    """
    files: Files = {}
    for file in _candidates(project):
        if not _may_stand_at(file.path, file):
            continue
        if file.kind in ("dangling", "loop"):
            files[file.path] = {"symlink": name_of(file.path) if file.kind == "loop" else ABSENT}
        elif file.is_file and not file.content.unreadable and _may_stand_at(file.real, file):
            files[file.real] = {"base64": base64.b64encode(file.content.data).decode()}
            if file.path != file.real:
                files[file.path] = {"symlink": relative(file.real, parent(file.path))}
    return files


def _candidates(project: Project) -> Iterator[Node]:
    for agent in all_agents():
        own = [each.file for each in project.inventory.files(agent)]
        yield from own
        yield from (each.candidate.file for each in project.inventory.misplaced_files(agent))
        if imports := agent.loader.imports:
            yield from reachable(project.environment, imports, own)


def _may_stand_at(path: str, file: Node) -> bool:
    """Return True if the file is safe to copy to `path`."""
    *folders, name = path.split("/")
    fence = FENCE.match(file.content.text)
    # Some parsers run front matter that opens with the name of a language.
    if (fence and fence[1].strip().isalpha()) or ABSENT in path.casefold():
        return False
    first_dot = next((n for n, folder in enumerate(folders) if folder.startswith(".")), None)
    if _declared().fullmatch(name if first_dot is None else "/".join([*folders[first_dot:], name])):
        return True
    # In an agent's own folder, front matter makes a skill or a subagent, which can hold hooks.
    return name.lower().endswith(PROSE_ENDINGS) and (first_dot is None or not fence)


@cache
def _declared() -> re.Pattern[str]:
    """Match the declared names of prose, such as `.cursorrules`, but none of JSON or the like."""
    patterns = {file.pattern for agent in all_agents() for file in agent.loader.files}
    closed = (
        pattern
        for pattern in patterns
        if re.search(r"(^|/)\.?[\w-]+$", pattern) or pattern.lower().endswith(PROSE_ENDINGS)
    )
    return re.compile(
        "|".join(re.escape(each).replace(r"\*\*", ".*").replace(r"\*", "[^/]*") for each in closed)
    )


def settings(project: Project, agent: Agent, copied: Container[str]) -> Files:
    """Write the agent's settings files anew, from nothing but the allowed keys."""
    files: Files = {}
    for file in (each.file for each in project.inventory.settings(agent)):
        if allowed := tables.nested(dict(_allowed_values(agent, file, copied))):
            files[file.path] = {"text": tables.dump(file.path, allowed)}
    return files


def _allowed_values(agent: Agent, file: Node, copied: Container[str]) -> Iterator[tuple[str, Any]]:
    launcher, parsed = LAUNCHERS[agent.name], tables.parse(file.path, file.content)
    for key in launcher.keys:
        value = parsed.get(*key.split("."))
        if isinstance(value, list):
            yield key, list(filter(_stays_inside, value))
        elif isinstance(value, int) or _stays_inside(value):
            yield key, value
    for key in launcher.pointers:
        value = parsed.get(*key.split("."))
        if isinstance(value, str) and (path := locate(parent(file.path), value)) and path in copied:
            yield key, relative(path, parent(file.path))


def options(project: Project, agent: Agent) -> dict[str, Any]:
    """Return the agent's keys in .loadlint.yaml, without the paths that could leave the copy."""
    return {
        key: list(filter(_stays_inside, value)) if isinstance(value, list) else value
        for key, value in project.environment.options(agent.name).items()
    }


def _stays_inside(value: object) -> bool:
    """Return True for a word, or for a path or glob that cannot leave its base folder."""
    if not isinstance(value, str):
        return False
    try:
        paths = bracex.expand(value, limit=MOST_ALTERNATIVES, return_empty=True)
    except bracex.ExpansionLimitException:
        return False
    names = (name for path in paths for name in path.removesuffix("/").split("/"))
    return "\\" not in value and all(PLAIN_NAME.fullmatch(name) and name != ".." for name in names)
