"""Run the rules, and let the config turn their problems into findings."""

from collections.abc import Iterable, Sequence

from loadlint.checker.finding import Finding, RawFinding
from loadlint.checker.ignores import matching_ignores
from loadlint.checker.registry import Rule
from loadlint.errors import RANK
from loadlint.project.project import Project
from loadlint.remedies.remedy import FIX
from loadlint.rule import Problem, within_evidence


def find(project: Project, rules: Sequence[Rule]) -> list[RawFinding]:
    for prepare in dict.fromkeys(rule.prepare for rule in rules if rule.prepare):
        prepare(project)
    in_turn = sorted(rules, key=lambda rule: rule.prepare is not None)
    found = [
        RawFinding(rule, _with_source(project, within_evidence(problem)))
        for rule in in_turn
        for problem in rule.check(project)
    ]
    config = project.config
    # Under --agent, the entries for other agents' findings would all look unused.
    if config.file and config.ignore and project.chosen == config.agents:
        ran = {rule.id for rule in rules if rule.severity_in(config)}
        used = {entry for entries in matching_ignores(config.ignore, found) for entry in entries}
        unused = [entry for entry in config.ignore if entry.rule in ran and entry not in used]
        project.unused_ignores = {entry.line for entry in unused}
        if project.unused_everywhere is not None:
            unused = [entry for entry in unused if entry.line in project.unused_everywhere]
        for rule in rules:
            found += (RawFinding(rule, each) for each in rule.check_ignores(config.file, unused))
    return found


def _with_source(project: Project, problem: Problem) -> Problem:
    """Where following the help would edit a generated file, name its source, and offer no fix."""
    fix, group = problem.fix, problem.group
    for path in [edit.moved_from or edit.path for edit in fix.edits] if fix else [problem.path]:
        if project.look(path).link is None and (source := project.generators.source_of(path)):
            name = "this file" if path == problem.path else path
            help = f"{_by_hand(problem.help)}; {name} is generated, so make any edit in {source}"
            if group:
                for_all = f"these files are generated, so make any edit in {source.top}"
                group = group._replace(help=f"{_by_hand(group.help)}; {for_all}")
            return problem._replace(help=help, group=group, fix=None)
    return problem


def _by_hand(help: str) -> str:
    return help.removeprefix(FIX).lstrip()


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
        if problem.is_minor and rule.id not in project.config.rules:
            severity = "note"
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
