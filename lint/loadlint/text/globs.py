"""Globs, matched in bounded time.

The glob libraries compile to backtracking expressions, which a short pattern can stall for hours.
Here each step of a pattern maps the places that it may start at to the places that it may end at.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

MAX_LENGTH, MAX_NESTING = 4096, 16
PLAIN_TOKENS = r"\\.|\*\*+/?|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^]])*+\]|[\w./ -]+|."
GROUP_TOKENS = r"\{\d{1,9}\.\.\d{1,9}\}|\{\w\.\.\w\}|[@?*+!]\(|"
POSIX_CLASSES = {
    "alnum": "0-9a-zA-Z", "alpha": "a-zA-Z", "blank": " \t", "cntrl": "\0-\x1f", "digit": "0-9",
    "graph": "!-~", "lower": "a-z", "print": " -~", "punct": "!-/:-@[-`{-~", "space": " \t-\r",
    "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip

Step = Callable[[str, set[int]], set[int]]


def _text(text: str, path: str, starts: set[int]) -> set[int]:
    return {start + len(text) for start in starts if path.startswith(text, start)}


def _star(path: str, starts: set[int]) -> set[int]:
    ends: set[int] = set()
    for start in sorted(starts):
        if start not in ends:
            ends.update(range(start, (path + "/").index("/", start) + 1))
    return ends


def _any_folders(path: str, starts: set[int]) -> set[int]:
    return starts | {slash.end() for slash in re.compile("/").finditer(path, min(starts))}


def _one_of(written: str, path: str, starts: set[int]) -> set[int]:
    """Match one character of a bracket expression."""
    is_negated = written[1] in "!^"
    members = written[2:-1] if is_negated else written[1:-1]
    members = re.sub(r"\[:(\w+):\]", lambda name: POSIX_CLASSES.get(name[1], ""), members)
    ranges = re.findall(r"(?s)\\?(.)(?:-\\?(.))?", members)
    return {
        start + 1
        for start in starts
        if path[start : start + 1] not in ("", "/")
        and any(low <= path[start] <= (high or low) for low, high in ranges) != is_negated
    }


def _numbers(first: str, last: str, path: str, starts: set[int]) -> set[int]:
    low, high = sorted((int(first), int(last)))
    width = len(first) if first.startswith("0") else 0
    words = ((start, path[start : start + size]) for start in starts for size in range(1, 10))
    return {
        start + len(word)
        for start, word in words
        if word.isdecimal() and low <= int(word) <= high and word == str(int(word)).zfill(width)
    }


def _run(steps: Iterable[Step], path: str, starts: set[int]) -> set[int]:
    for step in steps:
        if starts:
            starts = step(path, starts)
    return starts


def _group(kind: str, options: list[list[Step]], path: str, starts: set[int]) -> set[int]:
    """Match braces, or one of the extended groups `@( )`, `?( )`, `*( )`, `+( )` and `!( )`."""

    def after(places: set[int]) -> set[int]:
        return {end for option in options for end in _run(option, path, places)}

    if kind == "!":
        return {end for start in starts for end in _star(path, {start}) - after({start})}
    ends = newest = after(starts)
    while kind in "*+" and (newest := after(newest) - ends):
        ends = ends | newest
    return ends | starts if kind in "?*" else ends


def _steps(tokens: list[str], enclosing: str = "") -> Iterator[Step]:
    """Compile tokens to steps. `enclosing` holds the kinds of the groups around them."""
    index = 0
    while index < len(tokens):
        token, before = tokens[index], tokens[index - 1] if index else "/"
        index += 1
        # A repeat within a repeat would multiply the work, so it stands for itself.
        multiplies = token[0] in "*+!" and not set(enclosing).isdisjoint("*+!")
        may_open = not multiplies and len(enclosing) < MAX_NESTING
        if may_open and (options := _options(token, tokens[index:])):
            index += sum(len(option) + 1 for option in options)
            inner = [list(_steps(option, enclosing + token[0])) for option in options]
            yield partial(_group, token[0], inner)
        elif token[0] == "*" and token[-1] != "(":
            yield from _stars(token, before.endswith("/"), index == len(tokens))
        elif token[0] == "{" and ".." in token:
            first, last = token[1:-1].split("..")
            is_numbers = (first + last).isdecimal()
            letters = partial(_one_of, f"[{first}-{last}]")
            yield partial(_numbers, first, last) if is_numbers else letters
        elif token == "?" or (token[0] == "[" and len(token) > 1):
            yield partial(_one_of, "[!/]" if token == "?" else token)
        else:
            yield partial(_text, token.removeprefix("\\"))


def _stars(token: str, follows_slash: bool, is_last: bool) -> list[Step]:
    """Compile a run of stars. Only a `**` that is a whole part of the path crosses folders."""
    if token.startswith("**") and follows_slash and (token.endswith("/") or is_last):
        return [_any_folders] if token.endswith("/") else [_any_folders, _star]
    return [_star, partial(_text, "/")] if token.endswith("/") else [_star]


def _options(opener: str, tokens: list[str]) -> list[list[str]]:
    """Return the options of the group that a token opens; none if it opens or closes none."""
    if opener != "{" and not re.fullmatch(r"[@?*+!]\(", opener):
        return []
    opens, separator, closer = "{,}" if opener == "{" else "(|)"
    options: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token == closer and not depth:
            return options if len(options) > 1 or opener != "{" else []
        if token == separator and not depth:
            options.append([])
        else:
            options[-1].append(token)
            depth += (token.lstrip("@?*+!") == opens) - (token == closer)
    return []


def is_literal(pattern: str) -> bool:
    return not re.search(r"[*?[{\\]|[@+!]\(", pattern)


@lru_cache(maxsize=4096)
def matcher(pattern: str) -> Callable[[str], bool]:
    """Return a test for a whole path. `**` crosses folders, and braces and dot files match."""
    if is_literal(pattern) or len(pattern) > MAX_LENGTH:
        return lambda path: path == pattern
    steps = list(_steps(re.findall(GROUP_TOKENS + PLAIN_TOKENS, pattern, re.DOTALL)))
    # Plain text that every match must hold turns most paths away at once.
    texts = (step.args[0] for step in steps if isinstance(step, partial) and step.func is _text)
    needed = max(texts, key=len, default="")
    return lambda path: needed in path and len(path) in _run(steps, path, {0})


def plain_braces(glob: str) -> str:
    """Translate from a dialect whose braces may hold one option, and know no range or class."""
    glob = re.sub(r"(?<!\\)\{([^{},]*)\}", r"{\1,\1}", glob)
    return glob.replace("[[:", "[\\[:")


def split_commas(patterns: str) -> list[str]:
    """Split a list of globs at the commas that stand outside braces."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in re.split(r"([{},])", patterns):
        depth += (piece == "{") - (piece == "}")
        if piece == "," and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [glob for part in parts if (glob := "".join(part).strip())]
