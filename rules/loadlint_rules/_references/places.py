"""The texts whose references are checked, and the places that a written path may mean."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.project.project import Project, names
from loadlint.project.skills import skills_in_places, skills_of
from loadlint.snapshot.node import Node, by_real
from loadlint.text.content import Content, once
from loadlint.text.paths import join, locate, parent, upwards

PLACEHOLDER = r"[<>{}*$|…]|\.\.\.|(?:^|/)(?i:path/to|your[-_]|my[-_]|foo\b|bar\b|xxx)|YYYY|NNN|XXX"


class Text(NamedTuple):
    """An instruction file, a page that was split from one, or a skill, command or subagent."""

    file: Node
    project: Project
    listers: Sequence[Agent] = ()  # the agents that list it as a skill
    is_shipped: bool = False  # only a plugin offers it, so it runs in other people's projects

    @property
    def is_skill(self) -> bool:
        return bool(self.listers)

    @property
    def readers(self) -> tuple[str, ...]:
        return names(self.listers) or self.project.readers(self.file)


def texts(project: Project) -> list[Text]:
    guides = [Text(file, project) for file in (*project.texts, *project.split_pages)]
    found = [(agent, skill.file) for agent in project.agents for skill in skills_of(project, agent)]
    listers = defaultdict(list)
    for agent, file in found:
        listers[file.real].append(agent)
    taken = {each.file.real for each in guides}
    files = (file for file in by_real(file for _, file in found) if file.real not in taken)
    used_here = {s.file.real for agent in project.agents for s in skills_in_places(project, agent)}
    return guides + [
        Text(file, project, listers[file.real], is_shipped=file.real not in used_here)
        for file in files
        if not file.content.unreadable
    ]


def readings(file: Node, written: str) -> dict[str, str]:
    """Map each place that a path may mean to the folder that it then counts from, nearest first."""
    folders = ("",) if written.startswith("/") else _folders(file.real, file.path)
    if "./" not in f"{written}/" and "//" not in f"/{written}":  # the usual case is quicker
        return {join(folder, written.rstrip("/")): folder for folder in folders}
    found: dict[str, str] = {}
    for folder in folders:
        if (path := locate(folder, written.lstrip("/"))) is not None:
            found.setdefault(path, folder)
    return found


@lru_cache(64)
def _folders(real: str, path: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*upwards(parent(real)), parent(path)]))


def is_made_later(project: Project, path: str) -> bool:
    """Return True if git ignores the path, or files in it, so that it is made on demand."""
    tree = project.tree
    has_ignored_files = path in _folders_in(tree.look(".gitignore").content)
    return has_ignored_files or tree.ignores(path) or tree.ignores(path + "/")


@once
def _folders_in(gitignore: Content) -> set[str]:
    return {parent(line.strip("/")) for _, line in gitignore.lines() if line[0] not in "#!"}
