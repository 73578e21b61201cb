"""Read each folder of skills once, however many launches meet it."""

import os
from collections.abc import Iterator
from functools import cached_property

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Role
from loadlint.loading.plan import Reason, unusable
from loadlint.loading.skills.faults import same_name
from loadlint.loading.skills.skill import SKILL_FILE, Skill, Skills, SkillSettings
from loadlint.snapshot.node import Node
from loadlint.text.paths import join


class SkillFolder:
    """The skills that an agent finds in one folder, before name clashes and the budget."""

    def __init__(self, declared: Skills, skills: list[Skill]) -> None:
        self._declared = declared
        self.skills = skills

    @cached_property
    def size(self) -> int:
        """The bytes that these skills take in the skill listing."""
        return size_of(self._declared, self.skills)


def size_of(declared: Skills, skills: list[Skill]) -> int:
    lines = (declared.line(skill) for skill in skills if skill.listed)
    return len("".join(lines).encode(errors="replace"))


@remembered
def skill_folder(
    environment: Environment, declared: Skills, top: str, kind: Role, settings: SkillSettings | None
) -> SkillFolder:
    skills = _read(environment, declared, top, kind)
    if settings:
        skills = [settings.adjust(environment, each) if each.listed else each for each in skills]
    return SkillFolder(declared, skills)


@remembered
def _read(environment: Environment, declared: Skills, top: str, kind: Role) -> list[Skill]:
    ending = "/" + SKILL_FILE if kind == "skill" else ".md"
    files = (file for file in pages_below(environment, top) if file.path.endswith(ending))
    skills = [_judge(environment, declared, Skill(file, kind, top, "")) for file in files]
    return list(_named_once(skills)) if declared.one_of_a_name else skills


def _named_once(skills: list[Skill]) -> Iterator[Skill]:
    """Drop each skill whose name is taken in its own folder, where a clash is a slip."""
    firsts: dict[str, Node] = {}
    for skill in skills:
        first = firsts.setdefault(skill.name, skill.file) if skill.listed else skill.file
        if first.real == skill.file.real:
            yield skill
        else:
            yield skill.dropped(same_name(skill.file.content, first.path), "hidden")


def _judge(environment: Environment, declared: Skills, skill: Skill) -> Skill:
    *folders, name = skill.inner_path.split("/")
    is_skill = skill.kind == "skill"
    skill = skill._replace(name=skill.folder_name if is_skill else name.removesuffix(".md"))
    if is_skill and len(folders) not in declared.levels:
        too_deep = f"{environment.show(skill.top)}/ is not searched that deep"
        return skill.unlisted("place", too_deep if folders else "a skill needs a folder of its own")
    if is_skill and (skipped := next(filter(declared.skips, folders), None)):
        return skill.unlisted("setting", f"a folder named {skipped} is passed over")
    if not skill.file.is_file:
        return skill._replace(listed=False, reason=unusable(skill.file).reason)
    if why := skill.file.content.unreadable:
        return skill._replace(reason=Reason("not-a-file", f"loadlint could not read it ({why})"))
    return declared.read(environment, skill)


@remembered
def pages_below(environment: Environment, top: str) -> list[Node]:
    """Return the Markdown files and the broken links below a folder, through links.

    Unlike `Environment.walk`, this reads none of the scripts and assets beside them.
    """
    found, seen = [], {environment.look(top).real}
    folders = [top]
    for folder in folders:  # level by level, so that the shortest way to a folder counts
        for node in _inside(environment, folder):
            if node.kind != "folder":
                found.append(node)
            elif node.real not in seen:
                seen.add(node.real)
                folders.append(node.path)
    return sorted(found, key=lambda node: node.path.split("/"))


def _inside(environment: Environment, folder: str) -> Iterator[Node]:
    real = environment.look(folder).real
    for name in environment.children(folder):
        entry = None if os.path.isabs(folder) else environment.tree.entry(join(real, name))
        if name.lower().endswith(".md") or not entry or entry.kind != "file":
            yield environment.look(join(folder, name))
