"""Capabilities in words and as JSON, for `lint compare` and `lint context`."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from loadlint.project.capabilities import Grant
from loadlint.text.phrases import and_list

HEADING = "What the agents will run or may do"
# In the order in which a reviewer should see them.
NOUNS = {
    "hook": "hook",
    "mcp-server": "MCP server",
    "plugin": "plugin",
    "permission": "permission",
    "environment": "variable",
    "inline-command": "inline command",
    "script": "script",
}
RISKS = {
    "download": "it downloads and runs code",
    "every-command": "it allows every command",
    "endpoint": "it sends the model's requests to another server",
}
DENIALS = r"(?i)den(?:y|ied)|disallow|exclude\b|forbidden"
JOINED = 300  # characters of permissions or variables that share a line

Told = tuple[str, Grant, str]  # an event, a capability, and a note on it


def as_json(grant: Grant) -> dict[str, Any]:
    return {
        "kind": grant.capability.kind,
        "path": grant.file.real,
        "line": grant.line,
        "agents": [agent.name for agent in grant.holder.agents],
        "text": grant.text,
    }


def listing(grants: Iterable[Grant], unread: Iterable[tuple[str, str]]) -> list[str]:
    """Return the lines of `lint context` and of the page, the unread files first."""
    lines = capability_lines([("", grant, "") for grant in grants])
    return [*(f"unread {path}: {why}" for path, why in unread), *(words for _, words in lines)]


def capability_lines(found: Sequence[Told]) -> Iterator[tuple[str, str]]:
    """Yield each event with a line. Risks come first, then settings, then what skills bring."""
    together: dict[Hashable, list[Told]] = {}
    for at, (event, grant, note) in enumerate(sorted(found, key=lambda each: _rank(each[1]))):
        capability = grant.capability
        is_short = (
            capability.kind in ("permission", "environment") and not note and not _risk(grant)
        )
        label = capability.label if capability.kind == "permission" else ""
        key = (event, grant.file.real, capability.kind, label) if is_short else at
        together.setdefault(key, []).append((event, grant, note))
    for group in together.values():
        start = size = 0
        for at, (event, grant, note) in enumerate(group, 1):
            size += len(grant.capability.detail or grant.capability.label) + 2
            if size > JOINED or at == len(group):
                yield event, _line([each for _, each, _ in group[start:at]], note)
                start, size = at, 0


def _risk(grant: Grant) -> str:
    return RISKS[risk] if (risk := grant.risk) and not grant.capability.is_minor else ""


def _rank(grant: Grant) -> tuple[bool, bool, int]:
    return not _risk(grant), grant.holder.declared.is_page, list(NOUNS).index(grant.capability.kind)


def _line(grants: list[Grant], note: str) -> str:
    first = grants[0]
    kind, noun = first.capability.kind, NOUNS[first.capability.kind]
    if kind == "permission" and re.search(
        DENIALS, first.label if first.capability.is_item else first.detail
    ):
        noun = "denial"
    what = first.text
    if grants[1:] and kind == "permission":
        noun, what = f"{noun}s", f"{first.label}: {', '.join(g.detail for g in grants)}"
    elif grants[1:]:
        noun, what = f"{noun}s", ", ".join(grant.text for grant in grants)
    what = re.sub(r"^(?:permission|plugin)s?(?:\.|: )", "", what)  # the noun says that
    who = and_list(agent.product for agent in first.holder.agents)
    is_whole_file = first.file.real in (first.capability.label, first.capability.detail)
    where = "" if is_whole_file else f"{first.file.real}:{first.line}, "
    notes = "".join(f"; {each}" for each in (note, _risk(first)) if each)
    return f"{noun} {what} ({where}for {who}{notes})"
