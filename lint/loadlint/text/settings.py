"""Settings files: YAML, TOML and JSON, each read by its library and bounded in size."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from loadlint.text.content import BOM, Content, Span, once

SETTINGS_LIMIT = 256 * 1024
DEPTH_LIMIT = 32


class Parsed(NamedTuple):
    value: Any = None
    error: str | None = None
    line: int = 1

    @property
    def table(self) -> dict[Any, Any]:
        return self.value if isinstance(self.value, dict) else {}

    def get(self, *keys: str) -> Any:
        """Follow keys through nested tables; None where the shape is otherwise."""
        value = self.value
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value


def parse_yaml(text: str, kind: Literal["safe", "rt"] = "safe") -> Parsed:
    """Parse YAML. The round-trip kind keeps line numbers and comments."""
    from ruamel.yaml import YAML

    if len(text) > SETTINGS_LIMIT:
        return Parsed(error=f"it is over {SETTINGS_LIMIT // 1024} KiB")
    yaml = YAML(typ=kind, pure=True)
    yaml.max_depth = DEPTH_LIMIT
    yaml.composer.warn_double_anchors = False
    try:
        return Parsed(yaml.load(text))
    except Exception as error:  # odd tags and escapes raise all kinds, and each means bad YAML
        mark = getattr(error, "problem_mark", None)
        reason = str(getattr(error, "problem", None) or error).partition("\n")[0]
        if "depth" in reason:
            reason = f"it nests deeper than {DEPTH_LIMIT} levels"
        return Parsed(error=reason[:200], line=mark.line + 1 if mark else 1)


def _parse(content: Content, loads: Callable[[str], Any]) -> Parsed:
    if content.unreadable or len(content.text) > SETTINGS_LIMIT:
        return Parsed()
    try:
        return Parsed(loads(content.text.removeprefix(BOM)))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        return Parsed(error=str(error)[:200], line=int(line[1]) if line else 1)


@once
def read_toml(content: Content) -> Parsed:
    import tomllib

    return _parse(content, tomllib.loads)


@once
def read_json(content: Content) -> Parsed:
    import json

    return _parse(content, json.loads)


@once
def read_jsonc(content: Content) -> Parsed:
    import jsonc

    return _parse(content, jsonc.loads)


@once
def read_yaml(content: Content) -> Parsed:
    return parse_yaml(content.text.removeprefix(BOM))


def read_dotenv(content: Content) -> Parsed:
    assignments = r"""(?m)^\ufeff?[ \t]*(?:export +)?(\w+) *= *["']?([^"'\r\n]*)"""
    return Parsed(dict(re.findall(assignments, content.text)))


def strings(value: object) -> list[str]:
    """Read a setting that is a string or a list of them."""
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, str)]


def span_of(content: Content, words: str) -> Span:
    """Point at a key or value in a settings file, or else at its first line."""
    start = content.text.find(words)
    return Span(start, start + len(words)) if start >= 0 and words else content.line_span(1)


def error_span(content: Content, parsed: Parsed) -> Span:
    return content.line_span(min(parsed.line, content.line_of(len(content.text))))


@once
def is_beyond_limits(content: Content) -> bool:
    """Return True if these settings are too large or deep for us, but perhaps not for an agent."""
    text = content.text
    if len(text) > SETTINGS_LIMIT or re.search(r"(?<!\d)\d{4000}", text):
        return True
    brackets = re.findall(r"[][{}]", re.sub(r'"(?:[^"\\\n]|\\.)*+"?', "", text))
    return max(accumulate(1 if each in "[{" else -1 for each in brackets), default=0) > 100
