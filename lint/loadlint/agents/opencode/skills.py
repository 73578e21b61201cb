"""Where OpenCode finds skills, and which of them it offers to its model."""

import re

from loadlint.loading.environment import Environment
from loadlint.loading.files import Search
from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import Skill, Skills, skills_in
from loadlint.text.keys import with_repair

FRONT_MATTER = r"(?s)\ufeff?---[ \t]*\r?(\n.*?)(?:\n---|\Z)"
BORROWED = (".agents/skills", ".claude/skills")
IN_PROJECT = skills_in(".opencode/skills", ".opencode/skill", *BORROWED)
AT_HOME = skills_in(".config/opencode/skills", ".config/opencode/skill", *BORROWED)


def _repair(text: str) -> str:
    """Rewrite unquoted values with a colon as YAML blocks, as OpenCode does after an error."""
    return re.sub(r"""(?m)^([A-Za-z_]\w*):[ \t]*+(?!["'])(?=.*:)""", r"\1: |-\n  ", text)


def _read(environment: Environment, skill: Skill) -> Skill:
    content = skill.file.content
    if not (found := re.match(FRONT_MATTER, content.text)):
        return skill.dropped(faults.no_front_matter(content))
    matter = found[1].replace("\r\n", "\n").removesuffix("\r")
    matter = re.sub(r"\n\t+(?=[\w-]+:)", "\n", matter)  # a key after tabs counts as at the margin
    keys = with_repair(matter, _repair)
    if keys.error and not found[0].endswith("\n---"):
        return skill.dropped(faults.no_front_matter(content))
    if keys.error:
        return skill.dropped(faults.bad_yaml(content, keys))
    if keys.repeated:
        return skill.dropped(faults.repeated(content, keys.repeated))
    for key in ("description", "name"):
        if not isinstance(keys.table.get(key), str):
            return skill.dropped(faults.not_text(content, keys, key))
    skill = skill._replace(name=keys.table["name"], description=keys.table["description"].strip())
    if not skill.description:
        return skill.harmed(faults.not_text(content, keys, "description"))
    return skill.harmed(faults.cut_at_hash(content, matter, skill.description))


SKILLS = Skills((Search("chain", IN_PROJECT, order="up"), Search("home", AT_HOME)), _read)
