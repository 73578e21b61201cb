"""Runs the rules over a project, and compares the findings with a base if one is given."""

from collections.abc import Sequence

from loadlint.checker.finding import Finding, Report
from loadlint.checker.judging import find, judge, rules_on
from loadlint.checker.registry import Rule
from loadlint.checker.since import Base, compare_with_base, judge_against, unchanged_text
from loadlint.errors import RANK, FailOn
from loadlint.project.project import Project
from loadlint.rule import Related
from loadlint.text.paths import upwards


def check(
    project: Project,
    rules: Sequence[Rule],
    *,
    bases: Sequence[Base] = (),
    guard: bool = False,
    fail_on: FailOn | None = None,
    paths: Sequence[str] = (),
    only_new: bool = False,
    with_notes: bool = True,
) -> Report:
    """Run the rules. With `only_new`, old security findings in unchanged text may be left out."""
    config = project.config
    guarded = {rule.id for rule in rules if rule.guarded and guard}
    base = bases[0] if bases else None
    raw_findings = None
    if base:
        project.unchanged_paths = unchanged_text(project, base) if only_new else set()
        findings, silenced = judge_against(project, rules, base, guarded)
    else:
        raw_findings = find(project, rules_on(project, rules))
        findings, silenced = judge(project, raw_findings), []
    if paths and "" not in paths:
        findings = _touching(project, findings, paths)
    if not with_notes:  # most runs of a rule on the base would serve only its notes
        findings = [finding for finding in findings if finding.severity != "note"]
    for each in bases:
        if any(finding.new for finding in findings):
            findings = compare_with_base(findings, project, rules, each)

    findings = _one_for_each_passage(findings)

    def fails(finding: Finding) -> bool:
        judging = base.config if base and finding.rule in guarded else config
        return finding.new and RANK[finding.severity] >= RANK[fail_on or judging.fail_on]

    report = Report(
        findings,
        not any(map(fails, findings)),
        project,
        rules,
        silenced=silenced,
        raw_findings=raw_findings,
    )
    return report._replace(since=base.name, differs=base.differs) if base else report


def _one_for_each_passage(findings: list[Finding]) -> list[Finding]:
    """Show the gravest new finding of a passage, with the others as related places."""
    passages: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        passage = finding.problem.passage
        key = number if passage is None else (finding.rule, finding.path, passage)
        passages.setdefault(key, []).append(finding)
    shown = []
    for together in passages.values():
        first, *others = sorted(together, key=lambda each: (not each.new, -RANK[each.severity]))
        related = tuple(Related(each.path, each.line, each.message) for each in others)
        shown.append(first._replace(related=first.related + related) if others else first)
    return shown


def _touching(project: Project, findings: list[Finding], paths: Sequence[str]) -> list[Finding]:
    """Keep the findings in the paths, and in whatever the files there bring into a prompt."""
    wanted = {spelling for path in paths for spelling in (path, project.look(path).real)}
    wanted |= {file.real for file in project.scan_targets.starting_in(wanted)}

    def touches(finding: Finding) -> bool:
        places = [finding.path, finding.problem.file.path, *(r.path for r in finding.related)]
        return any(not wanted.isdisjoint(upwards(place)) for place in places)

    return list(filter(touches, findings))
