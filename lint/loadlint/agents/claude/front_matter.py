"""Front matter as Claude Code parses it, in every kind of file."""

import re
from typing import NamedTuple

from loadlint.text.content import Content, once
from loadlint.text.keys import Keys, entries, parse_keys, with_repair, without_tags


class ClaudeFrontMatter(NamedTuple):
    text: str
    end: int  # where the body starts
    ends_early: bool  # at three dashes inside a line


@once
def front_matter(content: Content) -> ClaudeFrontMatter | None:
    opening = re.match(r"\ufeff?---[ \t]*\r?\n", content.text)
    close = content.text.find("---", opening.end()) if opening else -1
    if not opening or close < 0:
        return None
    line_end = re.compile(r"[ \t]*(?:\r?\n|\Z)").match(content.text, close + 3)
    end = line_end.end() if line_end else close + 3
    text = content.text[opening.end() : close].replace("\r\n", "\n")
    return ClaudeFrontMatter(text, end, content.text[close - 1] != "\n")


def body_start(content: Content) -> int:
    matter = front_matter(content)
    return matter.end if matter else content.after_bom


@once
def keys_of(content: Content) -> Keys:
    matter = front_matter(content)
    return with_repair(matter.text, _repair, _parse) if matter else Keys({})


def _parse(text: str) -> Keys:
    """Unlike most parsers, Claude Code's wants the later lines of a quoted value indented."""
    for key, source in entries(text):
        quoted = re.match(r"""\s*+(?:"(?:[^"\\]|\\[\s\S])*+|'(?:[^']|'')*+)""", source)
        if quoted and re.search(r"\n\S", quoted[0]):
            return Keys({}, "a quoted value goes on at the margin", key)
    return parse_keys(without_tags(text))


def _repair(text: str) -> str:
    """After a parse error, Claude Code quotes risky one-line values and turns tabs into spaces."""

    def quote(line: re.Match[str]) -> str:
        value = line[2].strip()
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        if is_quoted or not re.search(r"[][{}*&#!|>%@`]|: ", value):
            return line[0]
        return line[1] + "'" + value.replace("'", "''") + "'"

    text = re.sub(r"(?m)^([A-Za-z_-]+:[ \t]+)([^\r\n]+)", quote, text)
    return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
