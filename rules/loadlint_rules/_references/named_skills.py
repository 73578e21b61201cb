"""The files that a slash command, or the name of a skill or subagent, may stand for."""

import re
from functools import cached_property

from loadlint.agents import all_agents
from loadlint.loading.skills.skill import SKILL_FILE, top_of
from loadlint.project.project import Project
from loadlint.text.paths import name_of, parent


class NamedSkills:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _alive(self) -> set[str]:
        """The names of all that could be a skill, command or subagent, in a plugin too."""
        project, found = self._project, set()
        for path in project.tree.eager:
            if name_of(path) == SKILL_FILE or re.search(
                r"(?:command|prompt|agent|workflow)s?/", path
            ):
                found |= {name_of(parent(path)), name_of(path).partition(".")[0]}
                head = project.look(path).content.text[:500] if path.endswith(".md") else ""
                found.update(re.findall(r"(?m)^name: *[\"']?(?:[\w-]+:)*([\w-]+)", head))
            elif project.tree.eager[path].kind == "link":
                found.add(name_of(path))
        return {name.lower() for name in found}

    def places(self, written: str) -> list[str]:
        """Return where the thing would have been, or nothing if one of that name exists."""
        name = written.lstrip("/")
        if name.rpartition(":")[2] in self._alive or name.replace(":", "-") in self._alive:
            return []
        declared = dict.fromkeys(file for agent in all_agents() for file in agent.skills.files)
        return [
            f"{top_of(file)}/{name}/{SKILL_FILE}"
            if file.role == "skill"
            else f"{top_of(file)}/{name.replace(':', '/')}.md"
            for file in declared
            if file.role != "subagent" or name == written
        ]
