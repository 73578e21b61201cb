"""Finds scoped rules that are in an agent's own folder, but not where it searches for them."""

import re
from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.files import File
from loadlint.project.inventory import Candidate, MisplacedFile
from loadlint.project.project import Project
from loadlint.text.paths import join, name_of


def misplaced_rules(project: Project, agent: Agent) -> list[MisplacedFile]:
    found = [misplaced for file in agent.loader.files for misplaced in _near(project, agent, file)]
    if not found:
        return []
    inventory = project.inventory
    # The target of a link, a skill and another agent's rule are all where they belong.
    placed = {each.file.real for other in all_agents() for each in inventory.files(other)}
    placed |= {each.candidate.file.real for each in inventory.misplaced_files(agent)}
    placed |= {file.real for file in inventory.skills()}
    texts = {each.file.content for each in inventory.files(agent)}
    # A page that the instructions name is read on request.
    words = (re.findall(r"[\w.-]+", file.content.text) for file in project.texts)
    named = {word.rstrip(".") for each in words for word in each}
    return [
        misplaced
        for misplaced in found
        if (file := misplaced.candidate.file).real not in placed
        and file.content not in texts
        and name_of(file.path) not in named
    ]


def _near(project: Project, agent: Agent, declared: File) -> Iterator[MisplacedFile]:
    top, deep, ending = declared.pattern.lstrip("/").partition("/**")
    tool_folder = top.partition("/")[0]
    is_own = declared.own or tool_folder in agent.folders
    if not (deep and is_own and declared.scope and declared.role == "rule"):
        return
    marks = (f"/{tool_folder}/", f"/.{agent.name}/")
    for path in (path for path in project.tree.eager if path.endswith(ending)):
        mark = next((mark for mark in marks if mark in f"/{path}"), None)
        if not mark or f"/{top}/" in f"/{path}" or project.inventory.skips(path):
            continue
        file, folder = project.look(path), f"/{path}".partition(mark)[0][1:]
        if file.is_file and declared.scope.globs(file.content):
            right = join(folder, f"{top}/{name_of(path)}")
            yield MisplacedFile(Candidate(file, folder, declared), f"searches only {top}/", right)
