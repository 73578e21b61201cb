"""The skills that Codex lists."""

import os
import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from loadlint.agents.codex.settings import FILE, HOME_VARIABLE, layers_for, project_root
from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault, Search
from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import SKILL_FILE, Excess, Skill, Skills, skills_in
from loadlint.snapshot.node import Node
from loadlint.text.content import EMPTY, Content, once
from loadlint.text.keys import Keys, parse_keys, with_repair, without_tags
from loadlint.text.paths import name_of, parent, upwards
from loadlint.text.settings import Parsed, read_json, read_toml, strings
from loadlint.text.tokens import tokens_in

FRONT_MATTER = r"(?s)[ \t]*---[ \t]*\r?\n(.*?\n)??[ \t]*+---[ \t]*(?:\r?\n|\Z)"
KEYS = ("name", "description", "metadata")
NAME_CAP, DESCRIPTION_CAP = 64, 1024
DEFAULT_BUDGET = 5440  # tokens: 2% of the default model's window
# Codex's own skills, and the length of each description. They stand first.
BUILT_IN = {"imagegen": 570, "openai-docs": 624, "skill-creator": 106, "skill-installer": 225}
SIDECAR = "agents/openai.yaml"
MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json")


def _repair(text: str) -> str:
    """After a parse error, Codex quotes one-line values that hold a colon or start oddly."""
    lines, block_indent = [], None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and line.strip() and indent <= block_indent:
            block_indent = None
        key, _, rest = line.partition(": ")
        value = re.split(r"(?:^|\s)#", rest, maxsplit=1)[0].strip()
        if block_indent is not None or value.startswith(("'", '"')):
            pass
        elif value.startswith(("|", ">")):
            block_indent = indent
        elif _starts_oddly(key, value) or ": " in value:
            line = key + ": '" + value.replace("'", "''") + "'"
        lines.append(line)
    return "\n".join(lines)


def _starts_oddly(key: str, value: str) -> bool:
    """Return True if Codex quotes the value for its first character. A whole list or map stays."""
    # The exception matters only for the keys that Codex reads.
    is_whole = key in KEYS and re.fullmatch(r"\[[^][]*\]|\{.*\}", value)
    return value.startswith(("[", "{", "@", "`")) and not is_whole


def _text(value: object) -> str | None:
    """Return any scalar as one line of text, and None for a list or map."""
    if isinstance(value, list | dict):
        return None
    return "" if value is None else " ".join(str(value).split())


def _fault_in(content: Content, keys: Keys) -> Fault | None:
    if keys.error:
        return faults.bad_yaml(content, keys)
    if known := [key for key in keys.repeated if key in KEYS]:
        return faults.repeated(content, known)
    if not _text(keys.table.get("description")):
        return faults.not_text(content, keys, "description")
    if (name := _text(keys.table.get("name"))) is None:
        return faults.not_text(content, keys, "name")
    if len(name) > NAME_CAP:
        message = f"its `name` has {len(name):,} characters"
        return Fault(faults.key_line(content, "name"), message, f"shorten it to {NAME_CAP}")
    if not isinstance(keys.table.get("metadata") or {}, dict):
        remedy = "put indented `key: value` lines below it"
        return Fault(faults.key_line(content, "metadata"), "its `metadata` is not a map", remedy)
    return None


def _read(environment: Environment, skill: Skill) -> Skill:
    content = skill.file.content
    if skill.file.link is not None:
        return skill.unlisted("link", f"a linked {SKILL_FILE} is passed over")
    if fault := faults.encoding(content) or faults.byte_order_mark(content):
        return skill.dropped(fault, "encoding")
    if not (found := re.match(FRONT_MATTER, content.text)):
        return skill.dropped(faults.no_front_matter(content))
    matter = without_tags((found[1] or "").replace("\r\n", "\n"))
    keys = with_repair(matter, _repair)
    if fault := _fault_in(content, keys):
        return skill.dropped(fault)
    folder = parent(skill.file.real)
    name = _text(keys.table.get("name")) or name_of(folder)
    description = _text(keys.table["description"]) or ""
    skill = skill._replace(name=_plugin_prefix(environment, folder) + name, description=description)
    if not all(_is_offered(file.content) for file in _beside(environment, folder, [SIDECAR])):
        return skill.unlisted("setting", f"its {SIDECAR} keeps it out of the listing")
    if len(description) > DESCRIPTION_CAP:
        fault = faults.too_long(content, len(description), DESCRIPTION_CAP)
        return skill._replace(description=description[: DESCRIPTION_CAP - 3]).harmed(fault)
    return skill.harmed(faults.cut_at_hash(content, matter, description))


def _beside(environment: Environment, folder: str, paths: Sequence[str]) -> list[Node]:
    """Return the paths that exist in a folder. Its entries rule most of them out at once."""
    names = environment.children(folder, eager=True)
    return environment.present(folder, [path for path in paths if parent(path) in names])


@once
def _is_offered(sidecar: Content) -> bool:
    if "policy" not in sidecar.text:
        return True
    table = Parsed(parse_keys(sidecar.text.replace("\r\n", "\n")).table)
    products = [name.lower() for name in strings(table.get("policy", "products"))]
    is_implicit = table.get("policy", "allow_implicit_invocation") is not False
    return is_implicit and (not products or "codex" in products)


