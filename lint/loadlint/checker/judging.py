"""Run the rules, and let the config turn their problems into findings."""

from collections.abc import Iterable, Sequence

from loadlint.checker.finding import Finding, RawFinding
from loadlint.checker.ignores import matching_ignores
from loadlint.checker.registry import Rule
from loadlint.errors import RANK
from loadlint.project.project import Project
from loadlint.rule import within_evidence


def find(project: Project, rules: Sequence[Rule]) -> list[RawFinding]:
    for prepare in dict.fromkeys(rule.prepare for rule in rules if rule.prepare):
        prepare(project)
    in_turn = sorted(rules, key=lambda rule: rule.prepare is not None)
    found = [RawFinding(rule, within_evidence(p)) for rule in in_turn for p in rule.check(project)]
    config = project.config
    # Under --agent, the entries for other agents' findings would all look unused.
    if config.file and config.ignore and project.chosen == config.agents:
        ran = {rule.id for rule in rules if rule.severity_in(config)}
        used = {entry for entries in matching_ignores(config.ignore, found) for entry in entries}
        unused = [entry for entry in config.ignore if entry.rule in ran and entry not in used]
        for rule in rules:
            found += (RawFinding(rule, each) for each in rule.check_ignores(config.file, unused))
    return found


def judge(project: Project, raw_findings: Sequence[RawFinding]) -> list[Finding]:
    """Return the findings that the config does not silence."""
    findings = []
    matching = matching_ignores(project.config.ignore, raw_findings)
    for (rule, problem), entries in zip(raw_findings, matching, strict=True):
        severity = rule.severity_in(project.config)
        if not severity or (not rule.guarded and project.inventory.skips(problem.file.path)):
            continue
        ignored_for = {entry.agent for entry in entries}
        agents = tuple(agent for agent in problem.agents if agent not in ignored_for)
        if None in ignored_for or (ignored_for and not agents):
            continue
        start = end = (1, 1)
        if span := problem.span:
            start, end = map(problem.file.content.position, (span.start, max(span)))
        finding = Finding(
            rule=rule.id,
            severity=min(severity, problem.max_severity, key=RANK.__getitem__),
            path=problem.path,
            line=start[0],
            column=start[1],
            end_line=end[0],
            end_column=end[1],
            agents=agents,
            message=problem.message,
            help=problem.help,
            related=problem.related,
            new=True,
            problem=problem,
        )
        findings.append(finding)
    return in_order(findings)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule, f.agents, f.message))


def rules_on(project: Project, rules: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.severity_in(project.config)]
