"""GitHub Copilot CLI. The facts and their evidence are in docs/agents/copilot.md."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from loadlint.agents.copilot.capabilities import CAPABILITIES
from loadlint.agents.copilot.skills import SKILLS
from loadlint.loading.agent import Agent, Evidence, Misplaced, as_one_file
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Scope, Search
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.instructions.scopes import (
    EVERYTHING,
    in_quotes,
    never_closes,
    plain_keys,
    plain_values,
)
from loadlint.loading.plan import Delivery, When, whole, withheld
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once
from loadlint.text.globs import matcher, plain_braces
from loadlint.text.markdown import code_spans, span_at
from loadlint.text.paths import locate, name_of


@once
def _code(content: Content) -> list[Span]:
    """Return the fenced blocks and one-line code spans. Indentation and HTML protect no text."""
    found, fence = [], None
    for line in re.finditer(r"(?m)^[ \t]*+(`{3,}|~{3,})?.*", content.text):
        if fence is None and line[1]:
            fence = line
        elif fence is None and "`" in line[0]:
            found += code_spans(content.text, Span(*line.span()))
        elif fence and line[1] and line[1].startswith(fence[1]):
            found.append(Span(fence.start(), line.end()))
            fence = None
    return [*found, Span(fence.start(), len(content.text))] if fence else found


@once
def _mentions(content: Content) -> list[Mention]:
    found = []
    for token in re.finditer(r"@(?<![\w.+-]@)([^\s<>)\"'`@]+)", content.text):
        path = token[1].rstrip(".,:;!?]}")
        if "." in path and not span_at(_code(content), token.start()):
            found.append(Mention(path, Span(token.start(), token.start(1) + len(path))))
    return found


@once
def _globs(content: Content) -> tuple[str, ...]:
    globs = plain_values(content, "applyTo") or plain_values(content, "paths")
    return () if EVERYTHING & set(globs) else tuple(globs)


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """Each glob is tried on the path and on the file's name. One `!` glob so matches nearly all."""
    written = (re.sub(r"(?<!\\)\(", r"\\(", plain_braces(g.removeprefix("./"))) for g in globs)
    tests = [(matcher(glob.removeprefix("!")), glob.startswith("!")) for glob in written]
    return lambda path: any(
        test(each) != is_negated for test, is_negated in tests for each in (path, name_of(path))
    )


def _read_rule(file: Node, when: When) -> Delivery:
    if {"coding-agent", "cloud-agent"} & set(plain_values(file.content, "excludeAgent")):
        return withheld(file, when, "front-matter", "excludeAgent hides it from the CLI too")
    return whole(file, when)


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    content, keys = file.content, plain_keys(file.content)
    always = "Copilot CLI always loads this file"
    if never_closes(content, "applyTo"):
        message = f"{always}: its front matter never closes"
        yield Fault("applyTo", message, "add --- after the last key")
    elif not {"applyTo", "paths"} & keys.keys():
        for key in keys:
            is_look_alike = re.sub("[_-]", "", key.lower()) in ("applyto", "appliesto", "globs")
            if is_look_alike and set(plain_values(content, key)) - EVERYTHING:
                message = f"{always}: it does not know the key `{key}`"
                yield Fault(key, message, "name the key `applyTo`")
    for glob in _globs(content):
        never = f"`{glob}` never matches in Copilot CLI"
        if glob.startswith("!"):
            message = (
                f"`{glob}` excludes nothing in Copilot CLI: it makes every read load this file"
            )
            yield Fault(glob, message, "remove it, and name only the files that the rule is for")
        elif re.search(r"[@?*+!]\(.*\)", glob) and "/(" not in glob:
            yield Fault(glob, f"{never}: it has no extended globs", "use braces, as in `*.{ts,js}`")
        elif glob[0] in "\"'" or glob[-1] in "\"'":
            remedy = "put one pair of quotes around the whole value"
            yield Fault(glob, f"{never}: the quote is part of the pattern", remedy)
        elif (path := locate("", glob)) and environment.look(path).kind == "folder":
            remedy = f"write `{glob.rstrip('/')}/**`"
            yield Fault(glob, f"{never}: it names a folder, not files", remedy)


def _with_right_ending(path: str) -> str:
    return re.sub(r"(?i)([._-]instructions?)?\.md$", ".instructions.md", path)


def _drops(file: Node) -> str:
    return "it drops imports over 1 MiB" if file.content.size > 1024 * 1024 else ""


def _scope_keys(globs: Sequence[str]) -> dict[str, str]:
    return {"applyTo": " " + in_quotes(",".join(globs))}


SCOPE = Scope(_globs, _matcher, _audit, from_root=True, write=_scope_keys)
_file = partial(File, find=Environment.find_in_any_case)
_rule = partial(_file, role="rule", read=_read_rule, scope=SCOPE, imports=False)
MAIN = _file(".github/copilot-instructions.md", own=True)
AGENTS, CLAUDE, GEMINI = _file("AGENTS.md"), _file("CLAUDE.md"), _file("GEMINI.md", imports=False)
NESTED = [MAIN, AGENTS, CLAUDE, _file(".claude/CLAUDE.md"), GEMINI]
RULES = [
    _rule(".github/instructions/**.instructions.md", own=True),
    # They are written for Claude Code, whose audit covers them.
    _rule(".claude/rules/**.md", scope=SCOPE._replace(audit=lambda environment, file: ())),
]
_at_home = partial(Search, "home", moved_by="COPILOT_HOME")

AGENT = Agent(
    name="copilot",
    title="Copilot CLI",
    evidence=Evidence("1.0.102"),
    loader=Loader(
        [
            _at_home([_file(".copilot/copilot-instructions.md")]),
            Search("root", [MAIN]),
            Search("launch", [MAIN]),
            Search("root", [AGENTS, CLAUDE, GEMINI]),
            Search("launch", [AGENTS, CLAUDE, GEMINI]),
            Search("between", NESTED),
            _at_home([_rule(".copilot/instructions/**.instructions.md")]),
            Search("root", RULES),
            Search("launch", RULES),
            Search("read", NESTED, order="up", same="text-in-folder"),
            Search("read", RULES, order="up"),
        ],
        Imports(_mentions, hops=8, from_target="on-read", drops=_drops),
        same="text",
    ),
    main=MAIN,
    programs=["copilot"],
    skills=SKILLS,
    misplaced=[
        as_one_file(".github/instructions", "rules.instructions.md"),
        Misplaced(
            ".github/instructions/**.md", "reads only *.instructions.md there", _with_right_ending
        ),
        Misplaced("/copilot-instructions.md", "reads that name only in .github", MAIN.pattern),
    ],
    misplaced_at_home=lambda environment: environment.home_path(".copilot/AGENTS.md"),
    capabilities=CAPABILITIES,
)
