"""Finds what each agent and launch receives in one project and not in another.

Trimmed lines are compared, whichever file holds them. A first pass finds the few lines whose
fate may differ, and launches that agree on those are compared once.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from loadlint.compare.lines import Difference, Excerpt, Judge, Passage, Side
from loadlint.compare.scopes import Rescoped, ScopeComparison, Scopes
from loadlint.compare.skills import SkillChange, SkillListComparison
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery, Launch, Plan, PlanSegment, Reason, When
from loadlint.project.arrival import arriving_lines
from loadlint.project.project import Project
from loadlint.project.runs import Run
from loadlint.text.paths import depth
from loadlint.text.phrases import and_list

T = TypeVar("T")
_Effect = tuple[When, Difference, tuple[SkillChange, ...]]


class Change(NamedTuple):
    """A difference that several launches of an agent share. The tokens are the first launch's."""

    agent: Agent
    folders: list[str]  # shallowest first
    when: When  # reads are followed from the launch at the root
    tokens_before: int
    tokens_after: int
    difference: Difference
    skills: tuple[SkillChange, ...]


def compare(
    before: Project, after: Project, agents: Iterable[Agent], *, with_skills: bool = False
) -> Iterator[Change]:
    """Yield the changes for each agent. With `with_skills`, compare the skill lists too."""
    return chain.from_iterable(map(_Comparison(before, after, with_skills).changes, agents))


class _Text:
    """The lines that arrive of a file. Equal texts share an instance, across trees and agents."""

    def __init__(self, delivery: Delivery) -> None:
        self.lines = arriving_lines(delivery)


