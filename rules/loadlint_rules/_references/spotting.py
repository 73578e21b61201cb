"""Finds the paths, commands and names that a text mentions, without the Markdown parser."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import name_of
from loadlint_rules._references.places import PLACEHOLDER

PATH_LETTERS = string.ascii_letters + string.digits + "_.@+-"
PART = r"(?:[\w.@+-]|\[{1,2}[\w.]+\]{1,2}|\(\w+\)(?=/))"
# Each pattern starts with one fixed character, which keeps the search fast.
FROM_SLASH = re.compile(rf"(?a)/(?:{PART}|/){{0,300}}+")
IN_BACKTICKS = re.compile(r"`([\w.@+/-]{2,300})(?::\d[\d:-]*|::[\w:]+|#[\w-]+)?`")
FILE_NAME = re.compile(r"[\w.+-]*\.[a-z]\w{0,9}|[A-Z]\w*file")
COMMAND_LINE = re.compile(r"[^\n`#;&|]{1,300}")
WHERE_FLAGS = {
    "npm": ("-w", "--workspace", "--prefix"),
    "pnpm": ("--filter", "-F", "-C", "--dir"),
    "yarn": ("workspace", "--cwd"),
    "bun": ("--filter", "--cwd"),
    "make": ("-C", "-f"),
    "just": ("-f", "--justfile"),
}
OWN_COMMANDS = {*"install add remove update exec dlx x publish pack audit link create".split()}
SLASH_COMMAND = re.compile(r"/(?<![^\s`(\"*]/)([a-z][\w-]*(?::[\w-]+)*)(?![\w/<{*-]|[.:]\S)")
BY_NAME = re.compile(r"(?<=[`*])\$?([a-z][\w-]+)[`*]+\Z")
Spots = dict[str, list[Span]]


class Command(NamedTuple):
    """A call of a package script, or of a make or just target."""

    tool: str
    name: str
    where: str = ""  # the workspace or folder that a flag names


@once
def paths(content: Content) -> Spots:
    """Return each word that may be a path, with its places. Links are left to `stale-link`."""
    text, found = content.text[: markdown.PARSED], defaultdict(list)
    body = markdown.body_start(content)  # `bad-scope` reads the paths in front matter
    quoted = {match.start(1): match[1] for match in IN_BACKTICKS.finditer(text, body)}
    for start, written in quoted.items():
        if "/" in written or FILE_NAME.fullmatch(written):
            found[written].append(Span(start, start + len(written)))
    for match in FROM_SLASH.finditer(text, body):
        head = text[max(match.start() - 100, 0) : match.start()]
        start = match.start() - len(head) + len(head.rstrip(PATH_LETTERS))
        written = text[start : match.end()].rstrip(".")
        is_tail = start and text[start - 1] in ":~$}>%\\/" + "*" * (written[0] in "/._-")
        is_head = text.startswith(tuple("<{$" + "*" * (match[0][-1] in "/._-")), match.end())
        is_words = (
            re.fullmatch(r"\w+/\w+|/\w+", written) and text[start - 1 : start] != "`"
        )  # and/or
        if (
            start not in quoted and not is_words and not is_tail and not is_head
        ):  # of a pattern or an address
            found[written].append(Span(start, start + len(written)))
    return {written: spans for written, spans in found.items() if _may_be_path(written)}


def _may_be_path(written: str) -> bool:
    if written.startswith("@") and not FILE_NAME.fullmatch(name_of(written)):
        return False  # a package
    return bool(written.strip("./")) and "//" not in written and not re.search(PLACEHOLDER, written)


@once
def commands(content: Content) -> dict[Command, list[Span]]:
    found = defaultdict(list)
    for match in _calls(content.text[: markdown.PARSED]):
        words = list(re.finditer(r"\S+", match[0]))
        if parsed := _command([word[0].strip("'\"") for word in words]):
            command, last = parsed
            found[command].append(Span(match.start(), match.start() + words[last].end()))
    return found


def _calls(text: str) -> Iterator[re.Match[str]]:
    for tool in WHERE_FLAGS:
        for cue in re.finditer(tool + " ", text):
            before = text[max(cue.start() - 20, 0) : cue.start()]
            is_typed = re.search(r"(?:`|^|\n[ \t]*(?:\$ )?|&& )\Z", before)
            if is_typed and (match := COMMAND_LINE.match(text, cue.start())):
                yield match


def _command(words: list[str]) -> tuple[Command, int] | None:
    """Read a command line. Return its target, and the number of the word that names it."""
    tool, where, name_at, skipped = words[0], "", 0, 0
    for at, word in enumerate(words[1:], 1):
        flag, _, value = word.partition("=")
        if word == "--":
            break
        if flag in WHERE_FLAGS[tool]:
            where, skipped = value or "".join(words[at + 1 : at + 2]), at + (not value)
        elif not name_at and at > skipped and not re.match(r"-|run(?:-script)?$|\w+=", word):
            name_at = at
    name = words[name_at]
    is_script = tool != "npm" or "run" in words[:name_at] or name in ("test", "start")
    is_own = name in OWN_COMMANDS and tool in ("pnpm", "yarn", "bun") and "run" not in words
    if not name_at or not is_script or is_own or not re.fullmatch(r"[A-Za-z][\w:.-]*\w", name):
        return None
    return Command(tool, name, where), name_at


@once
def names(content: Content) -> Spots:
    """Return the slash commands, and the skills and subagents that the text calls by name."""
    text, found = content.text[: markdown.PARSED], defaultdict(list)
    for match in SLASH_COMMAND.finditer(text):
        found[match[0]].append(Span(*match.span()))
    for cue in re.finditer(r" (?<=[`*] )(?:skill|subagent|agent)\b", text):
        if name := BY_NAME.search(text, max(cue.start() - 80, 0), cue.start()):
            found[name[1]].append(Span(*name.span(1)))
    return found
