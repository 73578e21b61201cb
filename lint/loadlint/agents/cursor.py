"""Cursor, from the loader in its SDK and from its documentation. See docs/agents/cursor.md."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from loadlint.agents.claude.capabilities import BORROWED, HOOK_FILE, PLUGIN
from loadlint.loading.agent import Agent, Evidence, Misplaced, as_one_file
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault, File, Scope, Search
from loadlint.loading.instructions.loader import Loader, anywhere
from loadlint.loading.instructions.scopes import (
    MENTION,
    REQUEST,
    any_glob,
    keys_in,
    plain_values,
    unquote,
    with_commas,
)
from loadlint.loading.limits import Limit
from loadlint.loading.plan import Delivery, Omission, Reason, When, dropped, on_request, whole
from loadlint.loading.skills.documented import described
from loadlint.loading.skills.skill import Skill, Skills, skills_in
from loadlint.snapshot.node import Node
from loadlint.text.content import BOM, Content, Span, once
from loadlint.text.globs import split_commas
from loadlint.text.patterns import GitPatterns

UNREAD_LIST = r"""\[.*\]|"[^"]*",.*|'[^']*',.*"""
BARE = "write bare patterns with commas between them: `globs: src/**/*.ts, lib/**`"


class _Rule(NamedTuple):
    end: int  # of the front matter; 0 without any
    always: str  # as written
    description: str
    globs: str
    items: list[str]  # the indented list below `globs`


@once
def _rule(content: Content) -> _Rule:
    """The front matter ends at the next three dashes, wherever they stand."""
    matter = re.match(r"(?s)\ufeff?\s*+---(.*?)---", content.text)
    keys = keys_in(re.sub(r"(?m)^- .*", "", matter[1]) if matter else "")
    always, description = (keys.get(key, ("", []))[0] for key in ("alwaysApply", "description"))
    end = matter.end() if matter else 0
    return _Rule(end, always.partition(" #")[0], description, *keys.get("globs", ("", [])))


def _globs(content: Content) -> tuple[str, ...]:
    rule = _rule(content)
    if rule.always == "true" or re.fullmatch(UNREAD_LIST, rule.globs):
        return ()
    return (*split_commas(unquote(rule.globs)), *map(unquote, rule.items))


def _scope_keys(globs: Sequence[str]) -> dict[str, str]:
    return {"globs": with_commas(globs), "alwaysApply": " false"}


def _read_rule(file: Node, when: When) -> Delivery:
    content, rule = file.content, _rule(file.content)
    if not rule.end and content.text.startswith("---", content.trim(content.whole).start):
        detail, remedy = "its front matter never closes", "add --- after the last key"
        return dropped(file, when, "front-matter", detail, remedy)
    if not rule.end:
        remedy = "start the file with front matter: a `description`, `globs` or `alwaysApply`"
        return dropped(file, when, "front-matter", "it has no front matter", remedy)
    if rule.always == "true" or _globs(content):
        return whole(file, when, [Omission(Span(0, rule.end), Reason("front-matter"))])
    return on_request(file, REQUEST if rule.description else MENTION)


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    content, rule = file.content, _rule(file.content)
    if not rule.end or rule.always == "true":
        return
    matter, globs = content.text[: rule.end], rule.globs
    later_key = re.compile(r".*\n(?:\w+:.*\n){0,8}?(?:globs:[ \t]*\S|alwaysApply: *true)")
    if not matter.endswith("\n---") and later_key.match(content.text, rule.end):
        message = "Cursor ends the front matter at these dashes, and misses the keys below"
        yield Fault(Span(rule.end - 3, rule.end), message, "take the dashes out of the value")
    elif rule.always.lower() == "true":
        message = f"Cursor does not always load this rule: it takes `{rule.always}` for text"
        yield Fault(f"alwaysApply: {rule.always}", message, "write `alwaysApply: true`")
    # The SDK, the documentation and users' reports disagree on each of the other forms.
    elif globs in ("[]", '""', "''"):
        return
    elif re.fullmatch(UNREAD_LIST, globs) or re.search(r"\nglobs:\s*\n- ", matter):
        message = "Cursor may never attach this rule: its SDK cannot read this form of list"
        yield Fault("globs", message, BARE, "note")
    elif rule.items or unquote(globs) != globs:
        form = "a list of globs" if rule.items else "quoted globs"
        message = f"Cursor may never attach this rule: users report that {form} failed for them"
        yield Fault("globs", message, BARE, "note")


