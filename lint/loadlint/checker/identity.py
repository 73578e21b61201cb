"""Decides whether two findings are the same fault, for `--since`, fixes and alerts.

They are if they have the same rule, matched text and file, even a renamed file. The later finding
is still new if it hurts another agent, loses more or is no longer a note.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from loadlint.checker.finding import Finding, RawFinding
from loadlint.rule import Problem
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.split_pages import origin_of

RENAME_SIMILARITY = 0.5  # as in git
RENAME_CANDIDATES = 200  # for a file that was renamed and edited at once

Fits = Callable[[RawFinding, str], bool]


class Identity(NamedTuple):
    """The key of a finding. It holds no line number or size, so it survives edits nearby."""

    rule: str
    path: str
    matched: str


def identity(rule: str, problem: Problem) -> Identity:
    if problem.stands_for_all:
        return Identity(rule, "", problem.matched)
    # Text that `lint split` has moved keeps its findings, although its links gain a `../`.
    origin = origin_of(problem.path, problem.file.content)
    return Identity(rule, origin or problem.path, re.sub(r"^(?:\.\.?/)+", "", problem.matched))


class _Earlier:
    """A problem in the base. It matches one finding for each agent, so a second copy is new."""

    def __init__(self, found: RawFinding) -> None:
        self.found, self.problem = found, found.problem
        self.unspent = set(found.problem.agents or [""])

    def account_for(self, now: Problem, agents: set[str]) -> None:
        """Remove from `agents` each agent for which this problem was at least as bad."""
        old = self.problem
        if old.loss >= now.loss and (old.max_severity != "note" or now.max_severity == "note"):
            covered = self.unspent & agents
            self.unspent -= covered
            agents -= covered


def _anywhere(found: RawFinding, path: str) -> bool:
    return True


def mark_new(
    findings: Sequence[Finding],
    before: Iterable[RawFinding],
    tree: Snapshot,
    may_move: Fits = _anywhere,
) -> list[Finding]:
    """Mark what `before` lacks as new. `may_move` says if a problem may match at another path."""
    in_place: dict[Identity, list[_Earlier]] = defaultdict(list)
    moved: dict[tuple[str, str], dict[object, list[_Earlier]]] = defaultdict(dict)
    for found in before:
        earlier, (rule, problem) = _Earlier(found), found
        in_place[identity(rule.id, problem)].append(earlier)
        for path in problem.spreads_to:
            in_place[identity(rule.id, problem)._replace(path=path)].append(_Earlier(found))
        if _has_left(problem, tree):
            moved[rule.id, problem.matched].setdefault(_substance(problem), []).append(earlier)
    unexplained = [set(finding.agents or [""]) for finding in findings]
    for finding, agents in zip(findings, unexplained, strict=True):
        _explain(finding, agents, in_place.get(identity(finding.rule, finding.problem), []))
    for finding, agents in zip(findings, unexplained, strict=True):
        if agents and (gone := moved.get((finding.rule, finding.problem.matched))):
            for group in _before_rename(finding.problem, gone):
                _explain(finding, agents, group, may_move)
    return [f._replace(new=bool(agents)) for f, agents in zip(findings, unexplained, strict=True)]


def _explain(
    finding: Finding, agents: set[str], group: list[_Earlier], fits: Fits = _anywhere
) -> None:
    # From the end, so that what is spent can be dropped at no cost.
    for earlier in reversed(group):
        if not agents:
            break
        if fits(earlier.found, finding.path):
            earlier.account_for(finding.problem, agents)
    while group and not group[-1].unspent:
        group.pop()


def _has_left(problem: Problem, tree: Snapshot) -> bool:
    """Return True if the file may have been renamed, even if a bridge keeps its old name."""
    old, now = problem.file, tree.look(problem.path)
    return now.kind == "missing" or now.real != old.real or now.content.size * 4 < old.content.size


def _substance(problem: Problem) -> object:
    """Return what stays the same when the problem's file is renamed and reformatted."""
    file = problem.file
    return _word_pairs(file.content) if file.is_file else file.link


def _before_rename(now: Problem, gone: dict[object, list[_Earlier]]) -> Iterator[list[_Earlier]]:
    if same := gone.get(_substance(now)):
        yield same
    elif now.file.is_file:
        left = islice(filter(None, gone.values()), RENAME_CANDIDATES)
        yield from (group for group in left if _is_similar(group[0].problem.file, now.file))


def _is_similar(old: Node, new: Node) -> bool:
    ours, theirs = _word_pairs(old.content), _word_pairs(new.content)
    return len(ours & theirs) >= RENAME_SIMILARITY * max(len(ours), len(theirs), 1)


@once
def _word_pairs(content: Content) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(["", *re.findall(r"\w+", content.text[:1_000_000])]))
