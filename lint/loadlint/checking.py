"""One `check` run: the rules over a tree, compared with a base when one is given."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from loadlint import engine
from loadlint.config import Config
from loadlint.engine import Raw, Rule
from loadlint.model import RANK, FailOn, Finding, LoadlintError
from loadlint.paths import inside
from loadlint.project import Project
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.source import Source
from loadlint.world import World

ConfigReader = Callable[[Snapshot], Config]


class Report(NamedTuple):
    findings: list[Finding]
    passed: bool
    project: Project
    rules: Sequence[Rule]
    source: str = ""
    since: str | None = None
    differs: bool = True  # False when the tree and its base are the same
    silenced: Sequence[Finding] = ()  # by the change's own edit to the config


class Base(NamedTuple):
    name: str
    tree: Snapshot
    config: Config
    differs: bool


def open_base(source: Source, since: str, read_config: ConfigReader) -> Base:
    repository = source.repository
    commit = repository.base_commit(since, source.commit)
    tree, differs = repository.compare(source.tree, source.commit, commit)
    try:
        config = read_config(tree)
    except LoadlintError:
        config = Config()  # a broken config must not block the change that mends it
    return Base(since, tree, config, differs)


def find(project: Project, rules: Sequence[Rule], also: Config | None = None) -> list[Raw]:
    """Run the rules that are on in the project's config, or in another."""
    config = project.world.config
    active = [rule for rule in rules if engine.severity_of(rule, config)]
    extra = [r for r in rules if also and r not in active and engine.severity_of(r, also)]
    raws = engine.run(project, active + extra)
    # Under --agent, the entries for other agents' findings would all look unused.
    narrowed = project.chosen != config.agents
    return raws if narrowed else raws + engine.unused_ignores(raws, config, active)


def judge_all(project: Project, raws: Sequence[Raw]) -> list[Finding]:
    config, skips = project.world.config, project.catalog.skips
    return engine.in_order(engine.judge(raw, config, skips) for raw in raws)


def check(
    project: Project,
    rules: Sequence[Rule],
    *,
    base: Base | None = None,
    guard: bool = False,
    fail_on: FailOn | None = None,
    paths: Sequence[str] = (),
) -> Report:
    config = project.world.config
    guarded = {rule.id for rule in rules if rule.guarded and guard}
    silenced: list[Finding] = []
    if base is None or _settings(base.config) == _settings(config):
        findings = judge_all(project, find(project, rules))
    else:
        findings, silenced = _judge_with_both(project, rules, base.config, guarded)
    if paths:
        findings = [finding for finding in findings if _touches(finding, paths)]
    if base and findings:
        findings = _mark_new(findings, project, rules, base)

    def fails(finding: Finding) -> bool:
        judging = base.config if base and finding.rule in guarded else config
        return finding.new and RANK[finding.severity] >= RANK[fail_on or judging.fail_on]

    report = Report(findings, not any(map(fails, findings)), project, rules, silenced=silenced)
    return report._replace(since=base.name, differs=base.differs) if base else report


def _settings(config: Config) -> Config:
    return config._replace(file=None)


def _judge_with_both(
    project: Project, rules: Sequence[Rule], old: Config, guarded: set[str]
) -> tuple[list[Finding], list[Finding]]:
    """Return the findings, and those that only the change to the config keeps quiet."""
    named = None if project.chosen == project.world.config.agents else project.chosen
    as_before = Project(World(project.tree, old), named)
    by_old = judge_all(as_before, find(as_before, rules))
    raws = find(project, rules, also=old)
    by_new = judge_all(project, raws)
    # Either config may name files that the other does not, so the guard takes both sets.
    strict = [f for f in judge_all(as_before, raws) + by_old if f.rule in guarded]
    unique = {(f.rule, f.path, f.line, f.column, f.message): f for f in strict}
    findings = engine.in_order([*(f for f in by_new if f.rule not in guarded), *unique.values()])
    loudest: dict[tuple[str, str, str], int] = {}
    for finding in findings:
        key = _identity(finding)
        loudest[key] = max(loudest.get(key, 0), RANK[finding.severity])
    silenced = [
        finding
        for finding in by_old
        if finding.rule != engine.UNUSED_IGNORE
        and RANK[finding.severity] > loudest.get(_identity(finding), 0)
    ]
    return findings, silenced


def _identity(finding: Finding) -> tuple[str, str, str]:
    return finding.rule, finding.path, finding.problem.matched


def _touches(finding: Finding, paths: Sequence[str]) -> bool:
    places = [finding.path, finding.problem.file.path, *(place.path for place in finding.related)]
    return any(inside(place, path) for place in places for path in paths)


def _mark_new(
    findings: list[Finding], project: Project, rules: Sequence[Rule], base: Base
) -> list[Finding]:
    from loadlint.baseline import mark_new

    if not base.differs and _settings(base.config) == _settings(project.world.config):
        return [finding._replace(new=False) for finding in findings]
    # The base gets today's agents, so that selecting one does not make its old faults new.
    before = Project(World(base.tree, base.config), project.chosen)
    reported = {finding.rule for finding in findings}
    needed = [rule for rule in rules if rule.id in reported]
    if engine.UNUSED_IGNORE in reported:
        needed = [rule for rule in rules if rule in needed or engine.severity_of(rule, base.config)]
    raws = engine.run(before, needed)
    raws += engine.unused_ignores(raws, base.config, needed)
    return mark_new(findings, raws, project.tree)
