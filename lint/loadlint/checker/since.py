"""Checks against a base: finds what is new, and what an edit to the config must not silence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from loadlint.checker.finding import Finding, RawFinding
from loadlint.checker.identity import Identity, identity, mark_new
from loadlint.checker.ignores import matching_ignores
from loadlint.checker.judging import find, in_order, judge, rules_on
from loadlint.checker.registry import Rule
from loadlint.config.schema import Config, Ignore
from loadlint.errors import RANK, LoadlintError
from loadlint.loading.environment import Environment
from loadlint.project.project import Project
from loadlint.rule import Problem, Related
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.source import Source
from loadlint.text.content import line_set
from loadlint.text.patterns import ConfigGlobs

WORTH_SKIPPING = 1 << 20  # bytes


class Base(NamedTuple):
    """A commit that `--since` compares with."""

    name: str
    tree: Snapshot
    config: Config
    differs: bool
    # Ask after the check: True if it has read nothing in which the base differs.
    is_alike: Callable[[], bool] = lambda: False


def open_bases(source: Source, since: str, read_config: Callable[[Snapshot], Config]) -> list[Base]:
    """Return the base, followed by the commits that a merge brings in."""
    repository, bases = source.repository, []
    commit = repository.base_commit(since, source.commit)
    for each in dict.fromkeys([commit, *repository.merged_in(since, source.commit)]):
        source.history.bases += filter(None, [each])
        tree, differs = repository.compare(source.tree, source.commit, each)
        try:
            config = read_config(tree)
        except LoadlintError:
            config = Config()  # a broken config must not block the change that mends it
        bases.append(Base(since, tree, config, differs, partial(repository.is_alike, each)))
    return bases


def unchanged_text(project: Project, base: Base) -> set[str]:
    """Return the files that can hold no new security finding, if leaving them out saves time."""
    config, targets = project.config, project.scan_targets
    files = targets.files
    if sum(file.content.size for file in files) < WORTH_SKIPPING:
        return set()
    if not base.config.means_the_same_as(config):
        return set()
    earlier = project.with_tree(base.tree).scan_targets
    before = {(file.real, file.content, earlier.exposure(file)) for file in earlier.files}
    # An entry counts as used only by a finding, so its files are scanned.
    ignored = ConfigGlobs(entry.path or "**" for entry in config.ignore if entry.match)
    same = (file for file in files if (file.real, file.content, targets.exposure(file)) in before)
    return {file.real for file in same if not any(map(ignored.cover, (file.path, file.real)))}


def judge_against(
    project: Project, rules: Sequence[Rule], base: Base, guarded: set[str]
) -> tuple[list[Finding], list[Finding]]:
    """Return the findings, and those that only the change to the config keeps quiet."""
    old, new = base.config, project.config
    raw_findings = find(project, [r for r in rules if r.severity_in(new) or r.severity_in(old)])
    free = [found for found in raw_findings if found.rule.id not in guarded]
    findings = judge(project, free) + _newly_ignored(project, free, base)
    as_before, by_old = project, []
    strict = [found for found in raw_findings if found.rule.id in guarded]
    if not old.means_the_same_as(new):
        named = None if project.chosen == new.agents else project.chosen
        as_before = Project(Environment(project.tree, old), named)
        also = find(as_before, rules_on(as_before, rules))
        by_old = judge(as_before, also)
        # Either config may name files that the other does not, so the guard takes both sets.
        both = [*strict, *(found for found in also if found.rule.id in guarded)]
        strict = list({(identity(r.id, p), p.span): RawFinding(r, p) for r, p in both}.values())
    findings += judge(as_before, strict) + _newly_ignored(as_before, strict, base)
    return in_order(findings), _silenced(by_old, findings, old)


def _silenced(by_old: list[Finding], findings: list[Finding], old: Config) -> list[Finding]:
    loudest: dict[Identity, int] = defaultdict(int)
    for finding in findings:
        key = identity(finding.rule, finding.problem)
        loudest[key] = max(loudest[key], RANK[finding.severity])
    quieter = (f for f in by_old if RANK[f.severity] > loudest[identity(f.rule, f.problem)])
    return [finding for finding in quieter if finding.problem.file is not old.file]


def _newly_ignored(project: Project, raw_findings: list[RawFinding], base: Base) -> list[Finding]:
    """Return new security findings that an existing `ignore` entry would otherwise hide.

    An entry that matched nothing in the base was merged ahead of its text, so it still applies.
    """
    config = project.config
    risky = [found for found in raw_findings if found.rule.security]
    pairs = zip(risky, matching_ignores(config.ignore, risky), strict=True)
    ignored = [(found, entries) for found, entries in pairs if entries]
    if not ignored or not base.differs or not config.file:
        return []
    _, earlier = _find_in(base, project, {each.rule.id: each.rule for each, _ in ignored}.values())
    used = {_wording(each) for its in matching_ignores(base.config.ignore, earlier) for each in its}
    note = f"this entry covers only the text that is in {base.name}; new text needs its own entry"
    suspects = [
        RawFinding(rule, problem._replace(related=(Related(config.file.path, its[0].line, note),)))
        for (rule, problem), its in ignored
        if used.issuperset(map(_wording, its))
    ]
    no_ignores = Project(Environment(project.tree, config._replace(ignore=())))
    return [f for f in mark_new(judge(no_ignores, suspects), earlier, project.tree) if f.new]


def _wording(entry: Ignore) -> Ignore:
    return entry._replace(line=0)


def _find_in(
    base: Base, project: Project, rules: Iterable[Rule]
) -> tuple[Project, list[RawFinding]]:
    # The base gets today's agents, so that selecting one does not make its old faults new.
    before = Project(Environment(base.tree, base.config), project.chosen)
    before.unchanged_paths = project.unchanged_paths
    return before, find(before, list(rules))


def compare_with_base(
    findings: list[Finding], project: Project, rules: Sequence[Rule], base: Base
) -> list[Finding]:
    """Mark as old what this base had too."""
    if (not base.differs or base.is_alike()) and base.config.means_the_same_as(project.config):
        return [finding._replace(new=False) for finding in findings]
    needed = {finding.rule for finding in findings}
    if any(finding.problem.file is project.config.file for finding in findings):
        needed |= {entry.rule for entry in base.config.ignore}
    before, earlier = _find_in(base, project, (rule for rule in rules if rule.id in needed))
    pairs = zip(earlier, matching_ignores(base.config.ignore, earlier), strict=True)
    ignored = {id(found) for found, entries in pairs if entries}

    def may_move(found: RawFinding, path: str) -> bool:
        """Return False if the problem was ignored, or has left the skipped files."""
        was_data = before.inventory.skips(found.problem.path)
        return id(found) not in ignored and (not was_data or project.inventory.skips(path))

    marked = mark_new(findings, earlier, project.tree, may_move)
    arrived = cache(partial(_lines_that_arrived, before, earlier))

    def is_new(now: Finding) -> bool:
        """Return True if the finding is new, or is an old cut that now takes other lines."""
        lost = set() if now.new else _lost_lines(now.problem)
        return now.new or bool(lost and any(lost & arrived(agent) for agent in now.agents))

    known = {identity(rule.id, problem) for rule, problem in earlier if problem.lost}
    return [
        finding._replace(
            new=finding.new and is_new(now), is_worse=identity(now.rule, now.problem) in known
        )
        for finding, now in zip(findings, marked, strict=True)
    ]


def _lines_that_arrived(project: Project, found: list[RawFinding], agent: str) -> set[str]:
    sent = project.outcomes.with_fate("loaded", "cut")
    contents = {each.delivery.file.content for each in sent if each.agent.name == agent}
    lost = (_lost_lines(problem) for _, problem in found if agent in problem.agents)
    return set().union(*map(line_set, contents)).difference(*lost)


def _lost_lines(problem: Problem) -> set[str]:
    """Return the lines that are lost, wholly or in part, and stand nowhere else in their file."""
    found: set[str] = set()
    for file, spans in problem.lost:
        ends = [span.end for span in spans]
        lost: set[str] = set()
        kept: set[str] = set()
        for place, line in file.content.lines():
            at = bisect_right(ends, place.start)
            (lost if at < len(spans) and spans[at].start < place.end else kept).add(line)
        found |= lost - kept
    return found
