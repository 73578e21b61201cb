"""Finds which scoped rules match some file, before and after a change."""

from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from loadlint.loading.plan import Delivery, Plan, Reason, ScopeTest
from loadlint.losses.unmatched_globs import GlobSearch
from loadlint.snapshot.base import Snapshot

FEW = 20  # paths


class Scoped(NamedTuple):
    """A rule that loads when the agent reads a matching file."""

    due: Delivery  # as it comes with a matching read
    scope: Reason
    matches: ScopeTest


class Rescoped(NamedTuple):
    """A rule that still loads, but for other files."""

    before: Scoped
    after: Scoped
    dropped: list[str]
    added: list[str]


class Scopes(NamedTuple):
    """The scoped rules that match some file, on each side of a change."""

    before: list[Scoped]
    after: list[Scoped]
    rescoped: list[Rescoped]


class ScopeComparison:
    """The scopes of two trees. A glob is tried on all files only if it or its matches changed."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self._trees = before, after
        self._searches = [GlobSearch(tree, is_bounded=False) for tree in self._trees]

    @cached_property
    def _paths(self) -> tuple[Set[str], Set[str], Set[str]]:
        """The files that are gone, that stay, and that are new."""
        old, new = (tree.everything.keys() for tree in self._trees)
        return old - new, old & new, new - old

    def between(self, before: Plan, after: Plan) -> Scopes:
        olds, news = _scoped_in(before), _scoped_in(after)
        found = Scopes([], [], [])
        for path in {**olds, **news}:
            old, new = olds.get(path), news.get(path)
            gone, staying, fresh = self._paths
            came, comes = self._matches_any(old, gone), self._matches_any(new, fresh)
            if old and new and old.scope == new.scope:
                if came == comes or self._matches_any(old, staying):
                    came = comes = True
            elif old and new:
                was, now = (set(self._matching(rule, staying)) for rule in (old, new))
                came, comes = came or bool(was), comes or bool(now)
                if came and comes and was != now:
                    found.rescoped.append(Rescoped(old, new, sorted(was - now), sorted(now - was)))
            else:
                came = came or self._matches_any(old, staying)
                comes = comes or self._matches_any(new, staying)
            if old and came:
                found.before.append(old)
            if new and comes:
                found.after.append(new)
        return found

    def _matching(self, rule: Scoped, paths: Set[str]) -> Iterator[str]:
        """Among many paths, try only those that hold the globs' plain text."""
        if len(paths) > FEW:
            search = self._searches[paths is not self._paths[0]]
            paths = search.near(rule.matches.base, rule.matches.globs) & paths
        return (path for path in paths if rule.matches(path))

    def _matches_any(self, rule: Scoped | None, paths: Set[str]) -> bool:
        return rule is not None and any(self._matching(rule, paths))


def _scoped_in(plan: Plan) -> dict[str, Scoped]:
    found = {}
    for segment in (segment for segment in plan.segments if segment.waiting):
        scopes = {d.file.path: d.reason for d in segment.deliveries if d.fate == "waiting"}
        for due, matches in segment.waiting:
            found[due.file.path] = Scoped(due, scopes[due.file.path] or Reason("waiting"), matches)
    return found
