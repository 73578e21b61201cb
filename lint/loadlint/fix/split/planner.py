"""Plan the moves for every launch at once, and try them on the models and the rules."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from loadlint.checker.finding import Finding
from loadlint.checker.registry import Rule
from loadlint.fix.preview import Harm, Preview, changes, gain, loss, new_findings
from loadlint.fix.split.helps import RULES
from loadlint.fix.split.needs import PassedLimit, excesses
from loadlint.fix.split.pages import Namer
from loadlint.fix.split.solve import Need, Offers, outermost, saved, solve
from loadlint.fix.split.source import NO_HEADINGS, Long, Shortened, Sources
from loadlint.loading.agent import Agent
from loadlint.project.project import Project
from loadlint.snapshot.node import Edit
from loadlint.text.phrases import size_in

ROUNDS = 10  # each one corrects the sizes by the models, or gives up the files that did harm
LEAST = 200  # bytes. To free less is not worth a page


class Split(NamedTuple):
    """A planned split: its edits, and the findings that would remain."""

    files: list[Shortened]
    edits: tuple[Edit, ...]  # the pages come first
    remaining: list[Finding]
    refused: Mapping[str, str]  # why a file stays as it is
    too_long: list[Long]  # the other files that share in a remaining finding
    agents: list[Agent]  # those whose limits were passed


class Planner:
    def __init__(
        self,
        project: Project,
        rules: Sequence[Rule],
        files: Sequence[str] = (),
        kept_titles: Sequence[str] = (),
        *,
        is_draft: bool = False,
    ) -> None:
        """If any `files` are given, they are the only ones to edit."""
        self._before = Preview(project, rules)
        self._sources = Sources(self._before, kept_titles, is_draft=is_draft)
        self._only = {self._sources.original(project.look(path).real) for path in files}
        self._excesses = self._excesses_in(self._before)
        for title in kept_titles:
            self._sources.holders(title, sorted({file.real for file in project.texts}))

    def _excesses_in(self, preview: Preview) -> list[PassedLimit]:
        """Return the exceeded limits to which an editable file contributes."""
        found = []
        for excess in excesses(preview):
            files = tuple(map(self._sources.original, excess.need.files))
            if not self._only or self._only.intersection(files):
                found.append(excess._replace(need=excess.need._replace(files=files)))
        return found

    def draft(self) -> tuple[int, list[tuple[Finding, str | None]]]:
        """Plan without a trial. Return the bytes that move, and the findings that would remain.

        Each comes with its largest file, if that only lacks headings.
        """
        chosen, unmet = self._solve({each.need: None for each in self._excesses})
        look, left = self._before.tree.look, []
        for need, finding in (each for each in self._excesses if each.need in unmet):
            path = max(need.files, key=lambda path: look(path).content.size, default="")
            left.append((finding, path if self._sources.refused.get(path) == NO_HEADINGS else None))
        bodies = ((look(path).content, [o.part.body for o in chosen[path]]) for path in chosen)
        return sum(size_in("bytes", content, spans) for content, spans in bodies), left

    def plan(self, sections: Sequence[str] = ()) -> Split:
        """Plan and try a split. If any `sections` are named, they are the only ones to move."""
        named, refused = self._named(sections), self._sources.refused
        needs = dict.fromkeys(each.need for each in self._excesses)
        split = self._outcome([], self._before)
        for _ in range(ROUNDS):
            chosen = named or self._solve(needs)[0]
            if not (files := self._shorten(chosen)):
                return self._outcome([], self._before)
            after = self._before.then(_edits(files))
            if blamed := _blame(files, list(self._harms(after, files))):
                refused.update(blamed)
                continue
            split = self._outcome(files, after)
            # Line endings and an agent's own words may shift the sizes a little.
            left = (each.need for each in self._excesses_in(after))
            more = {need._replace(amount=need.amount + saved(chosen, need)) for need in left}
            if named or more <= needs.keys():
                break
            needs.update(dict.fromkeys(sorted(more)))
        return split

    def _outcome(self, files: list[Shortened], after: Preview) -> Split:
        passed = self._excesses_in(after)
        left = {id(each.finding): each.finding for each in passed}
        paths = sorted({path for each in passed for path in each.need.files})
        names = {name for each in self._excesses for name in each.finding.agents}
        return Split(
            files,
            _edits(files),
            list(left.values()),
            self._sources.refused if left or not files else {},
            list(filter(None, map(self._sources.open, paths))),
            [agent for agent in self._before.project.agents if agent.name in names],
        )

    def _solve(self, needs: Collection[Need]) -> tuple[Offers, set[Need]]:
        paths = {path for need in needs for path in need.files}
        sources = filter(None, map(self._sources.open, sorted(paths & (self._only or paths))))
        offers = {s.file.real: [o for o in s.offers if o.saving["bytes"] >= LEAST] for s in sources}
        return solve(offers, needs)

    def _named(self, titles: Sequence[str]) -> Offers:
        """Find sections by title: in the given files, else in those too long, else in all."""
        too_long = {path for each in self._excesses for path in each.need.files}
        everything = {self._sources.original(file.real) for file in self._before.project.texts}
        paths = sorted(self._only or too_long or everything)
        found = [offer for title in titles for offer in self._sources.named(title, paths)]
        return {each.file: outermost(o for o in found if o.file == each.file) for each in found}

    def _shorten(self, chosen: Offers) -> list[Shortened]:
        namer = Namer(self._before.tree)
        sources = filter(None, map(self._sources.open, sorted(chosen)))
        return [each.shorten(self._before.tree, chosen[each.file.real], namer) for each in sources]

    def _harms(self, after: Preview, files: list[Shortened]) -> Iterator[Harm]:
        """Yield the harms of a split. Moved lines and a cut that only shifts do not count."""
        pages = {page.path for each in files for page in each.pages}
        for change in changes(self._before, after):
            agent, lost, gained = change.agent, change.difference.lost, change.difference.gained
            yield from (loss(agent, p) for p in lost if p.reason and p.reason.cause != "cut")
            yield from (gain(after, agent, p) for p in gained if p.file.real in pages)
        yield from new_findings(self._before, after, excused=RULES)


def _edits(files: Sequence[Shortened]) -> tuple[Edit, ...]:
    texts = (Edit(path, each.data) for each in files for path in (each.file.real, *each.copies))
    return (*(page for each in files for page in each.pages), *texts)


def _blame(files: Sequence[Shortened], harms: list[Harm]) -> dict[str, str]:
    """Map each file whose split does harm to the reason. If no harm names a file, blame all."""
    owners = {edit.path: each.file.real for each in files for edit in _edits([each])}
    blamed = {owners[p]: words for words, paths in harms[::-1] for p in paths if p in owners}
    return blamed or (dict.fromkeys(owners.values(), harms[0].words) if harms else {})
