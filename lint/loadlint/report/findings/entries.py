"""Fold findings into entries, one for each cause. Only the text report does so."""

from collections.abc import Callable, Hashable, Iterable

from loadlint.checker.finding import Finding
from loadlint.errors import RANK


def _grouped(
    findings: Iterable[Finding], key: Callable[[Finding], Hashable]
) -> list[list[Finding]]:
    """Group the findings by key. A finding without a key gets a group of its own."""
    found: dict[Hashable, list[Finding]] = {}
    for number, finding in enumerate(findings):
        found.setdefault(key(finding) or number, []).append(finding)
    return list(found.values())


def entries(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Gather the findings that one action ends."""
    return _grouped(findings, lambda f: f.problem.group and f.problem.group.help)


def headlines(entry: list[Finding]) -> list[list[Finding]]:
    """Gather the findings of an entry that share a first line, the most severe first."""

    def key(finding: Finding) -> Hashable:
        group = finding.problem.group
        return group and group.opening and (group, finding.rule, finding.severity)

    return sorted(_grouped(entry, key), key=lambda alike: -RANK[alike[0].severity])


def help_for(entry: list[Finding]) -> str:
    first, group = entry[0], entry[0].problem.group
    is_many = len(headlines(entry)) < len(entry) or any(f.help != first.help for f in entry)
    return group.help if group and is_many else first.help
