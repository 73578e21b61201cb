"""A file as Hermes reads it, and the way back from that text to the source."""

import re
from bisect import bisect_left
from functools import partial
from typing import NamedTuple

from loadlint.snapshot.node import Node
from loadlint.text.content import BOM, Content, Span, first_bad_byte, once
from loadlint.text.paths import inside, name_of

SECRET_FILES = frozenset(
    {".env", ".envrc"}
    | {f".env.{stage}" for stage in ("local", "development", "production", "test", "staging")}
)


class Text(NamedTuple):
    body: str
    start: int  # where the body begins in the file, counting CRLF as one character

    def skip(self, count: int) -> "Text":
        return Text(self.body[count:], self.start + count) if count else self

    def without_bom(self) -> "Text":
        return self.skip(len(BOM)) if self.body.startswith(BOM) else self


def _trimmed(content: Content, drop_bom: bool) -> Text:
    if first_bad_byte(content) is not None:
        return Text("", 0)
    text = Text(content.text.replace("\r\n", "\n").replace("\r", "\n"), 0)
    text = text.without_bom() if drop_bom else text
    text = text.skip(len(text.body) - len(text.body.lstrip()))
    return Text(text.body.rstrip(), text.start)


_read_current = once(partial(_trimmed, drop_bom=True))
_read_old = once(partial(_trimmed, drop_bom=False))


def read(file: Node, old: bool) -> Text:
    return (_read_old if old else _read_current)(file.content)


def refusal(file: Node, boundary: str) -> str:
    """Say why the current loader will not follow the path to this file, if it will not."""
    if file.real == file.path:
        return ""
    if name_of(file.real).lower() in SECRET_FILES:
        return "it links to a file of secrets"
    return "" if inside(file.real, boundary) else f"it links out of {boundary}/"


def without_front_matter(text: Text) -> Text:
    """Hermes parses no YAML: any two lines that start with three hyphens enclose front matter."""
    text = text.skip(len(text.body) - len(text.body.lstrip(BOM)))
    if text.body.startswith("---") and (close := text.body.find("\n---", 3)) >= 0:
        rest = text.body[close + 4 :].lstrip("\n")
        if rest:
            return text.skip(len(text.body) - len(rest))
    return text


@once
def _crlf_offsets(content: Content) -> list[int]:
    return [match.start() - n for n, match in enumerate(re.finditer("\r\n", content.text))]


def source_span(content: Content, start: int, end: int) -> Span:
    offsets = _crlf_offsets(content) if "\r" in content.text else ()
    return Span(start + bisect_left(offsets, start), end + bisect_left(offsets, end))
