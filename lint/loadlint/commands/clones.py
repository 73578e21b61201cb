"""Sorts the paths of a command line by repository. A folder of clones stands for those clones."""

import os
from collections.abc import Iterator, Sequence

from loadlint.commands import output
from loadlint.loading.skills.skill import SKILL_FILE
from loadlint.project.readers import known_readers
from loadlint.snapshot.source import find_checkout, is_repository
from loadlint.text.phrases import and_list
from loadlint.workspace import project_folder

DEEPEST = 2  # as in `owner/repository`


def several_projects(paths: Sequence[str]) -> dict[str, list[str]] | None:
    """Map each project's folder to the paths given in it. Return None for one plain project."""
    projects: dict[str, list[str]] = {}
    has_clones = False
    for path in paths or ["."]:
        is_outside_git = not find_checkout(os.path.realpath(path)) and not os.environ.get("GIT_DIR")
        clones = list(_clones_in(path, DEEPEST)) if is_outside_git and os.path.isdir(path) else []
        has_clones = has_clones or bool(clones)
        if clones and (loose := sorted(filter(_is_for_agents, os.listdir(path)))):
            output.say(f"{path} holds clones, so its own {and_list(loose)} was not read")
        for each in clones or [path]:
            projects.setdefault(project_folder(each), []).append(each)
    return projects if has_clones or len(projects) > 1 else None


def _is_for_agents(name: str) -> bool:
    return name == SKILL_FILE or bool(known_readers(name))


def _clones_in(folder: str, levels: int) -> Iterator[str]:
    """A clone in a hidden or an installed folder is part of a project, and does not count."""
    for name in sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else ():
        path = os.path.join(folder, name)
        if os.path.isdir(path) and not name.startswith(".") and name != "node_modules":
            if is_repository(path):
                yield path
            elif levels > 1 and not os.path.islink(path):
                yield from _clones_in(path, levels - 1)
