"""The skills that Gemini CLI lists."""

import re

from loadlint.loading.environment import Environment
from loadlint.loading.files import Search
from loadlint.loading.instructions.scopes import unquote
from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import Skill, Skills, skills_in
from loadlint.text.content import BOM
from loadlint.text.keys import Keys, parse_keys

FRONT_MATTER = r"(?s)---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)"
FOLDERS = (*skills_in(".agents/skills"), *skills_in(".gemini/skills", own=True))
KEYS = ("name", "description")


def _by_lines(matter: str) -> Keys:
    """Read the name and description line by line, as Gemini CLI does where YAML fails."""
    names = re.findall(r"(?mi)^[ \t]*name:(.*)", matter)
    descriptions = re.findall(
        r"(?mi)^[ \t]*description:(?: *[|>][+-]? *$)?(.*(?:\n(?![\w-]+:).*)*+)", matter
    )
    table = {}
    for key, values in zip(KEYS, (names, descriptions), strict=True):
        if values:
            table[key] = unquote(" ".join(filter(None, map(str.strip, values[-1].split("\n")))))
    return Keys(table)


def _read(environment: Environment, skill: Skill) -> Skill:
    content = skill.file.content
    is_wide = content.data.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = content.data.decode("utf-16", "replace") if is_wide else content.text.removeprefix(BOM)
    if not (found := re.match(FRONT_MATTER, text.replace("\r\n", "\n"))):
        return skill.dropped(faults.no_front_matter(content))
    keys = parse_keys(found[1])
    if keys.repeated or not all(isinstance(keys.table.get(key), str) for key in KEYS):
        keys = _by_lines(found[1])
    if missing := [key for key in KEYS if key not in keys.table]:
        return skill.dropped(faults.not_text(content, keys, missing[0]))
    name = re.sub(r'[:\\/<>*?"|]', "-", keys.table["name"])
    skill = skill._replace(name=name, description=keys.table["description"].strip())
    if not skill.description:
        return skill.harmed(faults.not_text(content, keys, "description"))
    return skill.harmed(faults.cut_at_hash(content, found[1], skill.description))


SKILLS = Skills(
    (Search("launch", FOLDERS), Search("home", FOLDERS)),
    _read,
    levels=range(2),
    skips=lambda name: name.startswith(".") or name == "node_modules",
)
