"""The skills, commands and subagents that a change puts into a listing, or takes out of it."""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Launch
from loadlint.loading.skills.skill import Skill
from loadlint.loading.skills.skill_list import SkillList
from loadlint.project.project import Project
from loadlint.project.skills import cause_of, met_or_missed, places, skills_at
from loadlint.text.paths import upwards


class SkillChange(NamedTuple):
    """A skill that enters or leaves a listing, or whose description there changes."""

    event: Literal["entered", "left", "described", "shortened"]
    kind: str
    name: str
    path: str  # the real file
    reason: str | None = None  # what keeps it from being listed whole, unless it is gone


class SkillListComparison:
    """An agent's skills in two trees, compared only where a folder or a setting has changed."""

    def __init__(self, before: Project, after: Project, agent: Agent) -> None:
        self._projects, self._agent = (before, after), agent
        was, now = (_by_folder(project, agent) for project in self._projects)
        self.folders = was.keys() | now.keys()
        self._changed = {folder for folder in self.folders if was.get(folder) != now.get(folder)}
        self._known: dict[tuple[SkillList, ...], tuple[SkillChange, ...]] = {}

    def _skill_lists(self, folder: str) -> tuple[SkillList, ...]:
        launch = Launch(folder)
        return tuple(self._agent.skill_list(each.environment, launch) for each in self._projects)

    def at(self, folder: str) -> tuple[SkillChange, ...]:
        if not self.folders:
            return ()
        old, new = pair = self._skill_lists(folder)
        if old.settings == new.settings and self._changed.isdisjoint(upwards(folder)):
            return ()
        if pair not in self._known:
            self._known[pair] = tuple(self._between(_listed(old), _listed(new), folder))
        return self._known[pair]

    def _between(
        self, was: dict[Hashable, Skill], now: dict[Hashable, Skill], folder: str
    ) -> Iterator[SkillChange]:
        after = self._projects[1]

        @cache
        def unlisted() -> dict[str, Skill]:
            run = after.run(self._agent, Launch(folder))
            return {skill.file.real: skill for skill in met_or_missed(after, run)}

        for key, skill in (was | now).items():
            about, old = (skill.kind, skill.name, skill.file.real), was.get(key)
            if key not in now:
                today = unlisted().get(skill.file.real)
                reason = today.reason if today and not today.listed else None
                yield SkillChange("left", *about, reason and cause_of(after, reason))
            elif not old:
                yield SkillChange("entered", *about)
            elif old.description != skill.description:
                if skill.reason and len(skill.description) < len(old.description):
                    yield SkillChange("shortened", *about, cause_of(after, skill.reason))
                else:
                    yield SkillChange("described", *about)


def _by_folder(project: Project, agent: Agent) -> dict[str, list[Hashable]]:
    """Map each folder to the facts about its skills on which a listing depends."""
    found: dict[str, list[Hashable]] = {}
    for place in places(project, agent):
        found.setdefault(place.folder, []).extend(
            (s.file.path, s.file.real, s.name, s.description, s.listed, bool(s.wakes))
            for s in skills_at(project, agent, place)
        )
    return found


def _listed(skill_list: SkillList) -> dict[Hashable, Skill]:
    """Key the listed skills by name, so that a move, or a command made a skill, is no change."""
    found: dict[Hashable, Skill] = {}
    for skill in skill_list.skills:
        if skill.listed:
            key = (skill.kind == "subagent", skill.name)
            found[(key, skill.file.real) if key in found else key] = skill
    return found
