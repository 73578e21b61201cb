"""Kiro, from its documentation alone. See docs/agents/kiro.md."""

import re
from collections.abc import Iterator, Sequence

from loadlint.loading.agent import Agent, Evidence
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Scope, Search
from loadlint.loading.instructions.loader import Loader, anywhere
from loadlint.loading.instructions.scopes import (
    MENTION,
    REQUEST,
    any_glob_or_name,
    in_quotes,
    plain_value,
    plain_values,
)
from loadlint.loading.plan import Delivery, When, body_of, dropped, on_request
from loadlint.snapshot.node import Node
from loadlint.text.content import Content

NEEDS = {"fileMatch": ("fileMatchPattern",), "auto": ("name", "description")}


def _globs(content: Content) -> tuple[str, ...]:
    is_scoped = plain_value(content, "inclusion") == "fileMatch"
    return tuple(plain_values(content, "fileMatchPattern")) if is_scoped else ()


def _scope_keys(globs: Sequence[str]) -> dict[str, str]:
    patterns = ", ".join(map(in_quotes, globs))
    return {"inclusion": " fileMatch", "fileMatchPattern": f" [{patterns}]"}


def _read_rule(file: Node, when: When) -> Delivery:
    mode = plain_value(file.content, "inclusion")
    for key in NEEDS.get(mode, ()):
        if not plain_values(file.content, key):
            detail, remedy = f"`inclusion: {mode}` needs the key `{key}`", f"add a `{key}:` line"
            return dropped(file, when, "front-matter", detail, remedy)
    if mode in ("auto", "manual"):
        return on_request(file, REQUEST if mode == "auto" else MENTION)
    return body_of(file, when)


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    late = r"\ufeff?\s++---\s*\n(?:\w+:.*\n){0,8}?inclusion: *['\"]?(?:fileMatch|manual|auto)"
    if re.match(late, file.content.text):
        message = "Kiro always loads this file: its front matter does not start on line 1"
        yield Fault("inclusion", message, "remove the blank lines above it")


MAIN = File("AGENTS.md")
SCOPE = Scope(_globs, any_glob_or_name, _audit, from_root=True, write=_scope_keys)
STEERING = [File(".kiro/steering/**.md", "rule", read=_read_rule, scope=SCOPE)]

SUBAGENT = {
    "hooks": readers.hooks,
    "mcpServers": readers.servers,
    **dict.fromkeys(["tools", "allowedTools", "toolsSettings"], readers.permissions()),
}
CAPABILITIES = [
    readers.server_file(".kiro/settings/mcp.json"),
    *(CapabilityFile(f".kiro/hooks/*{end}", {"": readers.hooks}) for end in (".json", ".hook")),
    CapabilityFile(".kiro/agents/*.json", SUBAGENT),
]

AGENT = Agent(
    name="kiro",
    title="Kiro (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [
            Search("home", STEERING),
            Search("root", STEERING),
            Search("chain", [MAIN]),
            Search("read", [MAIN]),
        ],
        same="real",
        root="project",
        reaches=anywhere,
        assumptions=(
            "unverified: modelled from Kiro's documentation, not from a recording",
            "the project root is the open workspace, and the default agent runs",
        ),
    ),
    main=MAIN,
    programs=["kiro", "kiro-cli"],
    folders=[".kiro"],
    opens_mentions=True,
    capabilities=CAPABILITIES,
)
