"""Read each folder of skills once, however many launches meet it."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Role
from loadlint.loading.plan import Reason, unusable
from loadlint.loading.skills.faults import same_name
from loadlint.loading.skills.skill import (
    PLUGIN_MARK,
    SKILL_FILE,
    MisplacedSkill,
    Plugins,
    Skill,
    Skills,
    SkillSettings,
)
from loadlint.snapshot.node import Node
from loadlint.text.content import Content
from loadlint.text.markdown import front_matter
from loadlint.text.paths import below, join, name_of, parent, upwards

NEAR_NAMES = ("SKILLS", "README")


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
    endings = ("/" + SKILL_FILE,) if kind == "skill" else declared.page_endings
    found = (file for file in pages_below(environment, top) if file.path.endswith(endings))
    files = sorted(found, key=lambda file: declared.order(file.path))
    skills = [_judge(environment, declared, Skill(file, kind, top, "")) for file in files]
    if declared.plugins and kind == "skill":
        skills = _with_plugins(environment, declared.plugins, top, skills)
    return list(_named_once(skills)) if declared.one_of_a_name else skills


def _with_plugins(
    environment: Environment, plugins: Plugins, top: str, skills: list[Skill]
) -> list[Skill]:
    """A plugin that lies among the skills loads without being installed."""
    inner = (join(top, name) for name in environment.children(top))
    if not (folders := [each for each in inner if environment.present(each, [plugins.mark])]):
        return skills
    # A SKILL.md at the top of such a plugin stays a skill of the project, under its plain name.
    offered = plugins.read(environment, folders).skills
    theirs = [each for each in offered if parent(each.file.path) not in folders]
    paths = {skill.file.path for skill in theirs}
    return [*(each for each in skills if each.file.path not in paths), *theirs]


def _named_once(skills: list[Skill]) -> Iterator[Skill]:
    """Drop each skill whose name is taken in its own folder, where a clash is a slip."""
    firsts: dict[str, Node] = {}
    for skill in skills:
        first = firsts.setdefault(skill.name, skill.file) if skill.claims_name else skill.file
        if first.real == skill.file.real:
            yield skill
        else:
            yield skill.dropped(same_name(skill.file.content, first.path), "hidden")


def _judge(environment: Environment, declared: Skills, skill: Skill) -> Skill:
    *folders, name = skill.inner_path.split("/")
    is_skill = skill.kind == "skill"
    skill = skill._replace(name=skill.folder_name if is_skill else name[: -len(".md")])
    if is_skill and len(folders) not in declared.levels:
        too_deep = f"{environment.show(skill.top)}/ is not searched that deep"
        return skill.unlisted("place", too_deep if folders else "a skill needs a folder of its own")
    if is_skill and (skipped := next(filter(declared.skips, folders), None)):
        return skill.unlisted("setting", f"a folder named {skipped} is passed over")
    above = upwards(parent(skill.file.path), skill.top)[1:] if declared.stops_at_skill else ()
    outer = (environment.look(join(folder, SKILL_FILE)) for folder in above if is_skill)
    if first := next((file for file in outer if file.is_file), None):
        return skill.unlisted(
            "hidden", f"a folder with a {SKILL_FILE} is not searched further", first
        )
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
            elif folder == top:  # one skill under a second name
                found += environment.present(node.path, [SKILL_FILE])
    return sorted(found, key=lambda node: node.path.split("/"))


def lies_in_a_skill(environment: Environment, top: str, folder: str) -> bool:
    """Return True if a folder below `top` is inside a skill or a plugin."""
    marks = (SKILL_FILE, PLUGIN_MARK)
    return any(environment.present(up, marks) for up in upwards(folder, top)[:-1])


def is_described(content: Content) -> bool:
    matter = front_matter(content)
    return bool(matter and re.search(r"(?m)^description:", matter.text))


def misnamed(
    environment: Environment, file: Node, top: str, *, has_skills: bool
) -> Iterator[MisplacedSkill]:
    """Yield a page that seems meant as a skill. `has_skills` says that `top` holds real ones."""
    folder, stem = parent(file.path), name_of(file.path)[: -len(".md")]
    is_deep = below(file.path, top).count("/") > 1
    if file.content.blank or is_deep or lies_in_a_skill(environment, top, folder):
        return
    described = is_described(file.content)
    if folder == top and stem.lower() != "skill":
        is_about_folder = stem.isupper() or stem.lower() in ("readme", "index")
        if described or not (has_skills or is_about_folder):
            why = f"a skill is a folder with a {SKILL_FILE} in it"
            yield MisplacedSkill(file, f"{top}/{stem}/{SKILL_FILE}", why)
    elif stem.lower() == "skill" or (described and stem in (name_of(folder), *NEAR_NAMES)):
        why = f"the name must be exactly {SKILL_FILE}"
        yield MisplacedSkill(file, f"{folder}/{SKILL_FILE}", why)


def _inside(environment: Environment, folder: str) -> Iterator[Node]:
    real = environment.look(folder).real
    for name in environment.children(folder):
        entry = None if os.path.isabs(folder) else environment.tree.entry(join(real, name))
        if name.lower().endswith(".md") or not entry or entry.kind != "file":
            yield environment.look(join(folder, name))
