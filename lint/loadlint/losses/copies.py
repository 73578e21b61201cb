"""Finds near-copies of a file that different agents read, and the lines in which they differ."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.skills.faults import key_line
from loadlint.losses.shadowed import prose_lines
from loadlint.project.inventory import Candidate
from loadlint.project.project import Project, names
from loadlint.project.readers import by_most_readers, receivers
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, first_bad_byte, once
from loadlint.text.keys import entries
from loadlint.text.markdown import front_matter
from loadlint.text.paths import below, join

OWN_PLACE = r"\.[\w-]+(?=/skills?/)|(?<=\]\()[^()\s]*/"
# An agent's folder, or its way to call a command.
FOR_ONE_AGENT = (
    r"(?<![\w./])(?:\.[a-z]+/(?:skills?|commands|plans|agents)/|[/$][a-z][\w:-]+(?![\w/.]))"
)


class Copy(NamedTuple):
    """A file that shares most of its lines with another."""

    file: Node
    source: Node  # of the two, more agents read this name

    def differences(self, *, with_description: bool = False) -> tuple[list[Span], list[Span]]:
        """Return the lines that only the copy has, and those that only the source has."""
        ours, theirs = self.file.content, self.source.content
        own: list[Span] = []
        lacking: list[Span] = []
        if with_description and _description(ours) != _description(theirs):
            own, lacking = [key_line(ours, "description")], [key_line(theirs, "description")]
        if _words(ours) == _words(theirs):  # wrapped at another width
            return own, lacking
        return own + _lacking_in(theirs, ours), lacking + _lacking_in(ours, theirs)

    @property
    def is_reworded(self) -> bool:
        """True if each of the two files has lines that the other lacks."""
        ours, theirs = (statements(each.content).keys() for each in self)
        return bool(ours - theirs and theirs - ours)

    @property
    def is_fitted(self) -> bool:
        """True if an installer seems to have adapted each file to its agent, on purpose."""
        ours, theirs = self.file.content, self.source.content
        differing = statements(ours).keys() ^ statements(theirs).keys()
        has_own_keys = _entries(ours).keys() != _entries(theirs).keys()
        mentions_agent = (re.search(FOR_ONE_AGENT, line) for line in differing)
        return self.is_reworded and (has_own_keys or any(mentions_agent))


def copies(project: Project) -> Iterator[Copy]:
    """Yield each file that shares most of its lines with one that other agents get instead."""
    mains: dict[str, dict[str, Node]] = defaultdict(dict)  # by folder, then by real path
    rules: dict[tuple[str, str], dict[str, Node]] = defaultdict(dict)  # by folder and name
    scoped = set()
    for candidate in sorted(_candidates(project), key=lambda each: by_most_readers(each.file)):
        file, folder, declared = candidate
        if declared.role == "instructions":
            mains[folder].setdefault(file.real, file)
        elif declared.role == "rule":
            rules[folder, rule_name(candidate)].setdefault(file.real, file)
            if declared.scope and declared.scope.globs(file.content):
                scoped.add(file.real)
    for files in mains.values():
        yield from _among(project, list(files.values()), [])
    for (folder, _), files in rules.items():
        beside = list(mains.get(folder, {}).values()) if scoped.isdisjoint(files) else []
        yield from _among(project, list(files.values()), beside)


def _candidates(project: Project) -> Iterator[Candidate]:
    for agent in project.agents:
        for each in project.inventory.files(agent):
            if each.file.is_file and project.inventory.counts(each):
                yield each


def rule_name(candidate: Candidate) -> str:
    """Return the path below the agent's folder of rules, without any ending."""
    top = candidate.declared.pattern.lstrip("/").partition("/*")[0]
    return below(candidate.file.path, join(candidate.folder, top)).partition(".")[0]


def _among(project: Project, files: list[Node], others: list[Node]) -> Iterator[Copy]:
    """Pair each file with the first of `others`, or of the files before it, that it copies."""
    for number, file in enumerate(files):
        for source in (*others, *files[:number]):
            is_alike = file.real != source.real and are_alike(file.content, source.content)
            if is_alike and names(receivers(project, file)) != names(receivers(project, source)):
                yield Copy(file, source)
                break


def are_alike(one: Content, other: Content) -> bool:
    """Return True if the texts share more than half of their lines, and at least two."""
    if one is other:
        return True
    smaller, larger = sorted((one.size, other.size))
    if smaller * 8 < larger or any(c.unreadable or first_bad_byte(c) for c in (one, other)):
        return False
    ours, theirs = statements(one), statements(other)
    shared = len(ours.keys() & theirs.keys())
    return shared >= 2 and 4 * shared > len(ours) + len(theirs)


@once
def statements(content: Content) -> dict[str, Span]:
    """Map each line with words to its span. Imports are left out, since bridges share them."""
    lines = reversed(prose_lines(content))
    return {line: span for span, line in lines if re.match(r"(?!```|~~~|@\S+$)\W*+\w", line)}


def _lacking_in(other: Content, content: Content) -> list[Span]:
    ours, theirs = statements(content), statements(other)
    reworded = {_anonymous(line) for line in theirs.keys() - ours.keys()}
    lacking = ours.keys() - theirs.keys()
    return sorted(ours[line] for line in lacking if _anonymous(line) not in reworded)


def _entries(content: Content) -> dict[str, str]:
    matter = front_matter(content)
    return dict(entries(matter.text if matter else ""))


def _description(content: Content) -> list[str]:
    """Return the words of the description, however they are quoted or wrapped."""
    source = _entries(content).get("description", "")
    return re.findall(r"\w+", _anonymous(source.partition("\n#")[0]))


def _words(content: Content) -> list[str]:
    return [word for _, line in prose_lines(content) for word in line.split()]


def _anonymous(line: str) -> str:
    """Remove what rightly differs between copies: agent names, file names and link folders."""
    return " ".join(_own_names().sub("", re.sub(OWN_PLACE, "", line)).split())


@cache
def _own_names() -> re.Pattern[str]:
    words = {word for each in all_agents() for word in (each.name, each.title, each.main.pattern)}
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
