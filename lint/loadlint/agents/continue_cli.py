"""Continue CLI. The facts and their evidence are in docs/agents/continue.md."""

import re
from itertools import islice

from loadlint.loading.agent import Agent, Evidence, near_misses
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.instructions.scopes import MENTION
from loadlint.loading.plan import Delivery, Reason, When, on_request, whole, without_head
from loadlint.snapshot.node import Node
from loadlint.text.keys import parse_keys
from loadlint.text.settings import read_yaml

# The editor extensions are documented to load such a rule, so it is only a note.
CONDITIONAL = Reason(
    "front-matter",
    "unlike the editor extensions, it loads only the rules that always apply",
    help="add `alwaysApply: true` if the CLI must have it",
    max_severity="note",
)


def _read_rule(file: Node, when: When) -> Delivery:
    """Front matter lies between the first two --- lines, wherever they stand, if that is YAML."""
    text = file.content.text
    dashes = list(islice(re.finditer(r"(?m)^---[ \t\r]*$", text), 2))
    if len(dashes) < 2:
        return whole(file, when)
    keys = parse_keys(text[dashes[0].end() : dashes[1].start()].replace("\r\n", "\n"))
    if keys.error or keys.repeated:
        return whole(file, when)
    if keys.table.get("invokable"):
        return on_request(file, MENTION)
    is_scoped = any(keys.table.get(key) not in (None, "", False) for key in ("globs", "regex"))
    if keys.table.get("alwaysApply", not is_scoped) is not True:
        return Delivery(file, when=when, reason=CONDITIONAL)
    return without_head(file, when, dashes[1].end(), bool(keys.table))


NAMES = [File("AGENTS.md"), File("AGENT.md"), File("CLAUDE.md"), File("CODEX.md")]
RULES = [File(".continue/rules/**.md", "rule", read=_read_rule)]

AGENT = Agent(
    name="continue",
    title="Continue CLI",
    evidence=Evidence("1.5.47"),
    loader=Loader(
        [
            Search("launch", NAMES, pick="first-in-folder"),
            Search("launch", RULES, same="trimmed"),
            Search("home", RULES, same="trimmed"),
        ]
    ),
    main=NAMES[0],
    programs=["cn"],
    folders=[".continue"],
    misplaced=near_misses(".continue/rules", is_flat=False),
    misplaced_at_home=lambda environment: environment.home_path(".continue/AGENTS.md"),
    capabilities=[
        CapabilityFile(".continue/settings.json", {"hooks": readers.hooks}),
        readers.server_file(".continue/mcpServers/*.json"),
        CapabilityFile(".continue/mcpServers/*.yaml", {"mcpServers": readers.servers}, read_yaml),
    ],
)
