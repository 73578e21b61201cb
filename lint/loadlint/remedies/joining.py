"""Joins two copies of a guide, where each side has only gained lines."""

import re
from collections.abc import Sequence

from loadlint.agents import all_agents
from loadlint.losses.copies import statements
from loadlint.losses.shadowed import prose_lines
from loadlint.project.mentions import mentions
from loadlint.snapshot.history import History
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, first_bad_byte, line_ending, line_set

MOST_LINES = 3000  # aligning them takes time that grows with the square
MOST_GAINED = 300  # lines on one side; with more, the two are hardly copies
SMALL_WORDS = set("the and for with that this are all each every before after from into".split())


def joined(kept: Content, copy: Content) -> Content | None:
    """Return `kept` with the lines that only the copy has, or None if a person must decide."""
    from difflib import SequenceMatcher

    if any(each.unreadable or first_bad_byte(each) is not None for each in (kept, copy)):
        return None
    (ours, at), (theirs, their_at) = _body_lines(kept), _body_lines(copy)
    new, lacking = set(theirs) - set(ours), set(ours) - set(theirs)
    if max(len(ours), len(theirs)) > MOST_LINES:
        return None
    if max(len(new), len(lacking)) > MOST_GAINED or _disagree(new, lacking):
        return None
    if any(map(_is_for_one_agent, new)):
        return None
    lines, ending = kept.text.split("\n"), line_ending(kept.text).removesuffix("\n")
    their_lines = copy.text.split("\n")
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    for step, start, end, first, last in reversed(steps):
        if step == "equal" or new.isdisjoint(theirs[first:last]):
            continue
        # Two texts in one place rival each other, unless both were added at a section's end.
        is_at_end = end == len(ours) or ours[end].startswith("#")
        is_rival = not is_at_end or _words(ours[start:end]) & _words(theirs[first:last])
        if step == "replace" and is_rival:
            return None
        if any(
            line in ours and _words([line]) for line in theirs[first:last] if line[0] not in "`#"
        ):
            return None  # the copies have another order
        above = their_at[first - 1] if first else their_at[0] - 1
        gained = [
            line.removesuffix("\r") + ending for line in their_lines[above : their_at[last - 1]]
        ]
        place = at[end - 1] if end else at[0] - 1
        if step == "replace" and gained[0].strip() and not _is_item(ours[end - 1], theirs[first]):
            gained.insert(0, ending)
        lines[place:place] = gained if end else [*gained, ending]
    return Content("\n".join(lines).encode())


def _body_lines(content: Content) -> tuple[list[str], list[int]]:
    """Return the lines and their numbers, without the title and the greeting that open the file."""
    said, found = prose_lines(content), markdown.headings(content)
    start = min([said[0][0].start if said else 0, *(h.start for h in found if h.level > 1)])
    lines = list(content.lines(start))
    return [line for _, line in lines], [content.line_of(span.start) for span, _ in lines]


def _is_item(*lines: str) -> bool:
    return all(re.match(r"[-*+|] ", line) for line in lines)


def _words(lines: Sequence[str]) -> set[str]:
    return set(re.findall(r"\w{3,}", " ".join(lines).lower())) - SMALL_WORDS


def _disagree(new: set[str], lacking: set[str]) -> bool:
    """Return True if a line of one side looks like another wording of a line of the other."""
    ours, theirs = ([_words([line]) for line in side] for side in (lacking, new))
    return any(2 * len(a & b) >= min(len(a), len(b)) > 0 for a in ours for b in theirs)


def _is_for_one_agent(line: str) -> bool:
    titles = "|".join(agent.title.split()[0] for agent in all_agents() if len(agent.name) > 2)
    return bool(
        re.search(rf"\b(?:{titles})\b|\.(?i:{titles})/|(?<!\S)`?/[a-z][\w:-]+(?![\w/.])", line)
        or mentions(Content(line.encode()))
    )


def taken_out(history: History, one: Node, other: Node) -> str | None:
    """Return a line of `one` that `other` once had. A join would undo its removal."""
    own = statements(one.content).keys() - line_set(other.content)
    had = (own & line_set(version) for version in history.versions(other.real)) if own else ()
    return next((min(lines) for lines in had if lines), None)
