"""Runs rules, and applies severities and ignores."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from loadlint.config import Config, Ignore
from loadlint.content import Span
from loadlint.globs import covers
from loadlint.model import RANK, Finding, Problem, Severity
from loadlint.project import Project

UNUSED_IGNORE = "unused-ignore"


class Rule(NamedTuple):
    id: str
    summary: str
    severity: Severity | None  # None is off by default
    check: Callable[[Project], Iterable[Problem]]
    page: Callable[[], str]
    security: bool = False  # covers skipped files, and an ignore must quote the text
    guarded: bool = False  # with --guard-config, the base's config judges it


class Raw(NamedTuple):
    """A problem before the config has had its say."""

    rule: Rule
    problem: Problem


def severity_of(rule: Rule, config: Config) -> Severity | None:
    chosen = config.rules.get(rule.id, rule.severity)
    return None if chosen == "off" else chosen


def run(project: Project, rules: Iterable[Rule]) -> list[Raw]:
    return [Raw(rule, problem) for rule in rules for problem in rule.check(project)]


def judge(raw: Raw, config: Config, skips: Callable[[str], bool]) -> Finding | None:
    """Return the finding, or None where the config silences it."""
    rule, problem = raw
    severity = severity_of(rule, config)
    if severity is None or (not rule.security and skips(problem.file.path)):
        return None
    matching = [entry for entry in config.ignore if _matches(entry, raw)]
    excused = {entry.agent for entry in matching}
    agents = tuple(agent for agent in problem.agents if agent not in excused)
    if None in excused or (matching and not agents):
        return None
    line = column = end_line = end_column = 1
    if span := problem.span:
        content = problem.file.content
        line, column = content.position(span.start)
        end_line, end_column = content.position(max(span))
    return Finding(
        rule.id,
        min(severity, problem.ceiling, key=RANK.__getitem__),
        problem.path,
        line,
        column,
        end_line,
        end_column,
        agents,
        problem.message,
        problem.help,
        problem.related,
        True,
        problem,
    )


def _matches(entry: Ignore, raw: Raw) -> bool:
    rule, problem = raw
    if entry.rule != rule.id or (entry.agent and entry.agent not in problem.agents):
        return False
    if entry.path and not any(covers(entry.path, p) for p in {problem.path, problem.file.path}):
        return False
    if not entry.match:
        return True
    texts = [problem.matched, problem.file.content.slice(problem.span or Span(0, 0))]
    # A security finding is excused by its own words alone, never by its neighbours on the line.
    if not rule.security:
        content = problem.file.content
        line = content.line_span(content.line_of(problem.span.start if problem.span else 0))
        texts += [problem.message, content.slice(line)]
    wanted = _plain(entry.match).rstrip(".!?")
    return any(wanted in _plain(text) for text in texts)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def unused_ignores(raws: Sequence[Raw], config: Config, ran: Sequence[Rule]) -> list[Raw]:
    """Report the entries that match nothing, among those for rules that ran."""
    rules = {rule.id: rule for rule in ran}
    if not config.file or UNUSED_IGNORE not in rules:
        return []
    file = config.file
    return [
        Raw(
            rules[UNUSED_IGNORE],
            Problem(
                file,
                file.content.trim(file.content.line_span(entry.line)),
                f"this entry matches no {entry.rule} finding",
                "remove the entry, or correct its path, agent or match",
                matched=f"{entry.rule} {entry.path} {entry.agent} {entry.match}",
            ),
        )
        for entry in config.ignore
        if entry.rule in rules and not any(_matches(entry, raw) for raw in raws)
    ]


def in_order(findings: Iterable[Finding | None]) -> list[Finding]:
    present = (finding for finding in findings if finding)
    return sorted(present, key=lambda f: (f.path, f.line, f.column, f.rule, f.agents, f.message))
