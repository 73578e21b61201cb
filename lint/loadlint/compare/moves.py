"""Finds the lines that still arrive, but under another heading. That can turn a rule around."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from loadlint.compare.lines import Passage
from loadlint.project.arrival import WORDS
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.markdown import body_start, headings

TOP = ""  # under no heading, or under the title of the whole file


class Move(NamedTuple):
    passage: Passage  # in the new tree
    old_heading: str
    new_heading: str
    is_copy: bool  # the lines also stay under the old heading


class _Place(NamedTuple):
    heading: str
    file: Node
    number: int


def moves(
    before: Mapping[str, Node], after: Mapping[str, Node], gained: Mapping[str, Set[int]]
) -> list[Move]:
    """Compare the files that differ. `gained` has the lines that are already shown as new."""
    olds, news = (
        [
            f
            for path, f in side.items()
            if path not in other or other[path].content.data != f.content.data
        ]
        for side, other in ((before, after), (after, before))
    )
    was, now = _places(olds), _places(news)
    old_titles, new_titles = (
        {(p.file.real, p.heading) for each in side.values() for p in each} for side in (was, now)
    )
    found: dict[tuple[Node, str, str, bool], list[int]] = defaultdict(list)
    for line in was.keys() & now.keys():
        old, new = ({place.heading for place in side[line]} for side in (was, now))
        if not new - old:
            continue
        left = next((place for place in was[line] if place.heading not in new), None)
        for heading, file, number in now[line]:
            if heading in old or number in gained.get(file.real, ()):
                continue
            # Among other new lines, a repeat is mostly a common phrase.
            if not left and file.real not in gained:
                found[file, was[line][0].heading, heading, True].append(number)
            # A heading that was only reworded is shown as an edit.
            elif left and (
                (left.file.real, left.heading) in new_titles or (file.real, heading) in old_titles
            ):
                found[file, left.heading, heading, False].append(number)
    moved = (
        Move(Passage(file, tuple(sorted(numbers))), source, target, is_copy)
        for (file, source, target, is_copy), numbers in found.items()
    )
    return sorted(moved, key=lambda move: (move.passage.file.real, move.passage.numbers))


def _places(files: Iterable[Node]) -> dict[str, list[_Place]]:
    found = defaultdict(list)
    for file in files:
        for line, heading, number in _under_headings(file.content):
            found[line].append(_Place(heading, file, number))
    return found


@once
def _under_headings(content: Content) -> list[tuple[str, str, int]]:
    """Return each line with its heading and its number. A heading stands under the next higher."""
    found = (
        headings(content)
        if "#" in content.text or "\n=" in content.text or "\n--" in content.text
        else []
    )
    starts = {content.line_of(heading.start): heading for heading in found}
    has_title = bool(found) and all(heading.level > found[0].level for heading in found[1:])
    has_title = has_title and found[0].level == 1
    above = [(0, TOP)]
    lines = []
    for span, line in content.lines(body_start(content)):
        number = content.line_of(span.start)
        if heading := starts.get(number):
            above = [each for each in above if each[0] < heading.level]
        if WORDS.match(line):
            lines.append((line, above[-1][1], number))
        if heading and not (has_title and heading is found[0]):
            above.append((heading.level, heading.title))
    return lines
