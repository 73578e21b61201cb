"""Kilo CLI, a fork of OpenCode. The facts and their evidence are in docs/agents/kilo.md."""

import re
from functools import partial

from loadlint.agents.opencode.capabilities import files_of
from loadlint.loading.agent import Agent, Evidence, Settings, near_misses
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import code_in
from loadlint.loading.environment import Environment
from loadlint.loading.files import File, Search, only_inside
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.instructions.config_files import Configs
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.plan import Delivery, Reason, When, dropped, whole
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span
from loadlint.text.globs import matcher
from loadlint.text.paths import locate, name_of, parent

ESCAPE = "put a $ before the brace"
MODES = ("", "-code", "-architect", "-ask", "-debug", "-orchestrator")  # all load in any mode


def _tokens(kind: str, content: Content) -> list[Mention]:
    """Find each `{kind:...}`, in code too, but for those after a `$` or on a `//` line."""
    if f"{{{kind}:" not in content.text:
        return []
    opening = rf"\{{{kind}:"
    found = re.finditer(
        rf"(?m)^[ \t]*+//.*|(?<!\$){opening}((?:(?!{opening})[^}}])++)\}}", content.text
    )
    return [Mention(token[1], Span(*token.span())) for token in found if token[1]]


def _read(file: Node, when: When) -> Delivery:
    for _, span in _tokens("env", file.content):
        detail = f"it takes `{file.content.slice(span)[:60]}` for a variable, which it forbids"
        return dropped(file, when, "blocked", detail, ESCAPE, span)
    for path, span in _tokens("file", file.content):
        if path.startswith("..") and locate(parent(file.path), path) is None:
            detail = f"`{path[:60]}` lies outside the project, and is taken to exist"
            reason = Reason("blocked", detail, help=ESCAPE, at=span, max_severity="warning")
            return Delivery(file, when=when, reason=reason)
    return whole(file, when)


def _read_rule(file: Node, when: When) -> Delivery:
    if not matcher(name_of(file.path))(name_of(file.path)):
        remedy = "take the brackets out of the file's name"
        return dropped(file, when, "place", "it takes the file's name for a glob", remedy)
    return _read(file, when)


def _apply(environment: Environment, loader: Loader, folder: str) -> Loader | str:
    changed = CONFIGS.apply(environment, loader, folder)
    root = environment.git_root(folder)
    if isinstance(changed, str) or root == "":
        return changed
    outside = Reason("place", "it lies outside the repository or, without one, the launch folder")
    in_root = only_inside(folder if root is None else root, outside, by_target=True)
    searches = [s if s.where == "home" else s._replace(filter=in_root) for s in changed.searches]
    return changed._replace(searches=searches)


def _as_new(path: str) -> str:
    return path.replace(".kilocode/", ".kilo/")


INCLUDES = Imports(
    partial(_tokens, "file"), hops=1, in_place=True, on_failure="eaten", same=None, escape=ESCAPE
)
_file = partial(File, read=_read, includes=INCLUDES)
_rules = partial(_file, role="rule", read=_read_rule, follows_links=False)
NAMES = [_file("AGENTS.md"), _file("CLAUDE.md"), _file("CONTEXT.md", "fallback")]
RULES = [
    file
    for mode in MODES
    for file in (
        _rules(f".kilo/rules{mode}/*.md"),
        _rules(f".kilocode/rules{mode}/*.md"),
        _file(f".kilocoderules{mode}", own=True),
    )
]
GLOBAL = [File(".config/kilo/AGENTS.md"), File(".claude/CLAUDE.md")]
GLOBAL_RULES = [rules._replace(read=whole, includes=None) for rules in RULES[:2]]
OWN_CONFIGS = ("kilo.json", "kilo.jsonc")
ALL_CONFIGS = (*OWN_CONFIGS, "opencode.json", "opencode.jsonc")
INNER_CONFIGS = tuple(f"{top}/{name}" for top in (".kilo", ".kilocode") for name in ALL_CONFIGS)
CONFIGS = Configs(
    "Kilo CLI", ".config/kilo", ALL_CONFIGS, INNER_CONFIGS, listed=_file(""), is_strict=False
)

CAPABILITIES = [
    *files_of(OWN_CONFIGS + INNER_CONFIGS, ".kilo"),
    *code_in(".kilocode/plugin", ".js", ".ts"),
    *(readers.server_file(f"{folder}/mcp.json") for folder in (".kilo", ".kilocode")),
]

AGENT = Agent(
    name="kilo",
    title=CONFIGS.title,
    evidence=Evidence("7.7.9"),
    loader=Loader(
        [
            Search("home", GLOBAL, pick="first-name"),
            Search("chain", NAMES, pick="first-name", order="up"),
            Search("home", GLOBAL_RULES, known_as=_as_new),
            Search("launch", RULES, known_as=_as_new),
            Search("read", NAMES, pick="first-in-folder", order="up"),
        ],
        root="git-or-project",
        reaches=str.startswith,  # plain prefixes, so `app-web` counts as inside `app`
        sends_what_is_read=False,
    ),
    main=NAMES[0],
    programs=["kilo", "kilocode"],
    folders=[".kilo", ".kilocode"],
    settings=Settings(OWN_CONFIGS + INNER_CONFIGS, CONFIGS.audit, _apply, CONFIGS.named_files),
    misplaced=[*near_misses(".kilo/rules"), *near_misses(".kilocode/rules")],
    capabilities=CAPABILITIES,
)
