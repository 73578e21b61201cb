"""The results of a check: findings before and after the config is applied, and the report."""

from collections.abc import Sequence
from typing import NamedTuple

from loadlint.checker.registry import Rule
from loadlint.errors import Severity
from loadlint.project.named_paths import UnreadPath
from loadlint.project.project import Project
from loadlint.rule import Problem, Related


class Finding(NamedTuple):
    """A problem with its rule, severity and position, as it is reported."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    agents: tuple[str, ...]
    message: str
    help: str
    related: tuple[Related, ...]
    new: bool
    problem: Problem
    is_worse: bool = False  # the base had it too, but with a smaller loss


class RawFinding(NamedTuple):
    """A problem with its rule, before severities and `ignore` entries are applied."""

    rule: Rule
    problem: Problem


class Report(NamedTuple):
    """The result of one check."""

    findings: list[Finding]
    passed: bool
    project: Project
    rules: Sequence[Rule]
    source: str = ""
    since: str | None = None
    differs: bool = True  # False when the tree and its base are the same
    silenced: Sequence[Finding] = ()  # by the change's own edit to the config
    unread: Sequence[UnreadPath] = ()
    read_nothing: bool = False
    raw_findings: list[RawFinding] | None = None  # of a run without a base, for `--fix` to reuse
