"""Compares two prompts by how often they hold each line of the project's files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

ENTITIES = {"amp": "&", "apos": "'", "quot": '"', "lt": "<", "gt": ">"}


class Line(NamedTuple):
    number: int
    text: str
    key: str  # what is compared


class Mismatch(NamedTuple):
    """Lines of one file on which the real agent and its model disagree."""

    path: str
    verdict: str
    lines: list[Line]


def _plain(text: str) -> str:
    """Undo XML escapes and drop invisible characters, since an agent may change either."""
    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)
    return re.sub(r"&(?:amp;)*(amp|apos|quot|lt|gt);", lambda name: ENTITIES[name[1]], visible)


def lines_of(text: str) -> list[Line]:
    """Return the lines that have words. Agents add lines of mere punctuation themselves."""
    rows = enumerate(zip(text.split("\n"), _plain(text).split("\n"), strict=True), 1)
    return [Line(n, row.strip(), key.strip()) for n, (row, key) in rows if re.search(r"\w", key)]


def tally(text: str) -> Counter[str]:
    return Counter(line.key for line in lines_of(text))


def differences(
    texts: Mapping[str, str], predicted: str, sent: str, own_words: Counter[str] | None
) -> list[Mismatch]:
    """Compare two prompts. `own_words` counts the lines that the agent sends for any project.

    If it is None, only whole lines count, since a lost line could occur inside one of the agent's.
    """
    files = {path: lines for path, text in texts.items() if (lines := lines_of(text))}
    expected, arrived = tally(predicted), tally(sent) - Counter(own_words)
    known = {line.key for lines in files.values() for line in lines}
    if own_words is not None:
        framing = [text for text in (arrived - expected).elements() if text not in known]
        arrived += _joined(expected - arrived, "\n".join(framing))
    fewer = {text for text in known if arrived[text] < expected[text]}
    more = {text for text in known if arrived[text] > expected[text]}
    found = []
    for odd, absolute, in_part in (
        (fewer, "predicted, but not sent", "sent less often than predicted"),
        (more, "sent, but not predicted", "sent more often than predicted"),
    ):
        for path, lines in _traced(files, odd):
            in_both = all(arrived[line.key] and expected[line.key] for line in lines)
            found.append(Mismatch(path, in_part if in_both else absolute, lines))
    return found


def _joined(missing: Counter[str], framing: str) -> Counter[str]:
    """Count the missing lines that did arrive, joined to the agent's own framing."""
    found: Counter[str] = Counter()
    for text in sorted(missing, key=len, reverse=True):  # a short line may be part of a longer one
        found[text] = min(missing[text], framing.count(text))
        framing = framing.replace(text, "\n", found[text])
    return found


def _traced(files: Mapping[str, list[Line]], odd: set[str]) -> Iterator[tuple[str, list[Line]]]:
    """Yield the `odd` lines of each file. A shared line goes to the file that differs most."""

    def share(path: str) -> float:
        return sum(line.key in odd for line in files[path]) / len(files[path])

    left = set(odd)
    for path in sorted(files, key=share, reverse=True):
        if lines := [line for line in files[path] if line.key in left]:
            left -= {line.key for line in lines}
            yield path, lines
