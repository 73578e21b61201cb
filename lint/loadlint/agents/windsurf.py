"""Windsurf, now Devin Desktop with its agent Devin Local, from its documentation alone."""

from functools import partial

from loadlint.loading.agent import Agent, Evidence, as_one_file
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.files import File, Scope, Search
from loadlint.loading.instructions.loader import Loader, anywhere
from loadlint.loading.instructions.scopes import (
    MENTION,
    REQUEST,
    any_glob_or_name,
    plain_value,
    plain_values,
    read_by_trigger,
    trigger_keys,
)
from loadlint.loading.limits import Limit
from loadlint.loading.plan import Delivery, When, body_of, on_request
from loadlint.snapshot.node import Node
from loadlint.text.content import Content

ADVICE = "users measured Windsurf's limit as 16,384 bytes, though its changelog says 32 KiB"
_file = partial(File, limit=Limit(16_384, "bytes", ADVICE))


def _trigger(content: Content) -> str:
    """Without a `trigger`, the other keys decide when a rule applies."""
    implied = {"globs": "glob", "description": "model_decision"}
    given = (trigger for key, trigger in implied.items() if plain_values(content, key))
    return plain_value(content, "trigger") or next(given, "manual")


def _globs(content: Content) -> tuple[str, ...]:
    is_scoped = _trigger(content) == "glob"
    return (
        tuple(plain_values(content, "globs") or plain_values(content, "glob")) if is_scoped else ()
    )


def _read_rule(file: Node, when: When) -> Delivery:
    if plain_value(file.content, "trigger"):
        return read_by_trigger(file, when)
    if _globs(file.content):
        return body_of(file, when)
    return on_request(file, REQUEST if _trigger(file.content) == "model_decision" else MENTION)


SCOPE = Scope(_globs, any_glob_or_name, write=trigger_keys)
_rules = partial(_file, role="rule", read=_read_rule, scope=SCOPE)
_search = partial(Search, known_as=lambda path: path.replace(".windsurf/", ".devin/"))
MAIN = _file("AGENTS.md")
NAMES = [MAIN, _file("AGENT.md"), _file("CLAUDE.md"), _file("AGENTS.local.md", "personal")]
RULES = [_rules(".devin/rules/*.md"), _rules(".windsurf/rules/*.md")]

CAPABILITIES = [
    CapabilityFile(
        ".devin/config.json",
        {
            "permissions": readers.permissions(),
            "mcpServers": readers.servers,
            "hooks": readers.hooks,
        },
    ),
    readers.server_file(".devin/mcp_config.json"),
    CapabilityFile(".devin/hooks.v1.json", {"": readers.hooks}),
    CapabilityFile(".windsurf/hooks.json", {"hooks": readers.hooks}),
]

AGENT = Agent(
    name="windsurf",
    title="Windsurf (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [
            Search("home", [_file(".config/devin/AGENTS.md"), _file(".claude/CLAUDE.md")]),
            Search("root", [_file(".windsurfrules", own=True)]),
            Search("chain", NAMES),
            _search("chain", RULES),
            Search("read", NAMES),
            _search("read", RULES),
        ],
        same="real",
        root="project",
        reaches=anywhere,
        assumptions=(
            "unverified: modelled from Devin's documentation, not from a recording",
            "the project root is the open workspace, and the agent works in the launch folder",
        ),
    ),
    main=MAIN,
    programs=["windsurf"],
    folders=[".windsurf", ".devin/rules"],  # the rest of .devin serves the cloud agent too
    misplaced=[as_one_file(".windsurf/rules", "rules.md")],
    opens_mentions=True,
    capabilities=CAPABILITIES,
)
