"""Antigravity, from its documentation alone. See docs/agents/antigravity.md."""

import re
from functools import partial

from loadlint.loading.agent import Agent, Evidence, near_misses
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.environment import Environment
from loadlint.loading.files import File, Search
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.instructions.scopes import BY_TRIGGER, TRIGGERS, plain_value, read_by_trigger
from loadlint.loading.limits import Limit
from loadlint.loading.plan import Delivery, When, body_of, dropped
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once
from loadlint.text.markdown import code, span_at
from loadlint.text.paths import join, locate
from loadlint.text.settings import Parsed, read_jsonc, span_of, strings


@once
def _mentions(content: Content) -> list[Mention]:
    tokens = re.finditer(r"@\[[^\[\]\n]*+\]\(([^\s()]++)\)", content.text)
    return [Mention(t[1], Span(*t.span())) for t in tokens if not span_at(code(content), t.start())]


def _read_rule(file: Node, when: When) -> Delivery:
    if plain_value(file.content, "trigger") in TRIGGERS:
        return read_by_trigger(file, when)
    remedy = f"set `trigger` in its front matter to one of {', '.join(TRIGGERS)}"
    at = span_of(file.content, "trigger:")
    return dropped(file, when, "front-matter", "it has no valid trigger", remedy, at)


def _registered(environment: Environment, folder: str, pattern: str) -> list[Node]:
    """Return the rules that the entries of a rules.json name."""
    manifest = environment.look(join(folder, pattern))
    entries = read_jsonc(manifest.content).get("entries") if manifest.is_file else None
    found = []
    for entry in map(Parsed, entries if isinstance(entries, list) else ()):
        for path in filter(None, (locate(folder, each) for each in strings(entry.get("path")))):
            names = strings(entry.get("include_only")) or environment.children(path)
            excluded = strings(entry.get("exclude"))
            inner = (locate(path, name) for name in names if name not in excluded)
            found += environment.present("", [path, *filter(None, inner)])
    return [file for file in found if file.is_file and file.path.endswith(".md")]


LIMIT = Limit(24_000, "bytes", "Antigravity's documented limit for a file is 24,000 bytes")
INCLUDES = Imports(_mentions, hops=1, in_place=True, same=None, read=body_of)
_file = partial(File, includes=INCLUDES, limit=LIMIT)
_rules = partial(_file, role="rule", read=_read_rule, scope=BY_TRIGGER)
NAMES = ("AGENTS.md", "GEMINI.md")
FILES = [
    *(_file(folder + name) for folder in ("", ".agents/") for name in NAMES),
    _rules(".agents/rules/*.md", sign=lambda file: bool(plain_value(file.content, "trigger"))),
    _rules(".agent/rules/*.md"),
    _rules(".agents/rules.json", find=_registered),
]
GLOBAL = [_file(folder + name) for folder in (".gemini/", ".gemini/config/") for name in NAMES]

AGENT = Agent(
    name="antigravity",
    title="Antigravity (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [Search("home", [*GLOBAL, _rules(".gemini/config/rules/*.md")]), Search("chain", FILES)],
        same="real",
        assumptions=["unverified: modelled from Antigravity's documentation, not from a recording"],
    ),
    main=FILES[0],
    programs=["agy", "antigravity"],
    # Many tools share .agents, and its rules folder too.
    folders=[".agent/rules", ".agent/workflows", ".agents/GEMINI.md"],
    opens_mentions=True,
    misplaced=[*near_misses(".agents/rules"), *near_misses(".agent/rules")],
    capabilities=[
        CapabilityFile(".agents/hooks.json", {"": readers.hooks}),
        readers.server_file(".agents/mcp_config.json"),
    ],
)
