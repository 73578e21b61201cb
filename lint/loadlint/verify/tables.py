"""Reads, merges and writes the agents' settings files."""

import json
from collections.abc import Mapping
from typing import Any

import tomlkit

from loadlint.text.content import Content
from loadlint.text.settings import Parsed, read_jsonc, read_toml, read_yaml


def parse(path: str, content: Content) -> Parsed:
    if path.endswith(".toml"):
        return read_toml(content)
    return read_yaml(content) if path.endswith((".yaml", ".yml")) else read_jsonc(content)


def dump(path: str, table: Mapping[str, Any]) -> str:
    """Return a table as TOML or JSON. JSON also serves for a YAML file."""
    return tomlkit.dumps(table) if path.endswith(".toml") else json.dumps(table)


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """Turn `{"a.b": 1}` into `{"a": {"b": 1}}`."""
    table: dict[str, Any] = {}
    for key, value in values.items():
        for part in reversed(key.split(".")):
            value = {part: value}
        table = merged(table, value)
    return table
