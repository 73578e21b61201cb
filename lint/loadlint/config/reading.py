"""Read `.loadlint.yaml` into a `Config`."""

from collections.abc import Mapping
from typing import Any

from loadlint.config.schema import Config, Ignore
from loadlint.config.validation import InvalidError, validate
from loadlint.errors import LoadlintError
from loadlint.snapshot.node import Node
from loadlint.text.content import BOM, Content, first_bad_byte
from loadlint.text.settings import parse_yaml


def parse(file: Node, shape: Mapping[str, Any]) -> Config:
    data = _load(file.path, file.content)
    if data is None:
        return Config(file=file)
    try:
        validate(data, shape)
    except InvalidError as error:
        raise LoadlintError(f"{file.path}:{error.line}: {error}") from None
    agents = shape["properties"]["agents"]["items"]["enum"]
    return Config(
        agents=tuple(data["agents"]) if data.get("agents") else None,
        tuning={name: dict(data[name]) for name in agents if data.get(name)},
        fail_on=data.get("fail-on") or "error",
        exclude=tuple(data.get("exclude") or ()),
        include=tuple(data.get("include") or ()),
        rules={rule: level for rule, level in (data.get("rules") or {}).items() if level},
        ignore=tuple(
            Ignore(e["rule"], e.get("path"), e.get("agent"), e.get("match"), e.lc.line + 1)
            for e in data.get("ignore") or ()
        ),
        budget={key: int(limit) for key, limit in (data.get("budget") or {}).items()},
        file=file,
    )


def _load(path: str, content: Content) -> Any:
    if content.unreadable:
        raise LoadlintError(f"{path}: cannot be read ({content.unreadable.replace('-', ' ')})")
    if (bad := first_bad_byte(content)) is not None:
        line = content.data.count(b"\n", 0, bad) + 1
        raise LoadlintError(f"{path}:{line}: not UTF-8; save the file as UTF-8")
    parsed = parse_yaml(content.text.removeprefix(BOM), "rt")
    if parsed.error:
        raise LoadlintError(f"{path}:{parsed.line}: not valid YAML: {parsed.error}")
    return parsed.value
