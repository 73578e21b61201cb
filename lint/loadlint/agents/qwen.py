"""Qwen Code, a fork of Gemini CLI. The facts and their evidence are in docs/agents/qwen.md."""

import re
from collections.abc import Callable, Iterator, Sequence

from loadlint.agents.gemini import capabilities as gemini
from loadlint.loading.agent import Agent, Evidence, Settings, home_only, near_misses
from loadlint.loading.capabilities import readers
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Scope, Search, only_inside
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.instructions.scopes import plain_keys, unquote
from loadlint.loading.plan import Delivery, Omission, Reason, When, body_of
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint.text.globs import matcher, split_commas
from loadlint.text.keys import parse_keys
from loadlint.text.paths import join, locate
from loadlint.text.settings import read_jsonc, strings

SETTINGS = ".qwen/settings.json"
UNLISTED = Reason(
    "setting",
    f"context.fileName in {SETTINGS} leaves its name out",
    help="add its name to context.fileName",
)


def _is_code(content: Content, offset: int) -> bool:
    """Return True if the offset is in code. Qwen Code does not look for code inside lists."""
    block = markdown.span_at(markdown.code(content), offset) and markdown.block_at(content, offset)
    return block is not None and block.container != "list_item"


@once
def _mentions(content: Content) -> list[Mention]:
    tokens = re.finditer(r"@(?<![^ \t\r\n]@)([./A-Za-z][^ \t\r\n]*)", content.text)
    return [Mention(t[1], Span(*t.span())) for t in tokens if not _is_code(content, t.start())]


@once
def _globs(content: Content) -> tuple[str, ...]:
    if not (matter := markdown.front_matter(content)):
        return ()
    keys = parse_keys(matter.text.replace("\r\n", "\n"))
    rest, items = plain_keys(content).get("paths", ("", []))
    written = map(unquote, [rest, *items]) if keys.error else strings(keys.table.get("paths"))
    return tuple(filter(None, written))


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    tests = [(matcher(_translated(glob)), bool(re.match(r"!(?!\()", glob))) for glob in globs]
    return lambda path: any(test(path) != is_negated for test, is_negated in tests)


def _translated(glob: str) -> str:
    """Here `[id]` also matches itself, `(a)` is a group, and only `^` negates a class."""
    glob = re.sub(r"^!(?!\()|^\./", "", glob).replace("[!", "[\\!")
    glob = re.sub(r"(?<![\\[])\[(\w+)\]", r"{[\1],\\[\1\\]}", glob)
    glob = re.sub(r"(?<![\\@?*+![])\(", "@(", glob)
    return re.sub(r"^\*\*(?=[^*/])", "**/*", glob)


def _read_rule(file: Node, when: When) -> Delivery:
    text, start = file.content.text, markdown.body_start(file.content)
    comments = markdown.comments(text, Span(start, len(text)))
    return body_of(file, when, [Omission(span, Reason("comment")) for span in comments])


def _audit_rule(environment: Environment, file: Node) -> Iterator[Fault]:
    for glob in _globs(file.content):
        if len(split_commas(glob)) > 1:
            message = f"`{glob}` never matches in Qwen Code: it is one pattern, commas and all"
            yield Fault(glob, message, "write a list, with one pattern in each item")


def _searches(names: Sequence[File]) -> list[Search]:
    found, left_out = [], [file for file in NAMES if file not in names]
    for file in names:
        found += [Search("home", [File(f".qwen/{file.pattern}")]), Search("long-chain", [file])]
    return [
        *found,
        Search("root", [File(".qwen/QWEN.local.md", "personal")]),
        Search("home", RULES, same="path"),
        Search("root", RULES, same="path"),
        Search("long-chain", left_out, filter=only_inside(None, UNLISTED)),
    ]


def _names(environment: Environment, files: Sequence[Node]) -> list[File]:
    settings = (read_jsonc(file.content) for file in files if file.is_file)
    written = (name for each in settings for name in strings(each.get("context", "fileName")))
    paths = filter(None, (locate("", name.strip()) for name in written))
    return [MAIN if path == MAIN.pattern else File(path) for path in paths]


def _apply(environment: Environment, loader: Loader, folder: str) -> Loader:
    for path in (join(folder, SETTINGS), *environment.home_path(SETTINGS)):
        if names := _names(environment, [environment.look(path)]):
            return loader._replace(searches=_searches(names))
    return loader


MAIN = File("QWEN.md", own=True)
NAMES = [MAIN, File("AGENTS.md")]
SCOPE = Scope(_globs, _matcher, _audit_rule, from_root=True)
RULES = [
    File(
        ".qwen/rules/**.md",
        "rule",
        read=_read_rule,
        scope=SCOPE,
        imports=False,
        follows_links=False,
    )
]

CAPABILITY_KEYS = gemini.SETTINGS | {
    "permissions": readers.permissions(r"permissions\.allow: (?:Bash|Shell)(?:\(\*\))?"),
    "tools/approvalMode": readers.permissions(r"\S+: yolo"),
    "tools/core": readers.permissions(),
    "ui/statusLine": readers.commands,
    "env": readers.variables("OPENAI_BASE_URL"),
    "security/auth/baseUrl": readers.endpoint(),
}

AGENT = Agent(
    name="qwen",
    title="Qwen Code",
    evidence=Evidence("0.24.4"),
    loader=Loader(
        _searches(NAMES), Imports(_mentions, hops=5, in_place=True, same=None), same="real"
    ),
    main=MAIN,
    programs=["qwen"],
    folders=[".qwen"],
    settings=Settings([SETTINGS], apply=_apply, names=_names),
    misplaced=[home_only(".qwen/QWEN.md"), *near_misses(".qwen/rules", is_flat=False)],
    capabilities=gemini.files_of("qwen", CAPABILITY_KEYS, "OPENAI_BASE_URL"),
)
