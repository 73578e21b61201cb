"""Add settings to a YAML, JSON or TOML file, and keep every byte that it has.

An addition is a table like the file's own: tables merge, and lists grow at the end.
"""

import io
import json
import re
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from loadlint.errors import LoadlintError
from loadlint.text.settings import parse_yaml

Table = dict[str, Any]
UNUSUAL = "its layout is unusual"


class UnsureError(Exception):
    """A valid file cannot be edited safely. The message says why."""


def load(path: str, text: str) -> Table:
    if path.endswith(".toml"):
        import tomlkit  # tomllib refuses TOML 1.1, which prek writes

        try:
            return tomlkit.parse(text).unwrap()
        except tomlkit.exceptions.TOMLKitError as error:
            raise LoadlintError(f"{path}: not valid TOML: {error}") from None
    if path.endswith((".json", ".jsonc")):
        import jsonc

        try:
            value = jsonc.loads(text)
        except ValueError as error:
            raise LoadlintError(f"{path}: not valid JSON: {error}") from None
    else:
        value, problem, line = parse_yaml(text)
        if problem:
            raise LoadlintError(f"{path}:{line}: not valid YAML: {problem}")
    if not isinstance(value, dict | None):
        raise LoadlintError(f"{path}: expected keys and values")
    return value or {}


def spelled(path: str, addition: Table) -> str:
    """Return the addition alone, in the file's format."""
    if path.endswith(".toml"):
        return _into_toml("", addition)
    if path.endswith((".json", ".jsonc")):
        return json.dumps(addition, indent=2) + "\n"
    return _block(addition)


def inserted(path: str, text: str, addition: Table) -> str:
    """Return the text with the addition, after checking that no other setting has changed."""
    expected = _merged(load(path, text), addition)
    try:
        if path.endswith(".toml"):
            text = _into_toml(text, addition)
        else:
            for key, value in addition.items():
                text = _into_yaml(text, key, value)
        is_right = load(path, text) == expected
    except LoadlintError as error:
        raise UnsureError(UNUSUAL) from error
    if not is_right:
        raise UnsureError(UNUSUAL)
    return text


def _merged(old: Any, new: Any) -> Any:
    if old is None:
        return new
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    raise UnsureError(UNUSUAL)


def _into_toml(text: str, addition: Table) -> str:
    import tomlkit

    def grow(table: Any, new: Table) -> None:
        for key, value in new.items():
            if key not in table:
                table[key] = value
            elif isinstance(value, dict):
                grow(table[key], value)
            else:
                table[key].extend(value)

    document = tomlkit.parse(_ended(text))
    grow(document, addition)
    result = document.as_string()
    remaining = iter(result)
    if not all(character in remaining for character in text):  # tomlkit may regroup tables
        raise UnsureError(UNUSUAL)
    return result


def _into_yaml(text: str, key: str, value: Any) -> str:
    """Splice text in where the parser's marks point. A whole dump would respace the file."""
    if parse_yaml(text).error:
        raise UnsureError("it has comments or spacing that an edit could lose")  # only in JSON
    node = YAML(typ="safe", pure=True).compose(text)
    new: Any = {key: value}
    if node is None or isinstance(node, ScalarNode):
        return _add_lines(text, len(text), _block(new), 0)
    top, parent, own_key = node, node, None
    while isinstance(node, MappingNode):
        ((key, value),) = new.items()
        pair = next((pair for pair in node.value if pair[0].value == key), None)
        if not pair:
            break
        parent, (own_key, node), new = node, pair, value

    if own_key and not parent.flow_style and (isinstance(node, ScalarNode) or not node.value):
        # `key:`, `key: null` or `key: []` becomes a block.
        start, end = node.start_mark.index, node.end_mark.index
        if start < end:
            text = text[:start].rstrip(" ") + text[end:]
        column = own_key.start_mark.column + 2
        next_line = text.find("\n", own_key.end_mark.index) + 1 or len(text)
        return _add_lines(text, next_line, _block(new), column)
    if isinstance(node, ScalarNode):
        raise UnsureError(UNUSUAL)
    if node.flow_style:
        return _into_flow(text, node, new)
    if isinstance(node, SequenceNode):
        first = node.value[0].start_mark
        column = max(text[first.index - first.column : first.index].find("-"), 0)
        lines = _block(new, max(first.column - column, 2))
    else:
        first = node.value[0][0].start_mark
        column, lines = first.column, _block(new)
        if node is top and _is_word_list(value):  # a short setting goes above the long lists
            return _add_lines(text, first.index - column, lines, column)
    return _add_lines(text, _end_of_block(text, node, column), lines, column)


def _into_flow(text: str, node: Any, new: Any) -> str:
    """Add items to a list or table in brackets. They are written as JSON, which is valid YAML."""
    items = json.dumps(new)[1:-1]
    if not node.value:
        place = node.end_mark.index - 1
        return text[:place] + items + text[place:]
    last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return f"{text[: last.end_mark.index]}, {items}{text[last.end_mark.index :]}"


def _end_of_block(text: str, node: Any, column: int) -> int:
    """Return where a block ends, without the blank lines and comments before the next key."""
    lines = io.StringIO(text[: node.end_mark.index]).readlines()
    while re.fullmatch(rf"\s*| {{0,{column}}}#.*\s*", lines[-1]):
        lines.pop()
    return sum(map(len, lines))


def _add_lines(text: str, place: int, lines: str, column: int) -> str:
    return _ended(text[:place]) + textwrap.indent(lines, " " * column) + text[place:]


def _ended(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _block(value: Any, dash_width: int = 2) -> str:
    yaml, out = YAML(), io.StringIO()
    yaml.width = 4096
    if isinstance(value, list):
        yaml.indent(sequence=dash_width)
        yaml.dump([_styled(item) for item in value], out)
    else:
        yaml.indent(sequence=4, offset=2)
        yaml.dump(_styled(value), out)
    return out.getvalue()


def _styled(value: Any) -> Any:
    """Keep each list of words on one line."""
    if isinstance(value, dict):
        return {key: _styled(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    items = CommentedSeq(map(_styled, value))
    if _is_word_list(value):
        items.fa.set_flow_style()
    return items
