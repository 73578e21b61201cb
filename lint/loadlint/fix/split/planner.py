"""Plan the moves for every launch at once, and try them on the models and the rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from loadlint.checker.finding import Finding
from loadlint.checker.registry import Rule
from loadlint.fix.preview import Harm, Preview, changes, gain, loss, new_findings
from loadlint.fix.split.needs import RULES, PassedLimit, excesses
from loadlint.fix.split.outline import Stretch
from loadlint.fix.split.pages import Namer
from loadlint.fix.split.solve import Need, Option, menu, solve
from loadlint.fix.split.source import Long, Shortened, Sources
from loadlint.loading.agent import Agent
from loadlint.project.project import Project
from loadlint.snapshot.node import Edit

ROUNDS = 10  # each one corrects the sizes by the models, or gives up the files that did harm


class Split(NamedTuple):
    """A planned split: its edits, and the findings that would remain."""

    files: list[Shortened]
    edits: tuple[Edit, ...]  # the pages come first
    remaining: list[Finding]
    refused: Mapping[str, str]  # why a file stays as it is
    agents: list[Agent]  # those whose limits were passed


def plan_split(
    project: Project, rules: Sequence[Rule], files: Sequence[str] = (), sections: Sequence[str] = ()
) -> Split:
    """Plan a split. If given, `files` are the only ones to edit and `sections` to move."""
    return _Planner(Preview(project, rules), files, rules).plan(sections)


class _Planner:
    def __init__(self, before: Preview, files: Sequence[str], rules: Sequence[Rule]) -> None:
        self._before = before
        limit = min((each.limit for each in excesses(before) if each.limit > 0), default=1)
        self._sources = Sources(before, {rule.id for rule in rules if rule.security}, limit)
        self._only = {self._sources.original(before.tree.look(path).real) for path in files}
        self._excesses = self._excesses_in(before)
        self._menu = cache(self._menu_of)

    def _excesses_in(self, preview: Preview) -> list[PassedLimit]:
        """Return the exceeded limits to which an editable file contributes."""
        found = []
        for excess in excesses(preview):
            files = tuple(map(self._sources.original, excess.need.files))
            if not self._only or self._only.intersection(files):
                found.append(excess._replace(need=excess.need._replace(files=files)))
        return found

    def plan(self, sections: Sequence[str]) -> Split:
        named = self._named(sections) if sections else None
        needs = dict.fromkeys(each.need for each in self._excesses)
        refused = self._sources.refused
        split = self._outcome([], self._before)
        for _ in range(ROUNDS):
            options = {} if named else solve(self._menus(needs), needs)
            chosen = named or {path: option.stretches() for path, option in options.items()}
            files = self._shorten({path: chosen[path] for path in chosen if path not in refused})
            if not files:
                return self._outcome([], self._before)
            after = self._before.then(_edits(files))
            if blamed := _blame(files, self._harms(after, files)):
                refused.update(blamed)
                continue
            split = self._outcome(files, after)
            # Rewritten links, line endings and an agent's own words all shift the sizes a little.
            more = {_on_top(each.need, options) for each in self._excesses_in(after)}
            if named or more <= needs.keys():
                break
            needs.update(dict.fromkeys(sorted(more)))
        return split

    def _outcome(self, files: list[Shortened], after: Preview) -> Split:
        left = {id(each.finding): each.finding for each in self._excesses_in(after)}
        return Split(
            files,
            _edits(files),
            list(left.values()),
            self._sources.refused if left or not files else {},
            list({each.agent.name: each.agent for each in self._excesses}.values()),
        )

    def _menus(self, needs: Iterable[Need]) -> dict[str, list[Option]]:
        paths = {path for need in needs for path in need.files}
        found = filter(None, map(self._sources.open, sorted(paths & (self._only or paths))))
        return {source.file.real: self._menu(source) for source in found}

    def _menu_of(self, source: Long) -> list[Option]:
        launches = self._sources.launches(source)
        return menu(source.priced(), source.file.content.size, launches)

    def _named(self, titles: Sequence[str]) -> dict[str, list[Stretch]]:
        """Find sections by title: in the given files, else in those too long, else in all."""
        too_long = {path for each in self._excesses for path in each.need.files}
        everything = {self._sources.original(file.real) for file in self._before.project.texts}
        paths = sorted(self._only or too_long or everything)
        found: dict[str, list[Stretch]] = defaultdict(list)
        for title in titles:
            path, stretches = self._sources.section(title, paths)
            found[path] += stretches
        return {path: _outermost(stretches) for path, stretches in found.items()}

    def _shorten(self, chosen: Mapping[str, Sequence[Stretch]]) -> list[Shortened]:
        namer = Namer(self._before.tree)
        sources = filter(None, map(self._sources.open, sorted(chosen)))
        return [each.shorten(self._before.tree, chosen[each.file.real], namer) for each in sources]

    def _harms(self, after: Preview, files: list[Shortened]) -> Iterator[Harm]:
        """Yield the harms of a split. Moved lines and a cut that only shifts do not count."""
        pages = {page.path for each in files for page in each.pages}
        for change in changes(self._before, after):
            agent, difference = change.agent, change.difference
            for passage in difference.lost:
                if passage.reason and passage.reason.cause != "cut":
                    yield loss(agent, passage)
            for passage in difference.gained:
                if passage.file.real in pages:
                    yield gain(after, agent, passage)
        yield from new_findings(self._before, after, excused=RULES)


def _edits(files: Sequence[Shortened]) -> tuple[Edit, ...]:
    texts = (Edit(path, each.data) for each in files for path in (each.file.real, *each.copies))
    return (*(page for each in files for page in each.pages), *texts)


def _blame(files: Sequence[Shortened], harms: Iterable[Harm]) -> dict[str, str]:
    """Map each file whose split does harm to the reason. If no harm names a file, blame all."""
    owners = {edit.path: each.file.real for each in files for edit in _edits([each])}
    blamed: dict[str, str] = {}
    unexplained = None
    for words, paths in harms:
        if owner := next(filter(None, map(owners.get, paths)), None):
            blamed.setdefault(owner, words)
        else:
            unexplained = words
    return blamed or (dict.fromkeys(owners.values(), unexplained) if unexplained else {})


def _on_top(need: Need, options: Mapping[str, Option]) -> Need:
    shed = sum(options[path].saving.of(need.unit) for path in need.files if path in options)
    return need._replace(amount=need.amount + shed)


def _outermost(stretches: Iterable[Stretch]) -> list[Stretch]:
    kept: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: each.span):
        if not kept or stretch.span.start >= kept[-1].span.end:
            kept.append(stretch)
    return kept
