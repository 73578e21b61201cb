"""Cline CLI. The facts and their evidence are in docs/agents/cline.md."""

import os
import re
from functools import partial
from itertools import groupby

from loadlint.loading.agent import Agent, Evidence, Model, near_misses
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import code_in
from loadlint.loading.environment import Environment
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.plan import (
    Delivery,
    Launch,
    Plan,
    PlanSegment,
    When,
    dropped,
    namesake_of,
    whole,
    withheld,
    without_head,
)
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.keys import Keys, parse_keys
from loadlint.text.paths import join, name_of, parent
from loadlint.text.settings import span_of

ENDINGS = (".md", ".markdown", ".txt")
TYPES = {
    "name": (str, "text"),
    "disabled": (bool, "true or false"),
    "enabled": (bool, "true or false"),
}


@once
def _head(content: Content) -> tuple[int, Keys]:
    """Return where the front matter ends, and its keys."""
    found = re.match(r"(?s)\ufeff?---\r?\n(.*?)\r?\n---", content.text)
    return (found.end(), parse_keys(found[1].replace("\r\n", "\n"))) if found else (0, Keys({}))


def _read(file: Node, when: When) -> Delivery:
    end, keys = _head(file.content)

    def drop(key: str, detail: str, remedy: str) -> Delivery:
        return dropped(file, when, "front-matter", detail, remedy, span_of(file.content, key))

    if keys.error:
        remedy = f"put the value of `{keys.faulty}` in quotes" if keys.faulty else "mend the YAML"
        return drop(keys.faulty, "its front matter is not valid YAML", remedy)
    for key in keys.repeated:
        return drop(key, f"its front matter has `{key}` twice", "keep one of the two")
    for key, (kind, words) in TYPES.items():
        if not isinstance(keys.table.get(key), kind | None):
            remedy = "put the name in quotes" if kind is str else "write `true` or `false`"
            return drop(key, f"`{key}` in its front matter is not {words}", remedy)
    if keys.table.get("disabled", keys.table.get("enabled") is False):
        return withheld(file, when, "setting", "its front matter switches it off")
    return without_head(file, when, end, bool(keys.table)) if end else whole(file, when)


def _rules_in(environment: Environment, folder: str, pattern: str) -> list[Node]:
    top = join(folder, pattern.removesuffix("/*.md"))
    names = (name for name in environment.children(top) if name.lower().endswith(ENDINGS))
    return environment.present(top, names)


def _name(rule: Delivery) -> str:
    """Return the name that a rule claims. A faulty or empty rule claims none."""
    file, is_off = rule.file, rule.reason and rule.reason.cause == "setting"
    if not is_off and not any(map(file.content.shows, rule.spans)):
        return ""
    if written := (_head(file.content)[1].table.get("name") or "").strip():
        return str(written).lower()
    in_rules_folder = parent(file.path).lower().endswith((".clinerules", "cline/rules"))
    if name_of(file.path) == MAIN.pattern and not in_rules_folder:
        return "global agents.md" if os.path.isabs(file.path) else "workspace agents.md"
    return os.path.splitext(name_of(file.path))[0].lower()


def _load(environment: Environment, launch: Launch) -> Plan:
    """Load the rules in the order of their names. The last rule of a name wins."""
    deliveries = []
    found = sorted(LOADER.load(environment, launch).deliveries, key=_name)
    for name, rules in groupby(found, key=_name):
        *losers, winner = rules
        for rule in losers:
            is_hidden = name and rule.spans
            deliveries.append(namesake_of(winner.file, rule.file, rule.when) if is_hidden else rule)
        deliveries.append(winner)
    return Plan([PlanSegment(deliveries)])


_rules = partial(File, role="rule", read=_read, find=_rules_in)
MAIN = File("AGENTS.md", read=_read)
RULES = [
    File(".clinerules", read=_read, find=Environment.find_files),
    _rules(".clinerules/*.md"),
    _rules(".cline/rules/*.md"),
]
HOME_RULES = [
    _rules(f"{top}/*.md") for top in (".cline/rules", "Cline/Rules", "Documents/Cline/Rules")
]
LOADER = Loader(
    [
        Search("launch", [MAIN, *RULES]),
        Search("home", [File(".agents/AGENTS.md", read=_read), *HOME_RULES]),
    ]
)

AGENT = Agent(
    name="cline",
    title="Cline CLI",
    evidence=Evidence("3.0.76"),
    loader=Model(_load, LOADER.files),
    main=MAIN,
    programs=["cline"],
    folders=[".cline", ".clinerules", ".clineignore"],
    misplaced=[
        *near_misses(".clinerules", spared=("workflows", "hooks", "skills")),
        *near_misses(".cline/rules"),
    ],
    capabilities=[
        *code_in(".clinerules/hooks", kind="hook"),
        *code_in(".cline/hooks", kind="hook"),
        *code_in(".cline/plugins", ".js", ".ts"),
        readers.server_file(".cline/mcp.json"),
    ],
)