@remembered
def _ignore_file(environment: Environment) -> GitPatterns:
    lines = environment.look(".cursorignore").content.text.removeprefix(BOM).splitlines()
    return GitPatterns(lines)


def _ignored(environment: Environment, file: Node) -> Reason | None:
    if environment.look(".cursorignore").is_file and _ignore_file(environment).cover(file.path):
        return Reason("setting", ".cursorignore lists it")
    return None


def _read_skill(environment: Environment, skill: Skill) -> Skill:
    skill = described(skill)
    globs = plain_values(skill.file.content, "paths") if skill.listed else []
    return skill._replace(wakes=any_glob(globs)) if globs else skill


OWN_SKILLS = skills_in(".agents/skills", ".cursor/skills")
BORROWED_SKILLS = skills_in(".claude/skills", ".codex/skills")
SKILLS = Skills(
    (
        Search("chain", OWN_SKILLS, order="up"),
        Search("root", BORROWED_SKILLS),
        Search("home", OWN_SKILLS + BORROWED_SKILLS),
        Search("read", OWN_SKILLS),
    ),
    _read_skill,
    root=lambda environment, folder: "",
)
_file = partial(File, limit=Limit(102_400, "bytes", "Cursor's limit of 102,400 bytes is fixed"))
NAMES = [_file("AGENTS.md"), _file("CLAUDE.md"), _file("CLAUDE.local.md", "personal")]
SCOPE = Scope(_globs, any_glob, _audit, write=_scope_keys)
RULES = [File(".cursor/rules/**.mdc", "rule", read=_read_rule, scope=SCOPE)]

RULES_AND_MODES = readers.permissions(r"permissions\.allow: Shell\(\*+\)")
CAPABILITIES = [
    CapabilityFile(".cursor/hooks.json", {"hooks": readers.hooks}),
    readers.server_file(".cursor/mcp.json"),
    CapabilityFile(".cursor/cli.json", {"permissions": RULES_AND_MODES}),
    CapabilityFile(".cursor/permissions.json", {"": RULES_AND_MODES}),
    CapabilityFile(".cursor/sandbox.json", {"": RULES_AND_MODES}),
    CapabilityFile(
        ".cursor/environment.json",
        dict.fromkeys(["install", "start", "terminals"], readers.commands),
    ),
    CapabilityFile(".cursor/worktrees.json", {"*": readers.commands}),
    PLUGIN._replace(pattern=".cursor-plugin/plugin.json", beside=[HOOK_FILE]),
    *BORROWED,
]

AGENT = Agent(
    name="cursor",
    title="Cursor (unverified)",
    evidence=Evidence("1.5.3 SDK", verified=False),
    loader=Loader(
        [
            Search("chain", NAMES, filter=_ignored),
            Search("root", [File(".cursorrules", own=True)]),
            Search("chain", RULES, same="path"),
            Search("read", NAMES, filter=_ignored),
            Search("read", RULES, same="path"),
        ],
        same="trimmed",
        root="project",
        reaches=anywhere,
        assumptions=(
            "unverified: modelled from Cursor's SDK and documentation, not from a recording",
            "the project root is the open workspace, and the agent works in the launch folder",
        ),
    ),
    main=NAMES[0],
    programs=["cursor", "cursor-agent"],
    folders=[".cursor"],
    skills=SKILLS,
    opens_mentions=True,
    misplaced=[
        as_one_file(".cursor/rules", "rules.mdc"),
        Misplaced(".cursor/rules/**.md", "reads only .mdc files there", lambda path: path + "c"),
    ],
    capabilities=CAPABILITIES,
)