class _Comparison:
    def __init__(self, before: Project, after: Project, with_skills: bool) -> None:
        self._before, self._after, self._with_skills = before, after, with_skills
        self._texts: dict[Hashable, _Text] = {}
        self._scopes = ScopeComparison(before.tree, after.tree)

    def _text(self, delivery: Delivery) -> _Text:
        key = _text_key(delivery)
        if key not in self._texts:
            self._texts[key] = _Text(delivery)
        return self._texts[key]

    def changes(self, agent: Agent) -> Iterator[Change]:
        before, after = self._before, self._after
        skills = SkillListComparison(before, after, agent) if self._with_skills else None
        runs = self._runs(agent, skills.folders if skills else set())
        plans = {folder: (old.plan, new.plan) for folder, (old, new) in runs.items()}
        old, new = plans[""]
        scopes = self._scopes.between(old, new)
        plans[""] = (
            old._replace(segments=[*old.segments, PlanSegment(rule.due for rule in scopes.before)]),
            new._replace(segments=[*new.segments, PlanSegment(rule.due for rule in scopes.after)]),
        )
        sides_of, judge = self._narrowed(plans.values(), scopes)
        folded: dict[_Effect, list[str]] = defaultdict(list)
        alike: dict[Hashable, list[str]] = {}
        for folder, pair in plans.items():
            was, now = map(sides_of, pair)
            listed = skills.at(folder) if skills and not was.failure and not now.failure else ()
            key = (was, now, id(listed))
            if key not in alike:
                alike[key] = folded["start-up", judge.difference(was, now, "start-up"), listed]
            alike[key].append(folder)
            if not folder:
                on_read = judge.difference(was, now, "on-read")
                folded["on-read", self._with_rescoped(on_read, scopes.rescoped), ()].append(folder)
        for (when, difference, listed), folders in folded.items():
            if any(difference) or listed:
                if when == "start-up":
                    totals = [run.startup_tokens for run in runs[folders[0]]]
                else:  # with the rules that wait for a read
                    totals = [sum(s.tokens[when] for s in plan.segments) for plan in plans[""]]
                yield Change(agent, folders, when, totals[0], totals[1], difference, listed)

    def _runs(self, agent: Agent, more: Set[str]) -> dict[str, tuple[Run, Run]]:
        """Return both trees' runs for each launch that matters in either, the shallowest first."""
        before, after = self._before, self._after
        olds, news = ({run.launch: run for run in side.runs_of(agent)} for side in (before, after))
        found = {launch.folder for launch in (*olds, *news)} - {""}
        # Nobody starts in a folder that is gone.
        staying = (f for f in found.union(more) if f and after.look(f).kind == "folder")
        launches = [
            Launch("", tuple(folder + "/" for folder in sorted(found))),
            *map(Launch, sorted(staying, key=lambda folder: (depth(folder), folder))),
        ]
        return {
            launch.folder: (
                olds.get(launch) or before.run(agent, launch),
                news.get(launch) or after.run(agent, launch),
            )
            for launch in launches
        }

    def _narrowed(
        self, plans: Iterable[tuple[Plan, Plan]], scopes: Scopes
    ) -> tuple[Callable[[Plan], Side], Judge]:
        """Return a function that reduces a plan to its changed files, and a `Judge` for them."""
        suspects, files = self._suspects(plans)
        suspects_in = cache(lambda text: {n: text.lines[n] for n in text.lines.keys() & suspects})
        waits = {rule.due.file: rule.scope for rule in scopes.after}
        judge = Judge(self._after, lambda delivery: suspects_in(self._text(delivery)), waits)
        excerpt = cache(Excerpt)  # equal excerpts share an object, so they compare by identity

        @cache
        def excerpt_of(segment: PlanSegment) -> Excerpt | None:
            found = [d for d in segment.deliveries if d.file.real in files or judge.lines_of(d)]
            return excerpt(tuple(found)) if found else None

        def side_of(plan: Plan) -> Side:
            excerpts = filter(None, map(excerpt_of, plan.segments)) if suspects else ()
            return Side(tuple(excerpts), plan.failure)

        return side_of, judge

    def _suspects(self, plans: Iterable[tuple[Plan, Plan]]) -> tuple[set[str], set[str]]:
        """Return the lines that may come more or less often, and the files that may lose them."""
        segments = {
            pair
            for old, new in plans
            for pair in _paired(_filled(old), _filled(new), lambda p: _place(p.deliveries[0]))
        }
        changed = {}
        files = set()
        for pair in segments:
            olds, news = ([d for d in each.deliveries if d.spans] if each else [] for each in pair)
            for old, new in _paired(olds, news, _place):
                keys = (old and _text_key(old), new and _text_key(new))
                is_unread = any(each and each.file.content.unreadable for each in (old, new))
                if keys[0] != keys[1] and not is_unread:
                    changed[keys] = old, new
                    files.update([old.file.real] if old else [])
        lines: set[str] = set()
        for deliveries in changed.values():
            was, now = (self._text(each).lines if each else {} for each in deliveries)
            lines |= was.keys() ^ now.keys()
            lines.update(n for n in was.keys() & now.keys() if len(was[n]) != len(now[n]))
        return lines, files

    def _with_rescoped(self, difference: Difference, rules: Sequence[Rescoped]) -> Difference:
        def passage(delivery: Delivery, reason: Reason) -> Passage:
            numbers = chain.from_iterable(self._text(delivery).lines.values())
            return Passage(delivery.file, tuple(sorted(numbers)), reason)

        gained, lost = list(difference.gained), list(difference.lost)
        for before, after, dropped, added in rules:
            if added:
                gained.append(passage(after.due, Reason("waiting", f"a read of {and_list(added)}")))
            if dropped:
                detail = f"{after.scope.detail}, which leaves out {and_list(dropped)}"
                lost.append(passage(before.due, Reason("waiting", detail)))
        return difference._replace(gained=tuple(gained), lost=tuple(lost))


def _text_key(delivery: Delivery) -> Hashable:
    return delivery.file.content.data, delivery.spans, delivery.lost


def _place(delivery: Delivery) -> Hashable:
    return delivery.file.path, delivery.when


def _filled(plan: Plan) -> list[PlanSegment]:
    return [segment for segment in plan.segments if segment.deliveries]


def _paired(
    olds: Iterable[T], news: Iterable[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[T | None, T | None]]:
    """Pair items by a key, and the rest with None. The pairing affects only speed."""
    groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((olds, news)):
        for item in items:
            groups[key(item)][side].append(item)
    return (pair for old, new in groups.values() for pair in zip_longest(old, new))