def _plugin_prefix(environment: Environment, folder: str) -> str:
    return next(filter(None, (_plugin_in(environment, up) for up in upwards(folder))), "")


@remembered
def _plugin_in(environment: Environment, folder: str) -> str:
    manifests = _beside(environment, folder, MANIFESTS)
    names = (read_json(file.content).get("name") for file in manifests)
    return next((f"{name}:" for name in names if isinstance(name, str) and name), "")


def _line(skill: Skill) -> str:
    words = [f"- {skill.name}:", skill.description, f"(file: r1/{skill.inner_path})\n"]
    return " ".join(filter(None, words))


def _size(skill: Skill) -> int:
    return len(_line(skill).encode(errors="replace"))


def _built_in(name: str, size: int) -> Skill:
    file = Node(f"r0/{name}/{SKILL_FILE}", "file", "", EMPTY)
    return Skill(file, "skill", "r0", name, "x" * size)


class _Settings(NamedTuple):
    describes: bool
    budget: int
    built_in: bool
    disabled: frozenset[str]  # names and absolute paths

    def adjust(self, environment: Environment, skill: Skill) -> Skill:
        paths = map(environment.absolute, (skill.file.path, skill.file.real))
        if self.disabled and not self.disabled.isdisjoint([skill.name, *paths]):
            return skill.unlisted("setting", "the user's [[skills.config]] disables it")
        if self.describes:
            return skill
        return skill.shortened(0, "setting", "only names and paths are listed, by default")

    def fit(self, skills: Sequence[Skill]) -> tuple[Sequence[Skill], Excess | None]:
        sizes = BUILT_IN.items() if self.built_in else ()
        own = [_built_in(name, size if self.describes else 0) for name, size in sizes]
        ranks = [(os.path.isabs(each.top), each.name, each.file.real) for each in skills]
        order = sorted(range(len(skills)), key=ranks.__getitem__)
        lines = [*own, *(skills[at] for at in order)]
        asked = sum(tokens_in(_size(skill)) for skill in lines)
        if asked <= self.budget:
            return skills, None
        fitted = dict(zip(order, _share_out(lines, self.budget)[len(own) :], strict=True))
        remedy = f"set skills.max_context_tokens = {-(-asked // 500) * 500} in {FILE}"
        assumption = f"Codex has {self.budget:,} tokens for skills"
        excess = Excess(asked - self.budget, "tokens", remedy, assumption)
        return [fitted[at] for at in range(len(skills))], excess


def _share_out(skills: list[Skill], budget: int) -> list[Skill]:
    """Spend the budget on names first, then on the descriptions in turn, a character at a time."""
    detail = f"the listing is over its budget of {budget:,} tokens"
    sizes = [_size(skill._replace(description="")) for skill in skills]
    left = budget - sum(map(tokens_in, sizes))
    if left < 0:
        fitted = []
        for skill, size in zip(skills, sizes, strict=True):
            if tokens_in(size) <= budget:
                budget -= tokens_in(size)
                fitted.append(skill.shortened(0, "cut", detail))
            else:
                fitted.append(skill.unlisted("cut", detail))
        return fitted
    kept = [0] * len(skills)
    turns = deque(at for at, skill in enumerate(skills) if skill.description)
    while turns:
        at = turns.popleft()
        text = skills[at].description
        space = 0 if kept[at] else 1
        size = sizes[at] + space + len(text[kept[at]].encode(errors="replace"))
        if (cost := tokens_in(size) - tokens_in(sizes[at])) <= left:
            left, sizes[at] = left - cost, size
            kept[at] += 1
            if kept[at] < len(text):
                turns.append(at)
    return [skill.shortened(size, "cut", detail) for skill, size in zip(skills, kept, strict=True)]


def _settings_for(environment: Environment, folder: str) -> _Settings:
    files = layers_for(environment, folder)
    layers = [read_toml(file.content) for file in reversed(files)]

    def setting(*keys: str) -> object:
        return next((v for layer in layers if (v := layer.get(*keys)) is not None), None)

    budget = setting("skills", "max_context_tokens")
    personal = (read_toml(file.content) for file in files if os.path.isabs(file.path))
    listed = next((layer.get("skills", "config") for layer in personal), None)
    switches = map(Parsed, listed if isinstance(listed, list) else [])
    off = (each for each in switches if each.get("enabled") is False)
    return _Settings(
        describes=setting("features", "omit_skill_descriptions") is False,
        budget=budget if isinstance(budget, int) and budget > 0 else DEFAULT_BUDGET,
        built_in=setting("skills", "bundled", "enabled") is not False,
        disabled=frozenset(strings([each.get(key) for each in off for key in ("name", "path")])),
    )


SKILLS = Skills(
    (
        Search("chain", skills_in(".agents/skills", ".codex/skills"), order="up"),
        Search("home", skills_in(".agents/skills")),
        Search("home", skills_in(".codex/skills"), moved_by=HOME_VARIABLE),
    ),
    _read,
    _line,
    levels=range(7),
    skips=lambda name: name.startswith("."),
    one_of_a_name=False,
    settings=_settings_for,
    root=project_root,
)
