"""Choose the fixes that are safe, by running the models and the rules on their result."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from loadlint import checking
from loadlint.agents import all_agents
from loadlint.baseline import mark_new
from loadlint.checking import Report
from loadlint.content import Content, Span
from loadlint.engine import Raw
from loadlint.model import Edit, Finding, Fix
from loadlint.plan import Plan
from loadlint.project import Project
from loadlint.snapshot.base import Entry, Snapshot
from loadlint.snapshot.listed import changed
from loadlint.world import World

GITIGNORE = ".gitignore"
Obstacle = Callable[[Edit], str | None]


class Choice(NamedTuple):
    accepted: list[Fix]  # in the order to apply them
    refused: dict[Fix, str]


class Trial:
    """The checked tree as it would be after some fixes."""

    def __init__(self, report: Report, fixes: Sequence[Fix] = ()) -> None:
        self.report = report
        self.fixes = list(fixes)
        self.tree = _edited(report.project.tree, [edit for fix in fixes for edit in fix.edits])
        self.project = Project(World(self.tree, report.project.world.config), report.project.chosen)

    @cached_property
    def raws(self) -> list[Raw]:
        return checking.find(self.project, self.report.rules)

    @cached_property
    def findings(self) -> list[Finding]:
        return checking.judge_all(self.project, self.raws)

    def offers(self) -> list[Fix]:
        return list(dict.fromkeys(f.problem.fix for f in self.findings if f.problem.fix))


def choose(report: Report, obstacle: Obstacle) -> Choice:
    """Go round until nothing more is accepted, since one fix may open the way for another."""
    state = Trial(report)
    asked = {finding.problem.fix for finding in report.findings if finding.new}
    unasked = set(state.offers()) - asked
    while True:
        refused: dict[Fix, str] = {}
        batch: dict[str, Fix] = {}  # one for each path; the others wait for the next round
        for fix in state.offers():
            if fix.edits and fix not in unasked and fix not in state.fixes:
                if reason := next(filter(None, map(obstacle, fix.edits)), None):
                    refused[fix] = reason
                else:
                    batch.setdefault(fix.edits[0].moved_from or fix.edits[0].path, fix)
        result = _accept(state, list(batch.values()), refused)
        if result is state:
            return Choice(state.fixes, refused)
        state = result


def harm_of(report: Report, made: Sequence[Fix], fix: Fix) -> str | None:
    """Say why one more fix must not follow those already made."""
    return next(_harms(Trial(report, made), Trial(report, [*made, fix]), list(fix.edits)), None)


def _accept(state: Trial, fixes: list[Fix], refused: dict[Fix, str]) -> Trial:
    """Try the fixes together, and halve the batch until the harmful ones stand alone."""
    if not fixes:
        return state
    trial = Trial(state.report, state.fixes + fixes)
    harm = next(_harms(state, trial, [edit for fix in fixes for edit in fix.edits]), None)
    if harm is None:
        return trial
    if len(fixes) == 1:
        refused[fixes[0]] = harm
        return state
    half = len(fixes) // 2
    return _accept(_accept(state, fixes[:half], refused), fixes[half:], refused)


def _harms(before: Trial, after: Trial, edits: list[Edit]) -> Iterator[str]:
    targets: set[str] = set()
    rewritten: set[str] = set()  # lines that the fixes themselves replace
    for edit in edits:
        if edit.path in targets or (edit.moved_from and before.tree.entry(edit.path)):
            yield f"another fix writes {edit.path}"
        targets.add(edit.path)
        old, new = (trial.tree.look(edit.path).content for trial in (before, after))
        rewritten |= _lines(old, [old.whole]) - _lines(new, [new.whole])
    for agent in all_agents():
        for launch in dict.fromkeys(before.project.launches(agent) + after.project.launches(agent)):
            plans = (agent.load(trial.project.world, launch) for trial in (before, after))
            if path := _file_that_loses(*plans, rewritten=rewritten):
                yield f"{agent.title} would lose text of {path}"
    for finding in mark_new(after.findings, before.raws, after.tree):
        if finding.new and finding.severity != "note":
            yield f"it would bring a {finding.rule} finding in {finding.path}"


def _file_that_loses(before: Plan, after: Plan, *, rewritten: set[str]) -> str | None:
    kept = {(delivery.file.content, delivery.spans) for delivery in after.deliveries}
    gone = [d for d in before.deliveries if d.spans and (d.file.content, d.spans) not in kept]
    arriving = set().union(*(_lines(*each) for each in kept)) if gone else set()
    for delivery in gone:
        content = delivery.file.content
        whole_lines = _lines(content, delivery.spans) & _lines(content, [content.whole])
        if whole_lines - arriving - rewritten:
            return delivery.file.path
    return None


def _lines(content: Content, spans: Sequence[Span]) -> set[str]:
    lines = (line for span in spans for line in content.slice(span).split("\n"))
    return set(filter(None, (line.lstrip("\ufeff").strip() for line in lines)))


def _edited(tree: Snapshot, edits: Sequence[Edit]) -> Snapshot:
    entries: dict[str, Entry | None] = {}
    written: dict[str, Content] = {}
    for edit in edits:
        if source := edit.moved_from:
            entries[edit.path], entries[source] = entries.get(source, tree.entry(source)), None
        elif (data := edit.link.encode() if edit.link else edit.data) is not None:
            key = f"\0{len(written)}"  # no object id and no path looks like this
            written[key] = Content(data)
            entries[edit.path] = Entry("link" if edit.link else "file", key)
        else:
            entries[edit.path] = None
    return changed(tree, entries, lambda key: written.get(key) or tree.read(key))


def ignoring(tree: Snapshot, paths: Sequence[str]) -> Edit:
    """Return the root's .gitignore with a line for each path, and for that path alone."""
    old = tree.look(GITIGNORE).content.data
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    patterns = (re.sub(r"[][*?\\]", r"\\\g<0>", path).replace("\n", "?") for path in paths)
    lines = (f"/{pattern}".encode(errors="surrogateescape") + ending for pattern in patterns)
    return Edit(GITIGNORE, old + ending * (old[-1:] not in (b"", b"\n")) + b"".join(lines))
