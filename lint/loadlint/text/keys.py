"""Parse YAML front matter: the usual forms here, for speed, and the rest with ruamel.yaml."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from loadlint.text.content import Content
from loadlint.text.markdown import front_matter
from loadlint.text.settings import SETTINGS_LIMIT, Parsed, parse_yaml

KEY = r"[A-Za-z_][\w-]*+"
# A key at the margin, with all that stands before the next one.
ENTRY = rf"(?m)^({KEY}):(?![^ \t\n])(.*+(?:\n(?!{KEY}:(?![^ \t\n])).*+)*+)"
WORDS = r"""[^\s\-?:,\[\]{}#&*!|>'"%@`=<](?:[^\n:#]|:(?=\S)|(?<=\S)#)*+"""
QUOTED = r""""(?:[^"\\\n]|\\["\\])*+"|'(?:[^'\n]|'')*+\'"""
ITEM = rf"""(?:[\w./][\w ./*()-]*+|{QUOTED})"""
ODD_CHARACTER = "[\0-\b\v-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
LIBRARY_LIMIT = 32 * 1024  # characters; the library takes about a second for that many
TOO_LONG = "too long to parse"
MOST_SUSPECTS = 20  # keys that are parsed alone, to find the one with the error
CONSTANTS = {
    spelling: value
    for word, value in {"null": None, "~": None, "": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}


class Keys(NamedTuple):
    """Parsed front matter: its keys and values, any error, and any duplicate keys."""

    table: dict[Any, Any]  # of a repeated key, the last value; empty after an error
    error: str = ""
    faulty: str = ""  # the key under which the error lies, if any
    repeated: Sequence[str] = ()


Parser = Callable[[str], Keys]


class _UnusualError(Exception):
    """Only the library can tell what the text means."""


def entries(text: str) -> list[tuple[str, str]]:
    """Split front matter into its top-level keys, each with the source of its value."""
    return re.findall(ENTRY, text)


def without_tags(text: str) -> str:
    """Remove YAML tags such as `!urgent` from the start of values, as some parsers do."""
    return re.sub(rf"(?m)^({KEY}: +)!\w+ ", r"\1", text)


@lru_cache(maxsize=4096)  # several agents read one file
def parse_keys(text: str) -> Keys:
    """Parse front matter, whose lines must end in plain line feeds."""
    if len(text) > SETTINGS_LIMIT:
        return Keys({}, TOO_LONG)
    written = entries(text)
    repeated = _duplicate_keys(written)
    table, unusual = {}, []
    for key, source in written:
        try:
            table[key] = _value(source, repeated)
        except _UnusualError:
            unusual.append((key, source))
    head = re.split(ENTRY, text, maxsplit=1)[0]
    if not re.search(r"(?m)^ *+[^#\n]", head) and not re.search(ODD_CHARACTER, text):
        if not unusual:
            return Keys(table, repeated=repeated)
        if re.match(rf" +{WORDS}:[ \n]", unusual[0][1]):  # common, and most agents repair it
            return Keys({}, "an unquoted value holds a colon", unusual[0][0])
    if len(text) > LIBRARY_LIMIT:
        return Keys({}, TOO_LONG)
    if repeated:
        text = head + "\n".join(f"{key}:{source}" for key, source in dict(written).items())
    parsed = parse_yaml(text)
    if not parsed.error:
        return Keys(parsed.table, repeated=repeated)
    faulty = (key for key, source in unusual[:MOST_SUSPECTS] if parse_yaml(f"{key}:{source}").error)
    return Keys({}, parsed.error, next(faulty, ""))


def read_front_matter(content: Content) -> Parsed:
    matter = front_matter(content)
    keys = parse_keys(matter.text.replace("\r\n", "\n")) if matter else Keys({})
    return Parsed(keys.table, keys.error or None)


def with_repair(text: str, repair: Callable[[str], str], parse: Parser = parse_keys) -> Keys:
    """Parse the text. After a syntax error, apply the caller's repair and parse again."""
    keys = parse(text)
    return parse(repair(text)) if keys.error and keys.error != TOO_LONG else keys


def _duplicate_keys(written: list[tuple[str, str]]) -> list[str]:
    return [key for key, times in Counter(key for key, _ in written).items() if times > 1]


def _value(source: str, repeated: list[str], depth: int = 0) -> Any:
    first, *lines = source.rstrip("\n").split("\n")
    first = first.strip(" \t")
    is_block = first in ("|", "|-", ">", ">-")
    while lines and (not lines[-1] or lines[-1].startswith("#")):
        lines.pop()
    if not lines and not is_block:
        return _scalar(first)
    indent = len(lines[0]) - len(lines[0].lstrip(" ")) if lines else 0
    rows = [line[indent:] for line in lines]
    if any(line[:indent].strip(" ") for line in lines) or (rows and not rows[0]):
        raise _UnusualError
    if not first and all(row.startswith("- ") for row in rows):
        return [_scalar(row[2:].strip(" ")) for row in rows]
    if not indent or depth > 4:
        raise _UnusualError
    if is_block:
        return _block(first, rows)
    if not first and re.match(ENTRY, rows[0]):
        inner = entries("\n".join(rows))
        repeated += _duplicate_keys(inner)
        return {_scalar(key): _value(value, repeated, depth + 1) for key, value in inner}
    words = [row.strip(" ") for row in ([first, *rows] if first else rows)]
    if not all(re.fullmatch(WORDS, row) for row in words):
        raise _UnusualError
    return _scalar(" ".join(words))


def _block(header: str, rows: list[str]) -> str:
    text = "\n".join(rows).rstrip("\n")
    if header[0] == ">":
        if re.search(r"(?m)^[ \t]", text):
            raise _UnusualError
        text = re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", text)
    return text if header.endswith("-") else text + "\n"


def _scalar(text: str) -> Any:
    if text in CONSTANTS:
        return CONSTANTS[text]
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[0-9]+\.[0-9]+", text):
        return float(text)
    # Other numbers are left to the library. A version or a date is text.
    is_number = re.fullmatch(r"[+.0-9][\w.+-]*", text) and max(map(text.count, ".-")) < 2
    if re.fullmatch(WORDS, text) and not is_number:
        return text
    if re.fullmatch(QUOTED, text):
        inner = text[1:-1]
        return inner.replace("''", "'") if text[0] == "'" else re.sub(r"\\(.)", r"\1", inner)
    if re.fullmatch(rf"\[ *(?:{ITEM}(?: *, *{ITEM})*+)? *\]", text):
        return [_scalar(item.rstrip(" ")) for item in re.findall(ITEM, text)]
    raise _UnusualError
