"""The skills, commands and subagents that Claude Code lists."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from loadlint.agents.claude.front_matter import body_start, front_matter, keys_of
from loadlint.agents.claude.scope import SCOPE
from loadlint.agents.claude.settings import SHARED, files_for, user_layers
from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault, File, Search
from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import SKILL_FILE, Excess, Skill, Skills, skills_in
from loadlint.snapshot.node import Node
from loadlint.text.content import Content
from loadlint.text.keys import entries
from loadlint.text.paths import join, parent
from loadlint.text.settings import Parsed, read_json
from loadlint.text.width import width

FOLDERS = skills_in(".claude/skills")
COMMANDS = (File(".claude/commands/**.md", "command"),)
SUBAGENTS = (File(".claude/agents/**.md", "subagent"),)
MAX_BYTES = 1_000_000
DESCRIPTION_CAP, FIRST_LINE_CAP = 1536, 100
BUILT_IN = 6300  # characters of the budget that Claude Code's own skills take
LARGE_WINDOW, SMALL_WINDOW = 1_000_000, 200_000
OPTIONS = {
    "context-window": {
        "description": "The model's context window in tokens, which sets the budget for skills.",
        "type": "integer",
        "minimum": 1000,
    }
}


def _read(environment: Environment, skill: Skill) -> Skill:
    content = skill.file.content
    if dropped := _too_large(skill):
        return dropped
    if skill.kind == "subagent":
        return _subagent(skill)
    if skill.kind == "command":
        owner = environment.look(join(parent(skill.file.path), SKILL_FILE))
        name = skill.inner_path.removesuffix(".md").removesuffix("/SKILL").replace("/", ":")
        skill = skill._replace(name=name)
        if owner.is_file and owner != skill.file:
            return skill.unlisted("hidden", f"a {SKILL_FILE} stands beside it", owner)
    elif globs := SCOPE.globs(content):
        skill = skill._replace(wakes=SCOPE.matcher(globs))
    return _switched_off(skill) or _described(skill)


def read_in_plugin(skill: Skill, plugin: str, *, takes_own_name: bool) -> Skill:
    """Read a plugin's file. Unlike a project's, one without a description is not listed."""
    content, keys = skill.file.content, keys_of(skill.file.content)
    if (name := _text(keys.table.get("name"))) and (takes_own_name or skill.kind == "subagent"):
        skill = skill._replace(name=skill.name[: skill.name.rfind(":") + 1] + name)
    skill = skill._replace(name=f"{plugin}:{skill.name}")
    if content.unreadable:
        return skill
    is_meant = skill.kind == "skill" or faults.attempts_front_matter(content)
    if description := _text(keys.table.get("description")):
        if skill.kind == "subagent":
            return skill._replace(description=description).harmed(_cut(content, description))
    elif skill.kind == "subagent":
        skill = skill._replace(
            description=f"Agent from {plugin} plugin", description_from_body=True
        )
        return skill.harmed(_why_missing(content, "description") if is_meant else None)
    elif not _text(keys.table.get("when_to_use")):
        skill = skill.dropped(_why_missing(content, "description"))
        # A command is mostly typed by hand, and that works without a description.
        is_fault = is_meant and (skill.kind == "skill" or not keys.table)
        return skill if is_fault else skill._replace(fault=None)
    skill = _too_large(skill) or _switched_off(skill) or _described(skill)
    return _capped(skill, DESCRIPTION_CAP) if skill.listed else skill


def _too_large(skill: Skill) -> Skill | None:
    if (content := skill.file.content).size <= MAX_BYTES:
        return None
    return skill.dropped(faults.too_large(content, f"{MAX_BYTES:,} bytes"))


def _switched_off(skill: Skill) -> Skill | None:
    switch = keys_of(skill.file.content).table.get("disable-model-invocation")
    is_off = _text(switch).lower() in ("true", "yes", "on", "1")
    return skill.opted_out() if is_off else None


def _capped(skill: Skill, cap: int) -> Skill:
    units = skill.description.encode("utf-16-le", "replace")  # as JavaScript counts
    if (size := len(units) // 2) <= cap:
        return skill
    kept = len(units[: 2 * (cap - 1)].decode("utf-16-le", "ignore"))
    cut = skill.shortened(kept, "setting", "skillListingMaxDescChars cuts it")
    return (
        cut if cap < DESCRIPTION_CAP else cut.harmed(faults.too_long(skill.file.content, size, cap))
    )


def _text(value: object) -> str:
    return "" if value is None or isinstance(value, list | dict) else str(value).strip()


def _described(skill: Skill) -> Skill:
    content = skill.file.content
    keys = keys_of(content)
    if description := _text(keys.table.get("description")):
        skill = skill.harmed(_cut(content, description))
    else:
        default = "Skill" if skill.kind == "skill" else "Custom command"
        description, fault = _first_line(content) or default, _why_missing(content, "description")
        skill = skill._replace(description_from_body=True).harmed(fault)
        # A command is mostly typed by hand, so it needs no description.
        is_meant = keys.error or (faults.attempts_front_matter(content) and not keys.table)
        if skill.kind == "command" and not is_meant and not keys.table.get("description"):
            skill = skill._replace(fault=None)
    text = " - ".join(filter(None, [description, _text(keys.table.get("when_to_use"))]))
    return skill._replace(description=re.sub(r"[\0-\x1f]+", " ", text).strip())


def _first_line(content: Content) -> str:
    line = next((line for _, line in content.lines(body_start(content))), "")
    line = re.sub(r"^#+\s+", "", line)
    return line if len(line) <= FIRST_LINE_CAP else line[: FIRST_LINE_CAP - 3]


def _dashes(content: Content) -> Fault:
    place = content.line_span(content.line_of(body_start(content) - 1))
    return Fault(place, "three dashes inside a line end the front matter", "write fewer dashes")


def _why_missing(content: Content, key: str) -> Fault:
    matter, keys = front_matter(content), keys_of(content)
    if not matter:
        return faults.no_front_matter(content)
    if matter.ends_early:
        return _dashes(content)
    return faults.bad_yaml(content, keys) if keys.error else faults.not_text(content, keys, key)


def _cut(content: Content, description: str) -> Fault | None:
    if not (matter := front_matter(content)):
        return None
    last_key, source = [("", ""), *entries(matter.text)][-1]
    if matter.ends_early and last_key == "description" and "\n#" not in source:
        return _dashes(content)
    return faults.cut_at_hash(content, matter.text, description)


def _subagent(skill: Skill) -> Skill:
    content = skill.file.content
    table = keys_of(content).table
    for key in ("name", "description"):
        if not isinstance(table.get(key), str) or not table[key]:
            skill = skill.dropped(_why_missing(content, key))
            # The folder also holds notes, and pages that the subagents share.
            is_page = "/" in skill.inner_path or skill.name.isupper()
            is_note = content.blank or (is_page and not faults.attempts_front_matter(content))
            return skill._replace(fault=None) if is_note else skill
    if ":" in table["name"]:
        place = faults.key_line(content, "name")
        return skill.dropped(Fault(place, "its `name` holds a colon", "write a hyphen instead"))
    description = table["description"].strip()
    skill = skill._replace(name=table["name"], description=description)
    return skill.harmed(_cut(content, description))


def _line(skill: Skill) -> str:
    return f"- {skill.name}: {skill.description}\n" if skill.description else f"- {skill.name}\n"


class _Settings(NamedTuple):
    budget: int
    window: int  # in characters
    cap: int
    overrides: frozenset[tuple[str, str]]

    def adjust(self, environment: Environment, skill: Skill) -> Skill:
        if skill.kind == "subagent":
            return skill
        for override in ("off", "user-invocable-only"):
            if (skill.name, override) in self.overrides:
                return skill.unlisted("setting", f"skillOverrides sets it to {override}")
        if (skill.name, "name-only") in self.overrides:
            return skill.shortened(0, "setting", "skillOverrides sets it to name-only")
        return _capped(skill, self.cap)

    def fit(self, skills: Sequence[Skill]) -> tuple[Sequence[Skill], Excess | None]:
        """Every name stays, and each description in turn stays whole if it still fits."""
        budget = self.budget
        detail = f"the listing is over its budget of {budget:,} characters"
        asked = BUILT_IN + sum(width(each.name) + 3 for each in skills if each.kind != "subagent")
        left, fitted = budget - asked, []
        for skill in skills:
            is_free = skill.kind == "subagent" or not skill.description
            cost = 0 if is_free else width(skill.description) + 2
            asked += cost
            if is_free or cost <= left:
                left -= cost
                fitted.append(skill)
            else:
                fitted.append(skill.shortened(0, "cut", detail))
        if asked <= budget:
            return skills, None
        fraction = math.ceil(asked / self.window * 200) / 200
        remedy = f'set "skillListingBudgetFraction": {fraction:g} in {SHARED}'
        assumption = f"Claude Code has {budget:,} characters for skills (claude.context-window)"
        return fitted, Excess(asked - budget, "characters", remedy, assumption)


def _settings_for(environment: Environment, folder: str) -> _Settings:
    return _settings_in(environment, files_for(environment, folder))


@remembered
def _settings_in(environment: Environment, files: tuple[Node, ...]) -> _Settings:
    layers = [*user_layers(environment), *(read_json(file.content) for file in files)]

    def number(*keys: str) -> float:
        values = (str(layer.get(*keys)).replace("true", "1") for layer in reversed(layers))
        numbers = (v for v in values if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", v))
        return float(next(numbers, 0))

    is_small = number("env", "CLAUDE_CODE_DISABLE_1M_CONTEXT")
    tokens = environment.options("claude").get("context-window", LARGE_WINDOW)
    # The models whose own window is small count four characters to a token, the others three.
    per_token = 3 if tokens > SMALL_WINDOW else 4
    window = per_token * (min(tokens, SMALL_WINDOW) if is_small else tokens)
    share = window * (number("skillListingBudgetFraction") or 0.01)
    tables = (Parsed(layer.get("skillOverrides")).table for layer in layers)
    overrides = {name: str(value) for table in tables for name, value in table.items()}
    return _Settings(
        budget=int(number("env", "SLASH_COMMAND_TOOL_CHAR_BUDGET") or share),
        window=window,
        cap=int(number("skillListingMaxDescChars")) or DESCRIPTION_CAP,
        overrides=frozenset(overrides.items()),
    )


SKILLS = Skills(
    (
        Search("home", FOLDERS),
        Search("chain", FOLDERS, order="up"),
        Search("home", COMMANDS),
        Search("chain", COMMANDS + SUBAGENTS, order="up"),
        Search("home", SUBAGENTS),
        Search("read", FOLDERS),
    ),
    _read,
    _line,
    levels=range(1, 2),
    skips=lambda name: name == "synced",
    own_folder="${CLAUDE_SKILL_DIR}",
    settings=_settings_for,
)
