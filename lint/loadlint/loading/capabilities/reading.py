"""Reads the capabilities in one file, and finds where each stands."""

import json
import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from loadlint.loading.capabilities.capability import (
    Capability,
    CapabilityFile,
    Include,
    Reader,
    Setting,
)
from loadlint.text.content import Content, Span, once
from loadlint.text.settings import SETTINGS_LIMIT, error_span, is_beyond_limits

WORD = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'|[\w@/-]+"""
BEYOND_LIMITS = "it is too large or too deeply nested"
NOT_AT_HAND = "its content could not be read"


class Reading(NamedTuple):
    """What one file gives to one agent."""

    table: Mapping[str, Any] = {}
    found: tuple[Capability | Include, ...] = ()
    unread: str = ""  # why its settings could not be read


def read(content: Content, declared: CapabilityFile) -> Reading:
    key = (read, *declared.keys.items(), declared.parse, declared.inline)
    if key not in content.facts:
        content.facts[key] = _read(content, declared)
    reading: Reading = content.facts[key]
    return reading


def _read(content: Content, declared: CapabilityFile) -> Reading:
    if content.unreadable:
        return Reading(unread=NOT_AT_HAND)
    inline = tuple(_inline_commands(content, declared.inline))
    is_mostly_other = declared.is_page or declared.is_shared
    if content.blank or (is_mostly_other and not any(key in content.text for key in declared.keys)):
        return Reading(found=inline)
    if not declared.is_page and is_beyond_limits(content):
        return Reading(found=inline, unread=BEYOND_LIMITS)
    parsed = declared.parse(content)
    if parsed.error:
        # A parser's own message may quote a value.
        line = content.line_of(error_span(content, parsed).start)
        why = (
            "its front matter does not parse"
            if declared.is_page
            else f"it does not parse, near line {line}"
        )
        return Reading(found=inline, unread=why)
    try:
        value = _plain(parsed.value, iter(range(min(len(content.text), SETTINGS_LIMIT) * 2)))
    except (OverflowError, RecursionError):
        return Reading(found=inline, unread=BEYOND_LIMITS)
    found = (each for reader, at in _matched(Setting(value), declared.keys) for each in reader(at))
    return Reading(value if isinstance(value, dict) else {"": value}, (*found, *inline))


def _plain(value: Any, allowance: Iterator[int]) -> Any:
    """Copy a value with text for its keys. The allowance stops YAML aliases that multiply."""
    if next(allowance, None) is None:
        raise OverflowError
    if isinstance(value, dict):
        return {str(key): _plain(each, allowance) for key, each in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(each, allowance) for each in value]
    return value


def _matched(top: Setting, readers: Mapping[str, Reader]) -> Iterator[tuple[Reader, Setting]]:
    """Pair each setting with the first reader that names it."""
    taken = set()
    for path, reader in readers.items():
        settings = [top]
        for key in filter(None, path.split("/")):
            if key == "*":
                settings = [inner for each in settings for _, inner in each.entries()]
            else:
                settings = [each.at(key) for each in settings]
        for setting in settings:
            if setting.value is not None and setting.keys not in taken:
                taken.add(setting.keys)
                yield reader, setting


def _inline_commands(content: Content, pattern: str) -> Iterator[Capability]:
    may_hold_one = pattern and any(sign in content.text for sign in ("!`", "`!", "!{"))
    places: dict[str, Span] = {}
    for found in re.finditer(pattern, content.text) if may_hold_one else ():
        if found.lastindex and (line := found[found.lastindex].replace("\r\n", "\n").strip()):
            places.setdefault(line, Span(*found.span()))
    for line, span in places.items():
        yield Capability("inline-command", "", line, line, span, True, [line])


def frozen(value: Any, *, ordered: bool = True) -> Hashable:
    """Return a value in a form that hashes, without what is empty and the order of its keys."""
    if isinstance(value, dict):
        pairs = ((key, frozen(each, ordered=ordered)) for key, each in value.items())
        return frozenset(pair for pair in pairs if pair[1] is not None) or None
    if isinstance(value, list):
        return (tuple if ordered else frozenset)(frozen(v, ordered=ordered) for v in value) or None
    return None if value is None else str(value)


def span_of(content: Content, capability: Capability) -> Span:
    """Follow the capability's words through the file. One that is not found is passed over."""
    if isinstance(capability.at, Span):
        return capability.at
    span = Span(content.after_bom, content.after_bom)
    for word in capability.at:
        places = _words(content).get(word, [])
        if (index := bisect_left(places, (span.end,))) < len(places):
            span = places[index]
    return span


@once
def _words(content: Content) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {}
    for found in re.compile(WORD).finditer(content.text, 0, SETTINGS_LIMIT):
        word = found[0][1:-1] if found[0][0] in "\"'" else found[0]
        if "\\" in word and re.fullmatch(
            r'"(?:[^\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"', found[0]
        ):
            word = json.loads(found[0])
        places.setdefault(word, []).append(Span(*found.span()))
    return places
