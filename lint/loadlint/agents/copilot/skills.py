"""The skills and commands that Copilot CLI lists."""

import html
import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Search
from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import Excess, Skill, Skills, skills_in, top_of
from loadlint.text.content import BOM, Content
from loadlint.text.keys import Keys, parse_keys
from loadlint.text.paths import parent

FRONT_MATTER = r"(?s)---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|\Z)"
NAME = r"[A-Za-z0-9][A-Za-z0-9_.: -]{0,63}"
MAX_BYTES, DESCRIPTION_CAP = 1 << 20, 1024
BUDGET, NAMES_BUDGET = 15_000, 4954  # UTF-16 units
BUILT_IN = {"customize-cloud-agent": 444, "github-pr-media": 325}
FOLDERS = (*skills_in(".github/skills", own=True), *skills_in(".agents/skills", ".claude/skills"))
COMMANDS = (File(".claude/commands/**.md", "command"),)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _read(environment: Environment, skill: Skill) -> Skill:
    content, is_command = skill.file.content, skill.kind == "command"
    if is_command and "/" in skill.inner_path:
        return skill.unlisted("setting", "it reads no subfolder of commands")
    if content.size > MAX_BYTES:
        return skill.dropped(faults.too_large(content, "1 MiB"))
    text = content.text.removeprefix(BOM).replace("\r\n", "\n")
    found = re.match(FRONT_MATTER, text)
    if not found and (not is_command or text.lstrip().startswith("---")):
        return skill.dropped(faults.no_front_matter(content))
    matter = found[1] or "" if found else ""
    keys = parse_keys(matter)
    if fault := _fault_in(content, keys, is_command) or _bad_name(skill, keys):
        return skill.dropped(fault)
    skill = skill._replace(name=re.sub(" +", "-", keys.table.get("name", skill.name).strip()))
    if "description" in keys.table:
        description = keys.table["description"]
        is_last = not re.search(r"(?ms)^description:.*^[\w-]+:", matter)
        if (
            size := _units(description.removesuffix("\n") if is_last else description)
        ) > DESCRIPTION_CAP:
            return skill.dropped(faults.too_long(content, size, DESCRIPTION_CAP))
        skill = skill._replace(description=description.strip())
        skill = skill.harmed(faults.cut_at_hash(content, matter, skill.description))
    else:
        body = text[found.end() if found else 0 :]
        lines = [line for line in map(str.strip, body.split("\n")) if line and line[0] != "#"]
        stand_in = " ".join(lines[:3])[:DESCRIPTION_CAP].strip()
        skill = skill._replace(description=stand_in, description_from_body=True)
        skill = skill if is_command else skill.harmed(faults.not_text(content, keys, "description"))
    if is_command and skill.name in BUILT_IN:
        return skill.unlisted("hidden", "a built-in skill has the same name")
    if keys.table.get("disable-model-invocation"):
        return skill.opted_out()._replace(keeps_name=True)
    return skill


def _fault_in(content: Content, keys: Keys, is_command: bool) -> Fault | None:
    """Return the first thing that strict YAML, or the type of a known key, does not allow."""
    table = keys.table
    if keys.error:
        return faults.bad_yaml(content, keys)
    if keys.repeated:
        return faults.repeated(content, keys.repeated)
    for key in ("name", "description"):
        if not isinstance(table.get(key, ""), str):
            return faults.not_text(content, keys, key)
    expected = {
        "argument-hint": (str | None, "a text", "put the value in quotes"),
        "allowed-tools": (str | list, "a text or a list", "name the tools, or remove the key"),
        "disable-model-invocation": (bool, "true or false", "write true or false, without quotes"),
    }
    if not is_command:
        expected["user-invocable"] = expected["disable-model-invocation"]
    for key, (kind, words, remedy) in expected.items():
        if key in table and not isinstance(table[key], kind):
            return Fault(faults.key_line(content, key), f"its `{key}` is not {words}", remedy)
    return None


def _bad_name(skill: Skill, keys: Keys) -> Fault | None:
    if re.fullmatch(NAME, keys.table.get("name", skill.name).strip()):
        return None
    remedy = "give it a `name` of at most 64 ASCII letters, digits and hyphens"
    return Fault(faults.key_line(skill.file.content, "name"), "its name is not allowed", remedy)


def _line(skill: Skill) -> str:
    """Write an entry as Copilot does. A skill that did not fit is a bare name."""
    if skill.reason and skill.reason.cause == "cut":
        return f"{skill.name}, "
    description = html.escape(skill.description).replace("&#x27;", "&apos;")
    place = "user" if skill.top.startswith("/") else "project"
    return (
        f"<skill>\n  <name>{skill.name}</name>\n  <description>{description}</description>\n"
        f"  <location>{place}</location>\n</skill>\n"
    )


class _Settings(NamedTuple):
    launch: str | None  # the launch folder, if it has skills or commands of its own

    def adjust(self, environment: Environment, skill: Skill) -> Skill:
        return skill

    def _origin(self, skill: Skill) -> str:
        if skill.top.startswith("/"):
            return skill.top
        return "launch" if parent(parent(skill.top)) == self.launch else "above"

    def _in_order(self, skills: Sequence[Skill]) -> list[int | str]:
        """Return the skills' numbers and the built-ins' names, each run of one source by name."""
        taken = {skill.name for skill in skills}
        rows: list[tuple[str, str, int | str]]
        rows = [(self._origin(skill), skill.name, at) for at, skill in enumerate(skills)]
        commands = sum(skill.kind == "skill" for skill in skills)
        rows[commands:commands] = [
            ("built-in", name, name) for name in BUILT_IN if name not in taken
        ]
        runs = (run for _, run in groupby(rows, lambda row: row[0]))
        return [row[2] for run in runs for row in sorted(run, key=lambda row: row[1].encode())]

    def fit(self, skills: Sequence[Skill]) -> tuple[Sequence[Skill], Excess | None]:
        """From the first entry that does not fit, only names are listed, as far as those fit."""
        fitted, asked, names = list(skills), 0, -len(", ")
        detail = f"the listing is over its budget of {BUDGET:,} characters"
        for row in self._in_order(skills):
            if isinstance(row, int) and not skills[row].listed:
                continue
            asked += BUILT_IN[row] if isinstance(row, str) else _units(_line(skills[row]))
            if asked > BUDGET:
                names += len(row if isinstance(row, str) else skills[row].name) + len(", ")
            if asked > BUDGET and isinstance(row, int):
                bare = skills[row].unlisted("cut", detail)
                fitted[row] = bare._replace(listed=names <= NAMES_BUDGET)
        if asked <= BUDGET:
            return skills, None
        remedy = "shorten the skills' descriptions, or keep fewer skills"
        return fitted, Excess(asked - BUDGET, "characters", remedy, "")


def _settings_for(environment: Environment, folder: str) -> _Settings:
    has_own = environment.present(folder, map(top_of, (*FOLDERS, *COMMANDS)))
    return _Settings(folder if has_own else None)


SKILLS = Skills(
    (
        *(Search("chain", (folder,), order="up") for folder in FOLDERS),
        Search("home", skills_in(".copilot/skills"), moved_by="COPILOT_HOME"),
        Search("home", skills_in(".agents/skills")),
        Search("chain", COMMANDS, order="up"),
    ),
    _read,
    _line,
    skips=lambda name: name.startswith("."),
    stops_at_skill=True,
    page_endings=(".md", ".MD"),
    order=lambda path: [path],
    settings=_settings_for,
)
