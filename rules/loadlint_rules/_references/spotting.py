"""Finds the paths, commands and names that a text mentions, without the Markdown parser.

Nearly every mention is sound, so each distinct one is found first, and its places only on demand.
"""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import name_of
from loadlint_rules._references.context import fence_at
from loadlint_rules._references.places import PLACEHOLDER

LONGEST_WORD, MOST_MENTIONS = 1000, 2000
PART = r"(?:[\w.@+-]|(?<=/)\[{1,2}[\w.]+\]{1,2}|(?<=/)\(\w+\)(?=/))"
# What stands beside a path may make it the tail of an address, or a part of a pattern.
PATH = rf"(?<![\w.@+:~$}}>%\\/-])(?:(?<!\*)|(?=[^\W_]))(?:{PART}|/)++(?![<{{$]|(?<=[/._-])\*)"
FILE_NAME = r"[\w.+-]*\.[a-z]\w{0,9}|[A-Z]\w*file"
NO_PATH = rf"^[./]*$|^/[\w-]+$|//|{PLACEHOLDER}"
SLASH_COMMAND = r"(?<![^`(\"*])/[a-z][\w-]*(?::[\w-]+)*(?![\w/<{-]|[.:]\w)"
BY_NAME = r"(?<=[`*])\$?([a-z][\w-]+)[`*]+\Z"
WHERE_FLAGS = {
    "npm": ("-w", "--workspace", "--prefix"),
    "pnpm": ("--filter", "-F", "-C", "--dir"),
    "yarn": ("workspace", "--cwd"),
    "bun": ("--filter", "--cwd"),
    "make": ("-C", "-f"),
    "just": ("-f", "--justfile"),
}
OWN_COMMANDS = {*"install add remove update exec dlx x publish pack audit link create".split()}


class Command(NamedTuple):
    """A call of a package script, or of a make or just target."""

    tool: str
    name: str
    where: str  # the workspace or folder that a flag names
    written: str  # as far as the name and that flag


def _body(content: Content) -> str:
    """Return the text without its front matter, whose paths `bad-scope` reads."""
    return content.text[markdown.body_start(content) : markdown.PARSED]


@once
def _words(content: Content) -> list[str]:
    lines = [line for line in _body(content).split("\n") if "/" in line or "`" in line]
    words = dict.fromkeys(" ".join(lines).split())
    return [word for word in words if ("/" in word or "`" in word) and len(word) <= LONGEST_WORD]


@once
def paths(content: Content) -> list[str]:
    """Return each word that may be a path. The targets of links are left to `stale-link`."""
    words = (word for word in _words(content) if "/" in word or "." in word or "file" in word)
    return list(dict.fromkeys(chain.from_iterable(map(_paths_in, words))))[:MOST_MENTIONS]


@lru_cache(1 << 14)
def _paths_in(word: str) -> tuple[str, ...]:
    found = []
    # Outside backticks, Chinese or Japanese words may touch a path on either side.
    for match in re.finditer(PATH, word.partition("](")[0], 0 if "`" in word else re.ASCII):
        written, is_code = match[0].rstrip("."), word.endswith("`", 0, match.start())
        if "/" not in written and not is_code:
            continue
        is_file = re.fullmatch(FILE_NAME, name_of(written).lstrip("@"))
        is_path = (is_file or written[:1] != "@") if "/" in written else is_file
        if is_path and not re.search(NO_PATH, written):
            found.append(written)
    return tuple(found)


def places_of(content: Content, written: str) -> list[Span]:
    """Return where a path, a name or a command stands as a whole, outside any link."""
    found = []
    text, start = content.text, markdown.body_start(content)
    while (start := text.find(written, start, markdown.PARSED)) >= 0:
        span = Span(start, start + len(written))
        before, after = text[max(start - 6, 0) : start], text[span.end : span.end + 6]
        is_part = re.search(r"(?a)(?:[\w.@+:~}>%\\/-]|\]\(<?|\]: )\Z", before) or re.match(
            r"(?a)[\w/<{$@+-]|[.:][A-Za-z]|[`*]*\]\(", after
        )
        if not is_part:
            found.append(span)
        start = span.end
    return found


def ends_a_path(content: Content, written: str) -> bool:
    """Return True if the text also has a longer path with this end."""
    text = content.text
    return text.count("/" + written, 0, markdown.PARSED) > text.count(
        "./" + written, 0, markdown.PARSED
    )


def in_code(content: Content, spans: list[Span]) -> list[Span]:
    def is_in_code(offset: int) -> bool:
        start = max(content.line_span(content.line_of(offset)).start, offset - LONGEST_WORD)
        return content.text.count("`", start, offset) % 2 == 1 or bool(fence_at(content, offset))

    return [span for span in spans if is_in_code(span.start)]


@once
def commands(content: Content) -> list[Command]:
    text = _body(content)
    lines = (
        line for tool in WHERE_FLAGS for line in re.findall(rf"{tool} [^\n`#;&|]{{1,300}}", text)
    )
    return list(dict.fromkeys(filter(None, map(_command, dict.fromkeys(lines)))))[:MOST_MENTIONS]


@lru_cache(1 << 12)
def _command(line: str) -> Command | None:
    found = list(re.finditer(r"\S+", line))
    words = [word[0].strip("'\"") for word in found]
    tool, where, name_at, skipped = words[0], "", 0, 0
    for at, word in enumerate(words[1:], 1):
        flag, _, value = word.partition("=")
        if word == "--":
            break
        if flag in WHERE_FLAGS[tool]:
            where, skipped = value or "".join(words[at + 1 : at + 2]), at + (not value)
        elif not name_at and at > skipped and not re.match(r"-|run(?:-script)?$|\w+=|\d+$", word):
            name_at = at
    name = words[name_at]
    is_script = (
        tool != "npm" or {"run", "run-script"} & {*words[:name_at]} or name in ("test", "start")
    )
    own = OWN_COMMANDS | {"test", "build"} if tool == "bun" else OWN_COMMANDS
    is_own = name in own and tool in ("pnpm", "yarn", "bun") and "run" not in words
    if not name_at or not is_script or is_own or not re.fullmatch(r"[A-Za-z][\w:.-]*\w", name):
        return None
    return Command(
        tool, name, where, line[: found[min(max(name_at, skipped), len(found) - 1)].end()]
    )


def typed(content: Content, command: Command) -> list[Span]:
    """Return where a command starts some code, since "make sure" is no command."""
    spans = in_code(content, places_of(content, command.written))
    starts = re.compile(r"(?:`|\n[ \t]*(?:\$ )?|&& |\bsudo |\w=\S* )\Z")
    return [
        span for span in spans if starts.search(content.text, max(span.start - 20, 0), span.start)
    ]


@once
def names(content: Content) -> dict[str, list[Span]]:
    """Return the slash commands, and with its places each name of a skill or subagent."""
    slashed = (word for word in _words(content) if "/" in word[:4])
    found: dict[str, list[Span]] = {
        n: [] for word in slashed for n in re.findall(SLASH_COMMAND, word)
    }
    for mark in "`*":
        for cue in re.finditer(
            rf"\{mark} (?:skill|subagent|agent)\b", content.text[: markdown.PARSED]
        ):
            start = max(cue.start() - 80, 0)
            if name := re.compile(BY_NAME).search(content.text, start, cue.start() + 1):
                found.setdefault(name[1], []).append(Span(*name.span(1)))
    return found
