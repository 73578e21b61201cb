"""Try edits on the models and the rules, and say what harm they would do."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.checker.finding import Finding, RawFinding
from loadlint.checker.identity import mark_new
from loadlint.checker.judging import find, judge, rules_on
from loadlint.checker.registry import Rule
from loadlint.compare.changes import Change, compare
from loadlint.compare.lines import Passage
from loadlint.fix.guards import Guards
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcomes, outcomes_in
from loadlint.snapshot.node import Edit, Node
from loadlint.text.content import line_set

TOLERATED_REPEATS = 1 / 3


class Harm(NamedTuple):
    """A reason to refuse an edit."""

    words: str
    paths: Sequence[str]  # the files concerned, by which the edit to blame is found


class Preview:
    """A project as it would be after some edits."""

    def __init__(self, start: Project, rules: Sequence[Rule], edits: Sequence[Edit] = ()) -> None:
        self.start, self._rules, self._edits = start, rules, edits
        self.project = start.after(edits) if edits else start
        self.tree = self.project.tree
        self.guards = Guards(start, self.project)
        self._outcomes: dict[str, FileOutcomes] = {}

    def then(self, edits: Iterable[Edit]) -> "Preview":
        return Preview(self.start, self._rules, [*self._edits, *edits])

    @cached_property
    def raw_findings(self) -> list[RawFinding]:
        return find(self.project, rules_on(self.project, self._rules))

    @cached_property
    def findings(self) -> list[Finding]:
        return judge(self.project, self.raw_findings)

    @cached_property
    def in_use(self) -> set[str]:
        """Return the names of the agents in use, even those that `--agent` leaves unchecked."""
        shown = filter(self.project.inventory.shows_use_of, all_agents())
        named = self.project.config.agents or ()
        return {*named, *(agent.name for agent in (*self.project.agents, *shown))}

    def deliveries(self, agent: Agent, file: Node) -> list[Delivery]:
        if agent.name not in self._outcomes:
            self._outcomes[agent.name] = FileOutcomes(outcomes_in(self.project.runs_of(agent)))
        return [each.delivery for each in self._outcomes[agent.name].of(agent, file)]


def harms_of_fixes(
    before: Preview, after: Preview, edits: Sequence[Edit], rewrites: Iterable[str] = ()
) -> Iterator[Harm]:
    """Yield the edits' harms. A fix may add missing text, but not lose any or widen a scope."""
    replaced = set(rewrites)
    written: set[str] = set()
    for edit in edits:
        old, new = (line_set(preview.tree.look(edit.path).content) for preview in (before, after))
        if len(old - new) <= (1 if edit.link else len(new - old)):
            replaced |= old - new
        written |= new - old
    invisible = [edit.path for edit in edits if is_invisible(before, edit)]
    for change in changes(before, after):
        agent, difference = change.agent, change.difference
        for passage in difference.lost:
            # A lost import line is no harm in itself. The imported text is judged separately.
            if not all(re.fullmatch(r"@\S+", line) for line in passage.texts - replaced):
                yield loss(agent, passage)
        if agent.name not in after.in_use:
            continue
        # Allow a few repeats at start-up, and any after reads: sibling packages share many lines.
        is_doubled = _size(difference.doubled) > _size(difference.gained) * TOLERATED_REPEATS
        if is_doubled and change.when == "start-up":
            yield from (_repeat(after, agent, each) for each in difference.doubled)
        for passage in difference.gained:
            fates = {each.fate for each in before.deliveries(agent, passage.file)}
            if len(invisible) == len(edits):
                if passage.texts - written and fates.isdisjoint({"blocked", "cut"}):
                    yield gain(after, agent, passage)
            elif change.when == "start-up" and "waiting" in fates:
                yield gain(after, agent, passage)
    yield from _new_markup(before, after, invisible)
    # A rule that reaches more agents than before, but not all, is no harm.
    yield from new_findings(before, after, excused=["unshared-rule"])


def is_invisible(preview: Preview, edit: Edit) -> bool:
    """Return True if the edit keeps every visible ASCII character, and so all the markup."""
    old = preview.tree.look(edit.path)
    if edit.data is None or not old.is_file:
        return False
    return _ascii(old.content.text) == _ascii(edit.data.decode(errors="replace"))


def _ascii(text: str) -> str:
    return re.sub(r"[^!-~]+", "", text)


def _new_markup(before: Preview, after: Preview, paths: Sequence[str]) -> Iterator[Harm]:
    """Yield a harm where removing an invisible character turns text into a comment or an import."""

    def omitted(preview: Preview, agent: Agent, path: str) -> set[str]:
        file = preview.tree.look(path)
        omissions = (each for sent in preview.deliveries(agent, file) for each in sent.omitted)
        return {_ascii(file.content.slice(each.span)) for each in omissions} - {""}

    for path in paths:
        for agent in _protected(after):
            had_text = any(sent.spans for sent in before.deliveries(agent, before.tree.look(path)))
            if had_text and omitted(after, agent, path) - omitted(before, agent, path):
                yield Harm(f"{agent.title} would lose text of {path}", [path])


def _protected(preview: Preview) -> list[Agent]:
    """Return the agents that an edit must not harm.

    Many agents read the shared files. Unless the config lists the agents, any may be in use.
    """
    possible = () if preview.project.config.agents else all_agents()
    likely = [a for a in possible if a.evidence.verified and a.assumed != "note"]
    return [agent for agent in all_agents() if agent in likely or agent.name in preview.in_use]


def changes(before: Preview, after: Preview) -> Iterator[Change]:
    return compare(before.project, after.project, _protected(after))


def loss(agent: Agent, passage: Passage) -> Harm:
    file, by = passage.file, passage.reason.by if passage.reason else None
    paths = [file.path, file.real, *([by.path] if by else [])]
    return Harm(f"{agent.title} would lose text of {file.path}", paths)


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(text) for passage in passages for text in passage.texts)


def _repeat(after: Preview, agent: Agent, passage: Passage) -> Harm:
    words = f"{agent.title} would get text of {passage.file.real} twice"
    return Harm(words, _routes(after, agent, passage.file))


def gain(after: Preview, agent: Agent, passage: Passage) -> Harm:
    words = f"{agent.title} would get text of {passage.file.path} where it does not now"
    return Harm(words, _routes(after, agent, passage.file))


def _routes(preview: Preview, agent: Agent, file: Node) -> list[str]:
    importers = [sent.importer.real for sent in preview.deliveries(agent, file) if sent.importer]
    return [*importers, file.path, file.real]


def new_findings(before: Preview, after: Preview, excused: Container[str] = ()) -> Iterator[Harm]:
    # A dead link stays the same fault when more agents get the text that holds it.
    old = {
        (rule.id, each.matched)
        for rule, each in before.raw_findings
        if each.certain and not each.loss
    }
    for finding in mark_new(after.findings, before.raw_findings, after.tree):
        problem = finding.problem
        is_old = problem.matched and not problem.loss and (finding.rule, problem.matched) in old
        if (
            finding.new
            and not is_old
            and finding.severity != "note"
            and finding.rule not in excused
        ):
            paths = [finding.path, *(place.path for place in finding.related)]
            yield Harm(f"it would bring a {finding.rule} finding in {finding.path}", paths)
