"""Turns a user's files into those of a case: the same shape and size, and none of their prose."""

import re
from collections.abc import Iterable
from typing import Any

from loadlint.text.content import BOM, line_ending

# Lines that an agent may interpret: imports, comments, variables, fences and tags.
SYNTAX = re.compile(r"@|<!--|-->|\{(?:env|file):|^\s*(?:```|~~~|---|</?\w+>\s*$)")
FRONT_MATTER = re.compile(r"\ufeff?---\r?\n.*?^---", re.DOTALL | re.MULTILINE)
KEYWORDS = "paths globs applyTo alwaysApply excludeAgent description name disabled enabled regex"
KEYWORDS += " true false env file"
FILL_BODY = "keep modules small"


def vocabulary(paths: Iterable[str]) -> set[str]:
    """Return the words that may stay: a case shows its paths anyway, and imports need them."""
    return set(re.findall(r"\w+", " ".join([*paths, KEYWORDS])))


def marked(text: str, size: int, tag: str, words: set[str]) -> dict[str, Any]:
    """Replace each stretch of prose with a marker line, and add more markers to reach `size`."""
    if not re.search(r"\w", text):
        return {"text": text}
    eol = line_ending(text)
    front = FRONT_MATTER.match(text)
    front_lines = front[0].count("\n") if front else 0
    kept: list[str] = []
    in_prose = False
    for number, line in enumerate(text.removeprefix(BOM).splitlines()):
        if number < front_lines or SYNTAX.search(line):
            kept.append(_masked(line, words))
            in_prose = False
        elif not line.strip():
            kept += [""] if kept[-1:] != [""] else []
        elif not in_prose:
            kept.append(f"- {tag}-{number + 1}.")
            in_prose = True
    head = (BOM if text.startswith(BOM) else "") + "".join(line + eol for line in kept)
    rows, rest = divmod(max(size - len(head.encode()), 0), len(f"- {tag}00000 {FILL_BODY}{eol}"))
    if not rows:
        return {"text": head}
    fill = {"head": head, "tag": tag, "lines": rows, "body": FILL_BODY, "eol": eol}
    return {"fill": fill | {"tail": "\n" * rest}}


def _masked(line: str, words: set[str]) -> str:
    masked = re.sub(r"\w+", lambda word: word[0] if word[0] in words else "x", line)
    return re.sub("^- ", "* ", masked)  # only markers may start with "- "
