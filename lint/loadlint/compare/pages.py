"""The edits to text that arrives on demand, and the outside hosts that any text newly names."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from loadlint.compare.lines import Passage
from loadlint.losses.copies import are_alike
from loadlint.snapshot.node import Node
from loadlint.text.addresses import URL, host_of
from loadlint.text.content import Content, is_binary, once

MOST_PAIRS = 2500  # of files, in the search for one that was renamed and edited
MOST_ALIGNED = 2000  # differing lines; aligning them takes time that grows with the square
# Without a scheme, only the likes of `get.example.com/x` and `www.example.com` count as hosts.
BARE_HOST = (
    r"(?<![\w@/.:-])(?=[\w-]++\.)"
    r"(www\.[\w.-]++|[\w.-]{1,200}\.(?:com|net|org|io|dev|ai|app|co|xyz)(?=/))"
)
NOT_OUTSIDE = r"[^.]+|127\..*|0\.0\.0\.0|.*\.(?:localhost|local)|(?:.*\.)?example\.(?:com|org|net)"


class PageChange(NamedTuple):
    """An edit to a file whose text arrives on demand."""

    event: Literal["added", "removed", "edited"]
    file: Node  # as it is now, unless it was removed
    lines: list[tuple[int, int]]  # for lines that were only taken out, the place where they stood
    added: int = 0
    removed: int = 0
    twin: str = ""  # if the file was renamed: its other path. The counts are then those of the edit


class Host(NamedTuple):
    name: str
    file: Node
    line: int
    agents: tuple[str, ...] = ()  # those whose models read the file


def page_changes(before: Mapping[str, Node], after: Mapping[str, Node]) -> list[PageChange]:
    found = {each.file.real: each for each in _by_path(before, after)}
    gone, come = (
        [each.file for each in found.values() if each.event == event]
        for event in ("removed", "added")
    )
    for old, new in _renames(gone, come):
        edit = next(_edit(old.content, new), None) if old.content.data != new.content.data else None
        added, removed = (edit.added, edit.removed) if edit else (0, 0)
        found[old.real] = found[old.real]._replace(twin=new.real)
        found[new.real] = found[new.real]._replace(twin=old.real, added=added, removed=removed)
    return list(found.values())


def _renames(gone: list[Node], come: list[Node]) -> Iterator[tuple[Node, Node]]:
    """Pair files with the same bytes, and then, if few are left, those that share most lines."""
    waiting: dict[bytes, list[Node]] = {}
    for old in reversed(gone):
        waiting.setdefault(old.content.data, []).append(old)
    unpaired = []
    for new in come:
        if same := waiting.get(new.content.data):
            yield same.pop(), new
        else:
            unpaired.append(new)
    left = [old for olds in waiting.values() for old in olds]
    for new in unpaired if len(left) * len(unpaired) <= MOST_PAIRS else ():
        if alike := next((old for old in left if are_alike(old.content, new.content)), None):
            left.remove(alike)
            yield alike, new


def _by_path(before: Mapping[str, Node], after: Mapping[str, Node]) -> Iterator[PageChange]:
    for path in sorted({*before, *after}):
        old, new = before.get(path), after.get(path)
        if old and new:
            if old.content.data != new.content.data or old.content.size != new.content.size:
                yield from _edit(old.content, new)
        elif file := new or old:
            numbers = [number for number, _ in _lines(file.content)]
            whole = [(1, numbers[-1])] if numbers else []
            size = numbers[-1] if numbers else 0
            yield (
                PageChange("added", file, whole, size)
                if new
                else PageChange("removed", file, whole, 0, size)
            )


def _lines(content: Content) -> list[tuple[int, str]]:
    if content.unreadable or is_binary(content):
        return []
    lines = enumerate(map(str.strip, content.text[content.after_bom :].split("\n")), 1)
    return [(number, line) for number, line in lines if line]


def _edit(old: Content, file: Node) -> Iterator[PageChange]:
    """Yield nothing if only indentation, blank lines or line endings differ."""
    from difflib import SequenceMatcher

    was, now = _lines(old), _lines(file.content)
    if not now:
        yield PageChange("edited", file, [], 0, len(was))
        return
    olds, news = ([line for _, line in side] for side in (was, now))
    head = _common(olds, news)
    tail = _common(olds[head:][::-1], news[head:][::-1])
    olds, news = olds[head : len(olds) - tail], news[head : len(news) - tail]
    if not olds and not news:
        return
    steps = [(0, len(olds), 0, len(news))]
    if max(len(olds), len(news)) <= MOST_ALIGNED:
        opcodes = SequenceMatcher(None, olds, news).get_opcodes()
        steps = [step[1:] for step in opcodes if step[0] != "equal"]
    places = (at for *_, start, end in steps for at in range(start, max(end, start + 1)))
    numbers = sorted({now[min(head + at, len(now) - 1)][0] for at in places})
    added, removed = sum(d - c for _, _, c, d in steps), sum(b - a for a, b, _, _ in steps)
    yield PageChange("edited", file, Passage(file, tuple(numbers)).ranges, added, removed)


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def new_hosts(before: Mapping[str, Node], after: Mapping[str, Node]) -> list[Host]:
    """Return the outside hosts that some text names now, and that none named before."""
    old_contents = {file.content.data for file in before.values()}
    found: dict[str, Host] = {}
    for _, file in sorted(after.items()):
        for name, at in () if file.content.data in old_contents else _hosts(file.content).items():
            found.setdefault(name, Host(name, file, file.content.line_of(at)))
    for file in before.values():
        if not found:
            break
        for name in _hosts(file.content):
            found.pop(name, None)
    return list(found.values())


@once
def _hosts(content: Content) -> dict[str, int]:
    """Map each outside host to the offset where it first stands."""
    found: dict[str, int] = {}
    if "/" in content.text or "www." in content.text:
        for each in re.finditer(f"{URL}|{BARE_HOST}", content.text):
            name = host_of(each[0] if each[1] is None else f"https://{each[1]}")
            is_greeting = content.text.startswith("claude.ai/code)", each.start())
            if name and not is_greeting and not re.fullmatch(NOT_OUTSIDE, name):
                found.setdefault(name.removeprefix("www."), each.start())
    return found
